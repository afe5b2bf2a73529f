"""The tables of a program as arrays, and the rows that a path of links joins to each row."""

from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mrdm.grounding.reach import join
from mrdm.logic.constants import atom
from mrdm.logic.derivations import Path, Step
from mrdm.logic.literals import Predicate
from mrdm.logic.program import Program
from mrdm.logic.schema import ColumnRole, Schema
from mrdm.logic.sheets import MISSING, Cells, at_rows

type Numbers = NDArray[np.float64]
"""NaN is missing. A date is in microseconds from 1970."""
type Places = NDArray[np.intp]

DAY = 86_400 * 10**6
_LAST = np.datetime64("9999-12-31 23:59:59")  # as a float, a later one could be in the next year


class Joined(NamedTuple):
    """For each way along a path, its first row and its last, in the order of the first."""

    owners: Places
    rows: Places

    def only(self, kept: NDArray[np.bool_]) -> Joined:
        places = np.flatnonzero(kept)
        return Joined(self.owners[places], self.rows[places])


class Joins:
    """A row is its place in its table. A table or a column that the data lacks is empty."""

    def __init__(self, program: Program) -> None:
        self.program, self.schema = program, program.schema or Schema()
        self.cells = cache(self._cells)
        self.numbers = cache(self._numbers)
        self.days = cache(lambda table, title: self.numbers(table, title) // DAY)
        self.joined = lru_cache(8)(self._joined)
        self.having = lru_cache(64)(self._having)

    def objects(self, table: str) -> Cells:
        return self.program.rows.get(table, np.empty(0, np.int32))

    def places(self, table: str, objects: Cells) -> Places:
        """MISSING for a constant that is no row of the table."""
        own = self.objects(table)
        size = max(own.max(initial=0), objects.max(initial=0)) + 2
        places: NDArray[np.intp] = np.full(size, MISSING)
        places[own] = np.arange(len(own))
        return places[objects]

    def targets(self, step: Step) -> Places:
        """For each row that has the link, the row that it names."""
        link = step.link
        return self.places(link.target, self._facts(link.table, self.schema.links[link]))

    def dates(self, table: str) -> Numbers:
        """From when each row of a dated table exists: NaN for never, and -inf for always."""
        if (title := self.schema.tables[table].dated_by) is not None:
            return self.numbers(table, title)
        dates = np.full(len(self.objects(table)), -np.inf)
        for chain in self.schema.dating_chains(table):
            theirs = self.dates(chain[-1].target)
            for link in reversed(chain):
                theirs = at_rows(theirs, self.targets(Step(link, False)))
            dates = np.fmax(dates, theirs)
        return dates

    def dates_of(self, table: str, objects: Cells) -> Numbers:
        return at_rows(self.dates(table), self.places(table, objects))

    def is_date(self, table: str, title: str) -> bool:
        return self.schema.tables[table].columns[title].role is ColumnRole.DATE

    def _cells(self, table: str, title: str) -> Cells:
        return self._facts(table, self.schema.tables[table].columns[title].predicate)

    def _facts(self, table: str, predicate: str) -> Cells:
        facts = self.program.facts.table(Predicate(atom(predicate), 2))
        cells = np.full(len(self.objects(table)) + 1, MISSING, np.int32)
        cells[self.places(table, facts[:, 0])] = facts[:, 1]
        return cells[:-1]

    def _numbers(self, table: str, title: str) -> Numbers:
        cells, facts = self.cells(table, title), self.program.facts
        numbers, filled = np.full(len(cells), np.nan), cells != MISSING
        if self.is_date(table, title):
            distinct, places = np.unique(cells[filled], return_inverse=True)
            moments = np.array(facts.names(distinct).tolist(), "datetime64[us]")
            moments = np.minimum(moments, _LAST)
            numbers[filled] = (moments - np.datetime64(0, "us"))[places] / np.timedelta64(1, "us")
        else:
            numbers[filled] = facts.values(cells[filled])
        return numbers

    def _having(self, table: str, path: Path, title: str, constant: str) -> Joined:
        joined, wanted = self.joined(table, path), self.program.facts.number([constant])
        return joined.only(
            (self.cells(path[-1].end if path else table, title) == wanted)[joined.rows]
        )

    def _joined(self, table: str, path: Path) -> Joined:
        if not path:
            return Joined(*[np.arange(len(self.objects(table)))] * 2)
        (owners, rows), step = self.joined(table, path[:-1]), path[-1]
        targets = self.targets(step)
        if step.is_back:
            order = np.argsort(targets, kind="stable")
            left, right = join(rows, targets[order], f"the link {step.link}")
            found = Joined(owners[left], order[right])
        else:
            found = Joined(owners, targets[rows]).only(targets[rows] != MISSING)
        if not self.schema.is_dated(step.end):
            return found
        is_known = np.less if step.end == table else np.less_equal
        dates, limits = self.dates(step.end), np.fmax(self.dates(table), -np.inf)
        return found.only(is_known(dates[found.rows], limits[found.owners]))
