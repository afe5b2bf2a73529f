"""What `mine` returns: a sequence of closed queries."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import overload

from mrdm.errors import MrdmError
from mrdm.files import PathLike
from mrdm.logic.language import Language
from mrdm.results.queries import QuerySet
from mrdm.results.reader import read_queries
from mrdm.results.stats import MergeStats
from mrdm.results.writer import write_queries


@dataclass(frozen=True)
class Query:
    """A closed query. `literals` are Prolog goals, the key atom first, in an order that runs.

    `count` is the number of keys that it covers, `support` their share, `classes` their number in
    each class, and `types` the type of each variable in order of appearance.
    """

    literals: tuple[str, ...]
    count: int
    support: float
    classes: Mapping[str, int] = field(hash=False)
    types: tuple[str, ...] = field(repr=False)

    def __str__(self) -> str:
        return ", ".join(self.literals)


class Result(Sequence[Query]):
    """Closed frequent queries: fewest variables first, then shortest, then commonest."""

    def __init__(self, queries: QuerySet, merge_stats: MergeStats | None = None) -> None:
        self.queries = queries
        self.merge_stats = merge_stats

    @property
    def language(self) -> Language:
        return self.queries.header.language

    @property
    def keys(self) -> int:
        """The number of keys in the data."""
        return self.queries.header.keys

    @property
    def classes(self) -> Mapping[str, int]:
        """The number of keys of each class; empty if keys have none."""
        return self.queries.header.classes

    @property
    def min_count(self) -> int:
        return self.queries.header.min_count

    def save(self, path: PathLike) -> None:
        """Write JSON Lines. An earlier file of that name is replaced only on success."""
        write_queries(self.queries, path)

    def __len__(self) -> int:
        return len(self.queries)

    def __iter__(self) -> Iterator[Query]:
        return map(self._query, range(len(self)))

    @overload
    def __getitem__(self, index: int) -> Query: ...
    @overload
    def __getitem__(self, index: slice) -> list[Query]: ...
    def __getitem__(self, index: int | slice) -> Query | list[Query]:
        if isinstance(index, slice):
            return [self._query(number) for number in range(len(self))[index]]
        return self._query(range(len(self))[index])

    def __repr__(self) -> str:
        return f"<Result: {len(self):,} closed queries, {self.keys:,} keys, count ≥ {self.min_count}>"

    def _query(self, index: int) -> Query:
        queries = self.queries
        count, _, *classes = queries.tallies[index].tolist()
        return Query(
            queries.texts_of(index),
            count,
            count / self.keys,
            dict(zip(self.classes, classes, strict=True)),
            queries.types_of(index),
        )


def read_result(path: PathLike) -> Result:
    """Read what `Result.save` or `mrdm mine -o` wrote. A cut-off or damaged file is an error."""
    queries = read_queries(path)
    if queries.header.kind != "result":
        raise MrdmError(f"{path} is a merge {queries.header.kind}, not a result")
    return Result(queries)
