"""Ground facts, stored as tables of constant numbers."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import count

import numpy as np
from numpy.typing import NDArray

from mrdm.logic.literals import Predicate
from mrdm.relations import Table


class Facts:
    """A growing set of facts. Constants are given in their canonical Prolog spelling."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = defaultdict(count().__next__)
        self._blocks: dict[Predicate, list[Table]] = {}

    @property
    def predicates(self) -> list[Predicate]:
        return list(self._blocks)

    def constants(self) -> list[str]:
        """The spelling of each constant, by number."""
        return list(self._numbers)

    def number(self, constants: Iterable[str]) -> NDArray[np.int32]:
        """The numbers of these constants; new ones get new numbers."""
        return np.fromiter(map(self._numbers.__getitem__, constants), np.int32)

    def add_table(self, name: str, table: Table) -> None:
        self._blocks.setdefault(Predicate(name, table.shape[1]), []).append(table)

    def add_columns(self, name: str, columns: Sequence[Iterable[str]]) -> None:
        self.add_table(name, np.column_stack([self.number(column) for column in columns]))

    def table(self, predicate: Predicate) -> Table:
        """All the rows of a predicate, in the order added, repeats included."""
        blocks = self._blocks.get(predicate)
        if blocks is None:
            return np.empty((0, predicate.arity), np.int32)
        if len(blocks) > 1:
            blocks[:] = [np.concatenate(blocks)]
        return blocks[0]
