"""A table of features as CSV, and as Weka's sparse ARFF."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from mrdm.logic.constants import is_atom, numeric_value, unquote
from mrdm.logic.labels import variable_types
from mrdm.logic.modes import Mode
from mrdm.storage.segments import Joiner
from mrdm.views.listing import csv_text
lazy from mrdm.views.features import Features

_CELLS_AT_ONCE = 1 << 20


def csv_lines(features: Features) -> Iterator[bytes]:
    """The key's arguments, the queries, and last the class."""
    classes = features.classes
    titles = [
        *key_titles(features.queries.header.language.bias.key, ["class"]),
        *features.names,
        *["class"] * (classes is not None),
    ]
    yield f"{','.join(map(csv_text, titles))}\n".encode()
    keys, width = features.spelt_keys(), features.shape[1]
    ends = {name: f",{csv_cell(name)}\n".encode() for name in features.relations.classes}
    for first, end in _blocks(features):
        table = features.cells.dense(first, end, width)
        numbers, places = _numbered(table.ravel())
        joiner = Joiner([b",%d" % number for number in numbers])
        block = joiner.join(b"", places, [width] * len(table), [b"\n"] * len(table))
        for row, line in enumerate(block.splitlines(), first):
            key = ",".join(map(csv_cell, next(keys))).encode()
            yield key + line + (ends.get(classes[row] or "", b",\n") if classes else b"\n")


def arff_lines(features: Features) -> Iterator[bytes]:
    """The key stands in a comment above its row, so that no learner takes it for a feature.

    The classes are those of the result, so training and test files have the same header.
    """
    known, width = list(features.queries.header.classes), features.shape[1]
    starts, columns, values = features.cells
    kind = "numeric" if features.counts else "{0,1}"
    lines = [f"@relation {_quoted(features.queries.key_atom.name)}", ""]
    lines += [f"@attribute {_quoted(name)} {kind}" for name in features.names]
    labels = {name: _quoted(_plain(name)) for name in known}
    lines += [f"@attribute class {{{','.join(labels.values())}}}"] * bool(known)
    yield "\n".join([*lines, "", "@data", ""]).encode()
    keys, classes = features.spelt_keys(), features.classes
    openings = [b",%d " % column for column in range(width)]
    for first, end in _blocks(features):
        cells = slice(starts[first], starts[end])
        amounts = values[cells].astype(np.int64) if features.counts else columns[cells] * 0 + 1
        numbers, places = _numbered(amounts)
        joiner = Joiner([*openings, *(b"%d" % number for number in numbers)])
        members = np.column_stack([columns[cells], width + places])
        sizes = 2 * np.diff(starts[first : end + 1])
        block = joiner.join(b"", members, sizes, [b"\n"] * (end - first))
        for row, line in enumerate(block.splitlines(), first):
            if known:
                line += (
                    f",{width} {labels.get(classes[row] or '', '?') if classes else '?'}".encode()
                )
            yield b"%% %s\n{%s}\n" % (",".join(next(keys)).encode(), line[1:])


def _blocks(features: Features) -> Iterator[tuple[int, int]]:
    rows, width = features.shape
    size = 1 + _CELLS_AT_ONCE // (1 + width)
    return ((first, min(first + size, rows)) for first in range(0, rows, size))


def _numbered(values: NDArray[np.integer]) -> tuple[list[int], NDArray[np.integer]]:
    """Some numbers, and the place of each value among them."""
    if (largest := int(values.max(initial=0))) < 1024:
        return list(range(largest + 1)), values
    numbers, places = np.unique(values, return_inverse=True)
    return numbers.tolist(), places


def key_titles(key: Mode, others: list[str]) -> list[str]:
    types = variable_types(key)
    return [
        f"{name}_{place}" if [*types, *others].count(name) > 1 else name
        for place, name in enumerate(types, 1)
    ]


def _plain(constant: str) -> str:
    """An atom without its quotes, unless it could then pass for a formula or another constant."""
    if constant[0] != "'" or not is_atom(constant):
        return constant
    name = unquote(constant)
    is_safe = name[:1].isalnum() and name.isprintable() and "(" not in name
    return name if is_safe and numeric_value(name) is None else constant


def csv_cell(constant: str) -> str:
    return constant if constant.isalnum() else csv_text(_plain(constant))


def _quoted(text: str) -> str:
    return "'{}'".format(text.replace("\\", "\\\\").replace("'", "\\'").replace("%", "\\%"))
