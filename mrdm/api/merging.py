"""`merge`, and the second round that makes it exact above count 1."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Unpack

from mrdm.api.database import Database
from mrdm.api.effort import EffortOptions, effort_of, within_memory
from mrdm.api.result import Result
from mrdm.api.shape import Shape
from mrdm.errors import MrdmError
from mrdm.logic.threshold import Share, Threshold
from mrdm.partitions.agreement import Named, request_header, result_header
from mrdm.partitions.pipeline import merge_here
from mrdm.partitions.requests import answer_request
from mrdm.runtime.files import PathLike, check_not_input
from mrdm.storage.header import Header, fingerprint
from mrdm.storage.queries import QuerySet
from mrdm.storage.reader import read_header, read_queries
from mrdm.storage.writer import write_queries


class Message:
    """A request, or a site's answer to one. It holds only queries and counts."""

    def __init__(self, queries: QuerySet, inputs: Sequence[PathLike]) -> None:
        self.queries, self.inputs = queries, inputs

    def save(self, path: PathLike) -> None:
        check_not_input(path, self.inputs)
        write_queries(self.queries, path)

    def __len__(self) -> int:
        return len(self.queries)

    def __repr__(self) -> str:
        return f"<Message: {self.queries.header.kind} of {len(self):,} queries>"


type Input = Result | Message | PathLike


def merge(
    inputs: Iterable[Input],
    *,
    min_support: Share | None = None,
    min_count: int | None = None,
    **effort: Unpack[EffortOptions],
) -> Result:
    """The closed queries of the sites' disjoint union, from their results or from their answers.

    Results that were mined above count 1 raise `NeedsAnswers`: send each site their `request`, and
    merge what they `answer`. The threshold defaults to the share at which all sites mined, or else
    to the lowest count that they can serve.
    """
    given = _listed(inputs)
    header = result_header(_named(given), Threshold.of(min_support, min_count))
    return Result(*merge_here(_loaders(given), header, effort_of(**effort)), _files(given))


def request(
    results: Iterable[Input],
    *,
    min_support: Share | None = None,
    min_count: int | None = None,
    **effort: Unpack[EffortOptions],
) -> Message:
    """What each site must answer for an exact merge. A threshold becomes that merge's default."""
    given = _listed(results)
    header = request_header(_named(given), Threshold.of(min_support, min_count))
    return Message(merge_here(_loaders(given), header, effort_of(**effort)).queries, _files(given))


@within_memory
def answer(
    database: Database, request: Message | PathLike, **effort: Unpack[EffortOptions]
) -> Message:
    """A site's counts for the queries of a request, from the data that it mined."""
    asked = _queries(request)
    header = asked.header
    if header.kind != "request" or header.request is None:
        raise MrdmError(f"this is a {header.kind}; `mrdm merge --request FILE` writes the request")
    relations, _ = Shape(language=header.language).prepare(database)
    if fingerprint(relations) not in header.request.sites:
        raise MrdmError(
            "the request was not made from a result of this data. Give the files that this site "
            "mined, unchanged, or mine again and make a new request"
        )
    inputs = [*relations.files, *_files([request])]
    return Message(answer_request(relations, asked, effort_of(**effort)), inputs)


def _listed(inputs: Iterable[Input]) -> list[Input]:
    return [inputs] if isinstance(inputs, str | Result) else list(inputs)


def _named(inputs: list[Input]) -> list[Named]:
    return [
        Named(f"input {number}" if isinstance(one, Result | Message) else str(one), _header(one))
        for number, one in enumerate(inputs, 1)
    ]


def _files(inputs: list[Input]) -> list[PathLike]:
    return [Path(one).absolute() for one in inputs if not isinstance(one, Result | Message)]


def _loaders(inputs: list[Input]) -> list[Callable[[], QuerySet]]:
    return [partial(_queries, one) for one in inputs]


def _header(one: Input) -> Header:
    return one.queries.header if isinstance(one, Result | Message) else read_header(one)


def _queries(one: Input) -> QuerySet:
    return one.queries if isinstance(one, Result | Message) else read_queries(one)
