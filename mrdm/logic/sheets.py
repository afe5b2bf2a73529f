"""A table as files, servers and data frames all give it, before anything is made of its cells."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mrdm.logic.schema import Link

type Cells = NDArray[np.int32]
"""For each row the number of a constant, or MISSING."""

MISSING = -1


class Column(NamedTuple):
    """Each row has a code into `values`, which are the different cells as the source holds them."""

    name: str
    codes: NDArray[np.int32]
    values: Sequence[Any]

    def only(self, rows: NDArray[Any]) -> Column:
        kept, codes = np.unique(self.codes[rows], return_inverse=True)
        return Column(self.name, codes.astype(np.int32), [self.values[at] for at in kept.tolist()])


@dataclass
class Sheet:
    """`primary_key` and `links` are declared. A link without target columns is to a primary key."""

    name: str
    source: str
    columns: dict[str, Column]
    primary_key: tuple[str, ...] = ()
    links: list[Link] = field(default_factory=list)
    delimiter: str = ""
    """Only a text file has one."""
    header: bool = True
    joins: dict[Link, dict[tuple[Any, ...], tuple[Any, ...]]] = field(default_factory=dict)
    """For a link that a database joins itself: the values that it matches with unequal ones."""
    dialect: str = ""
    """That of the SQL of its database, by SQLGlot's name."""

    def __len__(self) -> int:
        return next((len(column.codes) for column in self.columns.values()), 0)

    def only(self, rows: NDArray[np.bool_]) -> Sheet:
        columns = {title: column.only(rows) for title, column in self.columns.items()}
        return replace(self, columns=columns)


def at_rows[T: np.number](values: NDArray[T], rows: NDArray[np.integer]) -> NDArray[T]:
    """The value of each row. A row that is MISSING has NaN among floats, and else MISSING."""
    gap = np.array([np.nan if values.dtype.kind == "f" else MISSING], values.dtype)
    found: NDArray[T] = np.append(values, gap)[rows]
    return found


def among(cells: Cells, others: Cells) -> NDArray[np.bool_]:
    """Constants are numbered densely, so a table of them is quicker than sorting."""
    return np.isin(cells, others, kind="table")


def count_cells(cells: Cells) -> tuple[Cells, NDArray[np.intp]]:
    """The different numbers, rising, and how often each occurs. Counting beats sorting if dense."""
    if cells.max(initial=0) > 4 * len(cells):
        return np.unique(cells, return_counts=True)
    counts = np.bincount(cells)
    found = np.flatnonzero(counts)
    return found.astype(np.int32), counts[found]
