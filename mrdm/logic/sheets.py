"""A table as CSV, SQLite and data frames all give it, before its rows become objects."""

from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

Cells: TypeAlias = NDArray[np.int32]
"""For each row the number of a constant, or MISSING."""

MISSING = -1


class Link(NamedTuple):
    """`columns` of `table` name the row of `target` that has their values in `target_columns`."""

    table: str
    columns: tuple[str, ...]
    target: str
    target_columns: tuple[str, ...]

    def __str__(self) -> str:
        here, there = "+".join(self.columns), "+".join(self.target_columns)
        return f"{self.table}.{here}={self.target}.{there}"


@dataclass
class Sheet:
    """A declared link without target columns is to its target's primary key."""

    name: str
    source: str
    columns: dict[str, Cells]
    primary_key: tuple[str, ...] = ()
    links: list[Link] = field(default_factory=list)

    def __len__(self) -> int:
        return len(next(iter(self.columns.values()), ()))
