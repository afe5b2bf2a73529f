"""The relations that modes can be inferred for, and what their columns hold."""

from collections.abc import Mapping, Set
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mrdm.errors import MrdmError
from mrdm.grounding.definitions import Definitions
from mrdm.grounding.slots import open_mode
from mrdm.logic.facts import Facts, unique_rows
from mrdm.logic.literals import Predicate
from mrdm.logic.relations import Table
from mrdm.logic.sheets import Cells, among, count_cells

FEW = 12
"""A column with more different values than this has many."""


class Position(NamedTuple):
    predicate: Predicate
    at: int


class Column:
    def __init__(self, cells: Cells, facts: Facts) -> None:
        self.cells = cells
        self.distinct, self._counts = count_cells(cells)
        self._facts = facts

    @property
    def has_many(self) -> bool:
        return len(self.distinct) > FEW

    @property
    def is_unique(self) -> bool:
        return len(self.distinct) == len(self.cells)

    @property
    def is_nearly_unique(self) -> bool:
        """As names and phone numbers are, of which a few may coincide."""
        rows = len(self.cells)
        return len(self.distinct) > 0.8 * rows and int(self._counts.max()) <= max(2, rows // 100)

    @property
    def fan_out(self) -> float:
        """The rows for each value, on average."""
        return len(self.cells) / max(1, len(self.distinct))

    @cached_property
    def numbers(self) -> NDArray[np.float64]:
        """The different numbers, if most of the values are numbers."""
        values = self._facts.values(self.distinct)
        numbers = values[~np.isnan(values)]
        return numbers if 2 * len(numbers) > len(values) else numbers[:0]

    @property
    def is_whole(self) -> bool:
        return bool(len(self.numbers)) and bool((self.numbers == self.numbers.round()).all())

    def share_in(self, others: Cells) -> float:
        return float(among(self.distinct, others).sum() / max(1, len(self.distinct)))


class Survey:
    def __init__(self, tables: Mapping[Predicate, Table], facts: Facts) -> None:
        self.facts = facts
        self.tables = {one: unique_rows(tables[one]) for one in sorted(tables) if len(tables[one])}
        self.columns = {
            Position(predicate, at): Column(cells, facts)
            for predicate, table in self.tables.items()
            for at, cells in enumerate(table.T)
        }


def listed_tables(
    definitions: Definitions, key: Predicate, secret: Set[Predicate]
) -> dict[Predicate, Table]:
    """All predicates but the key that can be listed, and neither are nor use a `secret`."""
    program, tables, skipped = definitions.program, {}, []
    for predicate in sorted(definitions.known - {key} - secret):
        if not predicate.arity:
            continue
        try:
            if definitions.can_list(predicate) and secret.isdisjoint(definitions.needs(predicate)):
                tables[predicate] = definitions.tuples(open_mode(predicate))
        except MrdmError:
            if program.facts.count(predicate):
                raise
        if predicate not in tables:
            skipped.append(str(predicate))
    if skipped:
        program.log.note(
            "No modes for rules that need their arguments bound, cannot run, or use "
            f"the class: {', '.join(skipped)}"
        )
    return tables
