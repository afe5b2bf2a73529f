"""The answers of a stem, and how often each literal holds in them.

A row inherits its parent row's entries, less those that no longer matter, and scans only its new
variables. Counts are delivered in the same pass, as in LCM (Uno, Kiyomi and Arimura, 2004).
"""

import cython
from cython import Py_ssize_t, bint, cast, p_int, ulonglong
from cython.cimports.libc.string import memcpy, memset
from cython.cimports.mrdm.miner.structs import (
    COMPLETE,
    DEAD,
    DROPPED,
    HELD,
    LINK,
    OPEN,
    UNRESOLVED,
    p_Entry,
    p_Link,
    p_LiveCell,
    p_Occurrence,
    p_Step,
)

if not cython.compiled:
    from mrdm.kernel.buffers import Buffer
    from mrdm.kernel.sequences import Sequences
    from mrdm.miner.cells import Cells
    from mrdm.miner.frames import Stem
    from mrdm.miner.job import Job
    from mrdm.miner.reach import Reach
    from mrdm.miner.scanner import Scanner


class RowBuilder:
    """After a build, `seen_cells` and `seen_literals` list what occurred, with counts in `cells`.

    `visit` goes up with each key of each build, and `build` is its value when this build began.
    So one stamp tells both whether a cell is new to the key and whether it is new to the stem.
    """

    visit: ulonglong
    build: ulonglong
    answer: p_int

    def __init__(self, job: Job) -> None:
        self.job = job
        self.cells = Cells(job)
        self.scanner = Scanner(job, self.cells)
        self.reach = Reach(job.network)
        self.seen_cells = Buffer()
        self.seen_literals = Buffer()
        self.heirs = Buffer()
        self.resolved = Buffer()
        self.signature = Buffer()
        self.signatures = Sequences()

    def build_root(self, stem: Stem) -> cython.int:
        arity = self.job.alphabet.key_arity
        self._begin(stem, 0, arity)
        stem.literals.size = 0
        memset(stem.bounds, 0, cython.sizeof(stem.bounds))
        for key in range(self.job.network.keys.size // arity):
            self._enter_key(key)
            memcpy(self.answer, self.job.network.keys.ints + key * arity, arity * 4)
            self._finish_row(stem)
        return self._end()

    def build_child(self, parent: Stem, step: p_Step, stem: Stem) -> cython.int:
        self._begin(stem, parent.variables, parent.variables + step.fresh)
        self.heirs.pad(parent.live_cells.size, UNRESOLVED)
        stem.literals.assign(parent.literals)
        stem.base = parent.base
        memcpy(stem.bounds, parent.bounds, cython.sizeof(stem.bounds))
        for variable in range(stem.variables):
            if step.bounded >> variable & 1 and not 0 < stem.bounds[variable] < step.bound:
                stem.bounds[variable] = step.bound
        for index in range(step.first, step.end):
            occurrence = cast(p_Occurrence, parent.occurrences.ints) + index
            row = parent.rows.ints + cast(Py_ssize_t, occurrence.row) * (1 + self.old)
            if row[0] != self.key:
                self._enter_key(row[0])
                if step.fresh and step.bounded >> self.old:
                    self.reach.find(self.key, step.bound)
            memcpy(self.answer, row + 1, self.old * 4)
            if occurrence.payload <= LINK:
                self._add_link(parent, step, occurrence, stem)
            else:
                self._add_child_row(
                    parent, step, occurrence, cython.address(occurrence.payload), stem
                )
        return self._end()

    def _begin(self, stem: Stem, old: cython.int, variables: cython.int) -> cython.int:
        self.visit += 1
        self.build, self.key, self.old = self.visit, -1, old
        self.seen_cells.size = self.seen_literals.size = 0
        self.scanner.wants_new = variables < self.job.max_vars
        # With no variable left to add, the objects no longer matter, unless it is to be a piece.
        self.merges = not self.scanner.wants_new and not self.job.collects_pieces
        stem.variables = variables
        stem.keys.size = stem.rows.size = stem.row_ends.size = stem.entries.size = 0
        return stem.row_ends.push_word(0)

    def _end(self) -> cython.int:
        for index in range(self.resolved.size):
            self.heirs.ints[self.resolved.ints[index]] = UNRESOLVED
        self.resolved.size = 0
        for index in range(self.seen_cells.size):
            cell = self.cells.cells + self.seen_cells.ints[index]
            for member in range(cell.first, cell.end):
                candidate = self.cells.candidates + self.cells.members[member].literal
                candidate.rows += cell.rows
        return 0

    def _enter_key(self, key: cython.int) -> cython.int:
        self.key = key
        self.visit += 1
        if self.merges:
            self.signatures.clear()
        return 0

    def _add_link(
        self, parent: Stem, step: p_Step, occurrence: p_Occurrence, stem: Stem
    ) -> cython.int:
        """Add the rows of an occurrence that is a link of several objects, or a long run."""
        link = cast(p_Link, self.job.network.links.ints) + (LINK - occurrence.payload)
        if link.width > 1:
            others = self.job.network.others(link)
            return self._add_child_row(parent, step, occurrence, others, stem)
        source = parent.placements.ints[occurrence.placement]
        if step.bounded >> self.old & 1 and source == 0 and self.reach.objects.size < link.run:
            for index in range(self.reach.objects.size):
                others = self.reach.objects.ints + index
                if self.job.network.in_run(link, others[0]) and not (
                    self.job.distinct and _contains(self.answer, self.old, others[0])
                ):
                    self._add_child_row(parent, step, occurrence, others, stem)
            return 0
        for index in range(link.run):
            others = cython.address(link[index].other)
            if not (self.job.distinct and _contains(self.answer, self.old, others[0])):
                self._add_child_row(parent, step, occurrence, others, stem)
        return 0

    def _add_child_row(
        self, parent: Stem, step: p_Step, occurrence: p_Occurrence, others: p_int, stem: Stem
    ) -> cython.int:
        for new in range(step.fresh):
            source = parent.placements.ints[occurrence.placement + new]
            value = self.answer[self.old + new] = (
                others[source] if source >= 0 else self.answer[~source]
            )
            if step.bounded >> (self.old + new) & 1 and not self.reach.has(value):
                return 0
        self._inherit(parent, occurrence.row, stem)
        return self._finish_row(stem)

    def _inherit(self, parent: Stem, row: cython.int, stem: Stem) -> cython.int:
        entry = cast(p_Entry, parent.entries.ints) + parent.row_ends.words[row]
        end = cast(p_Entry, parent.entries.ints) + parent.row_ends.words[row + 1]
        if stem.entries.size + (end - entry) > stem.entries.capacity:
            stem.entries.reserve(stem.entries.size + (end - entry))
        target: p_Entry = cast(p_Entry, stem.entries.ints) + stem.entries.size
        added: cython.int = stem.variables - self.old if self.job.distinct else 0
        taken: cython.int = self.answer[self.old] if added else 0x7FFFFFFF
        while entry < end:
            cell = self.heirs.ints[entry.cell]
            if cell == UNRESOLVED:
                cell = self._resolve(parent, entry.cell, stem)
            target.cell, target.payload = cell, entry.payload
            if added and (added > 1 or entry.payload <= LINK):
                target += cell >= 0 and not self._takes_new_object(entry.payload, stem.variables)
            else:
                target += (cell >= 0) & (entry.payload != taken)
            entry += 1
        stem.entries.size = target - cast(p_Entry, stem.entries.ints)
        return 0

    def _resolve(self, parent: Stem, local: cython.int, stem: Stem) -> cython.int:
        """This thread's number for one of the parent's cells, or DROPPED if it is of no use."""
        live = cast(p_LiveCell, parent.live_cells.ints) + local
        number = self.cells.find(parent.codes.ints + live.code, live.length)
        cell = self.cells.cells + number
        useful: bint = False
        for member in range(cell.first, cell.end):
            candidate = self.cells.candidates + self.cells.members[member].literal
            fate = parent.fates.ints[live.fates + member - cell.first]
            if fate == HELD:
                candidate.held = self.build
            if (
                fate == DEAD
                or candidate.fresh > self.job.max_vars - stem.variables
                or (fate >= 0 and self.job.claims.advance(fate, OPEN) == COMPLETE)
            ):
                candidate.banned = self.build
            else:
                useful = True
        self.resolved.push(local)
        self.heirs.ints[local] = number if useful else DROPPED
        return self.heirs.ints[local]

    def _takes_new_object(self, payload: cython.int, variables: cython.int) -> bint:
        if payload > LINK:
            return _contains(self.answer + self.old, variables - self.old, payload)
        link = cast(p_Link, self.job.network.links.ints) + (LINK - payload)
        if link.width > 1:
            others = self.job.network.others(link)
            for position in range(link.width):
                if _contains(self.answer + self.old, variables - self.old, others[position]):
                    return True
        return False

    def _finish_row(self, stem: Stem) -> cython.int:
        if self.job.stopped:
            self.job.check()
        first: Py_ssize_t = stem.row_ends.words[stem.row_ends.size - 1]
        for variable in range(self.old, stem.variables):
            self.scanner.scan(self.answer, stem.variables, variable, stem.entries)
        if self.merges and self._is_repeat(stem, first):
            stem.entries.size = first
            return 0
        if not stem.keys.size or stem.keys.ints[stem.keys.size - 1] != self.key:
            stem.keys.push(self.key)
        row = stem.rows.add(1 + stem.variables)
        row[0] = self.key
        memcpy(row + 1, self.answer, stem.variables * 4)
        stem.row_ends.push_word(stem.entries.size)
        entries = cast(p_Entry, stem.entries.ints)
        for index in range(first, stem.entries.size):
            cell = self.cells.cells + entries[index].cell
            if cell.visit != self.visit:
                self._count_key(entries[index].cell)
            cell.rows += 1
        return 0

    def _is_repeat(self, stem: Stem, first: Py_ssize_t) -> cython.int:
        """Whether this key already has a row with the same cells."""
        self.signature.size = 0
        cells = self.signature.add(stem.entries.size - first)
        for index in range(self.signature.size):
            cells[index] = cast(p_Entry, stem.entries.ints)[first + index].cell
        known = self.signatures.size
        return self.signatures.intern(cells, self.signature.size) < known

    def _count_key(self, number: cython.int) -> cython.int:
        cell = self.cells.cells + number
        if cell.visit < self.build:
            cell.rows = 0
            self.seen_cells.push(number)
        cell.visit = self.visit
        for member in range(cell.first, cell.end):
            candidate = self.cells.candidates + self.cells.members[member].literal
            if candidate.visit < self.build:
                candidate.keys = candidate.rows = 0
                self.seen_literals.push(self.cells.members[member].literal)
            candidate.keys += candidate.visit != self.visit
            candidate.visit = self.visit
        return 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _contains(values: p_int, count: cython.int, value: cython.int) -> bint:
    found: bint = False
    for index in range(count):
        found |= values[index] == value
    return found
