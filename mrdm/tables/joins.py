"""Which row of its target each row of a link refers to."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from itertools import count, repeat
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mrdm.logic.facts import row_codes
from mrdm.logic.schema import Link
from mrdm.logic.sheets import MISSING, Column, Sheet
from mrdm.tables import coder
from mrdm.tables.cells import GAPS, POWER, Texts


class Join(NamedTuple):
    rows: NDArray[np.int32]
    """For each row of the link's table, the first row that it refers to, or MISSING."""
    dangling: NDArray[np.intp]
    """The rows that have a value which the target lacks."""
    is_unique: bool
    """Whether no two rows of the target have one value."""


def join(link: Link, sheets: Mapping[str, Sheet]) -> Join:
    """Cells match if they are written alike, or as the database that declares the link says."""
    here, there = sheets[link.table], sheets[link.target]
    own = [here.columns[title] for title in link.columns]
    matched = here.joins.get(link)
    if matched:
        own = _replaced(own, matched)
    both, is_filled = [], np.ones(len(here), bool)
    for column, title in zip(own, link.target_columns, strict=True):
        target = there.columns[title]
        keys, known = (_keys(one) if matched is None else one.values for one in (column, target))
        numbers: dict[Any, int] = dict(zip(known, count()))
        numbers.pop("" if matched is None else None, None)
        ours, theirs = (
            np.fromiter(map(numbers.get, values, repeat(MISSING)), np.int32, len(values))
            for values in (keys, known)
        )
        is_value = np.ones(len(keys), bool)
        for code in (ours == MISSING).nonzero()[0].tolist():
            is_value[code] = keys[code] not in (None, "") and str(keys[code]).lower() not in GAPS
        is_filled &= is_value[column.codes]
        both.append(np.concatenate([theirs[target.codes], ours[column.codes]]))
    codes, size = both[0], len(there)
    if len(both) > 1:
        table = np.column_stack(both)
        codes = np.unique(row_codes(table - MISSING), return_inverse=True)[1].astype(np.int32)
        codes[(table == MISSING).any(axis=1)] = MISSING
    firsts = np.full(codes.max(initial=0) + 2, MISSING, np.int32)
    firsts[codes[:size][::-1]] = np.arange(size)[::-1]
    firsts[MISSING] = MISSING
    rows = firsts[codes[size:]]
    is_unique = np.count_nonzero(firsts != MISSING) == np.count_nonzero(codes[:size] != MISSING)
    return Join(rows, np.flatnonzero(is_filled & (rows == MISSING)), bool(is_unique))


def _keys(column: Column) -> list[str]:
    """12.0 is 12, since a gap turns whole numbers into floats, and R writes 100000 as 1e+05."""
    own = Texts.of(column.values)
    for code in own.codes(coder.POINT, coder.COMMA):
        if (short := own.texts[code].rstrip("0"))[-1] in ".,":
            own.texts[code] = short[:-1]
    if "e+" in "".join(own.texts):
        return [f"{Decimal(text):f}" if POWER.fullmatch(text) else text for text in own.texts]
    return own.texts


def _replaced(
    columns: Sequence[Column], matched: Mapping[tuple[Any, ...], tuple[Any, ...]]
) -> list[Column]:
    cells = (map(values.__getitem__, codes.tolist()) for _, codes, values in columns)
    rows = [matched.get(row, row) for row in zip(*cells, strict=True)]
    codes = np.arange(len(rows), dtype=np.int32)
    return [Column(one.name, codes, [row[at] for row in rows]) for at, one in enumerate(columns)]
