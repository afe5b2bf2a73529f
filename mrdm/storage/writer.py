"""Write a set of queries as JSON Lines, straight from its arrays."""

import json
from collections.abc import Iterator, Mapping, Sequence
from functools import partial

import numpy as np

from mrdm.logic.labels import is_overloaded
from mrdm.runtime.files import PathLike, check_json_name, replacing
from mrdm.storage.metadata import describe
from mrdm.storage.queries import QuerySet
from mrdm.storage.segments import Joiner

_LINES_AT_ONCE = 2048
_json = partial(json.dumps, ensure_ascii=False)


def write_queries(
    queries: QuerySet, path: PathLike, more: Sequence[Mapping[str, object]] = ({},)
) -> None:
    """`more` has further fields for the header and then, or not, for each query."""
    check_json_name(path)
    with replacing(path) as draft, draft.open("wb") as file:
        file.write(f"{_json(describe(queries) | {**more[0]})}\n".encode())
        if len(more) == 1:
            file.writelines(_lines(queries))
            return
        for line, fields in zip(b"".join(_lines(queries)).splitlines(), more[1:], strict=True):
            file.write(f"{_json(json.loads(line) | fields)}\n".encode())


def _lines(queries: QuerySet) -> Iterator[bytes]:
    head = f'{{"literals": [{_json(str(queries.key_atom))}'.encode()
    joiner = Joiner([f", {_json(text)}".encode() for text in queries.literal_texts])
    sizes, starts = queries.sizes, queries.starts
    for first in range(0, len(queries), _LINES_AT_ONCE):
        end = min(first + _LINES_AT_ONCE, len(queries))
        members = queries.members[starts[first] : starts[end]]
        yield joiner.join(head, members, sizes[first:end], _tails(queries, first, end))


def _tails(queries: QuerySet, first: int, end: int) -> list[bytes]:
    names = [_json(name).replace("%", "%%") for name in queries.header.classes]
    classes = ", ".join(f"{name}: %d" for name in names)
    template = ('], "count": %d' + (f', "classes": {{{classes}}}' if names else "")).encode()
    numbers = np.column_stack([queries.counts[first:end], queries.class_counts[first:end]])
    rows = zip(*numbers.T.tolist(), strict=True)
    if not is_overloaded(queries.header.language.bias):
        return list(map((template + b"}\n").__mod__, rows))
    return [
        template % row + f', "types": {_json(queries.types_of(index))}}}\n'.encode()
        for index, row in enumerate(rows, first)
    ]
