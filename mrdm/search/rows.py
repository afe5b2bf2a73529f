"""The answers of a stem: those of its parent, extended by the occurrences of one literal."""

import cython
from cython import Py_ssize_t, bint, cast, p_int
from cython.cimports.libc.string import memcpy, memset
from cython.cimports.mrdm.runtime.bits import prefetch
from cython.cimports.mrdm.search.structs import BATCH, LINK, p_Link, p_Occurrence, p_Step

if not cython.compiled:
    from mrdm.runtime.buffers import contains
    from mrdm.search.census import Census
    from mrdm.search.frames import Stem
    from mrdm.search.hubs import Sampler
    from mrdm.search.job import Job
    from mrdm.search.reach import Reach
    from mrdm.search.scanner import Scanner


class RowBuilder:
    """Rows wait for the scanner in small batches. Once a stem is built, `census` has its counts."""

    sources: p_int

    def __init__(self, job: Job, census: Census) -> None:
        self.job = job
        self.census = census
        self.scanner = Scanner(job, census.cells)
        self.reach = Reach(job.network)
        self.sampler = Sampler(job.network)

    def build_root(self, stem: Stem) -> cython.int:
        arity = self.job.alphabet.key_arity
        self._begin(stem, 0, arity)
        stem.literals.size = 0
        memset(stem.bounds, 0, cython.sizeof(stem.bounds))
        for key in range(self.job.network.keys.size // arity):
            self.next_row[0] = key
            memcpy(self.next_row + 1, self.job.network.keys.ints + key * arity, arity * 4)
            self._keep_row(stem, key, stem)
        self._flush(stem, stem)
        return self.census.count(stem)

    def build_child(self, parent: Stem, step: p_Step, stem: Stem) -> cython.int:
        self._begin(stem, parent.variables, parent.variables + step.fresh)
        self.scanner.heritage.begin(parent, stem, self.census.build)
        stem.literals.assign(parent.literals)
        stem.base = parent.base
        memcpy(stem.bounds, parent.bounds, cython.sizeof(stem.bounds))
        for variable in range(stem.variables):
            if step.bounded >> variable & 1 and not 0 < stem.bounds[variable] < step.bound:
                stem.bounds[variable] = step.bound
        self.parent_rows = parent.rows.ints
        self.skips_twins &= step.fresh == 1
        if self.job.distinct and step.claim >= 0 and step.fresh == 1 and step.cell >= 0:
            self.scanner.skip_way_back(parent, step.cell, stem)
        occurrences = cast(p_Occurrence, parent.occurrences.ints)
        is_bounded: bint = step.fresh > 0 and step.bounded >> self.old != 0
        last: Py_ssize_t = step.end - 1
        for index in range(step.first, step.end):
            occurrence = occurrences + index
            prefetch(self.scanner.spans + max(0, occurrences[min(index + 16, last)].payload))
            if is_bounded:
                self.reach.find(_row(parent, occurrence.row)[0], step.bound)
            if occurrence.payload <= LINK:
                self._add_link(parent, step, occurrence, stem)
            else:
                self._add_row(parent, step, occurrence, cython.address(occurrence.payload), stem)
        self._flush(parent, stem)
        return self.census.count(stem)

    def _begin(self, stem: Stem, old: cython.int, variables: cython.int) -> cython.int:
        self.census.begin()
        self.old, stem.variables = old, variables
        self.scanner.begin(old, variables, stem.entries)
        self.scanner.wants_new = variables < self.job.max_vars
        # Pieces need all their answers. Otherwise, answers that are alike stand for each other.
        is_last: bint = variables == self.job.max_vars and not self.job.collects_pieces
        self.scanner.merges = is_last
        self.skips_twins = is_last or self.job.connected
        stem.rows.size = stem.row_ends.size = stem.entries.size = stem.sketches.size = 0
        stem.row_ends.push_word(0)
        return self._open_batch(stem)

    def _flush(self, parent: Stem, stem: Stem) -> cython.int:
        self.job.check()
        self.scanner.fill(parent, self.sources, self.waiting, stem)
        return self._open_batch(stem)

    def _open_batch(self, stem: Stem) -> cython.int:
        stem.rows.reserve(stem.rows.size + BATCH * (1 + stem.variables) + 8)
        self.next_row, self.waiting = stem.rows.ints + stem.rows.size, 0
        return 0

    def _add_link(
        self, parent: Stem, step: p_Step, occurrence: p_Occurrence, stem: Stem
    ) -> cython.int:
        """Add the rows of an occurrence that is a link of several objects, or a long run."""
        link = cast(p_Link, self.job.network.links.ints) + (LINK - occurrence.payload)
        if link.width > 1:
            return self._add_row(parent, step, occurrence, self.job.network.others(link), stem)
        self.job.check()
        answer = _row(parent, occurrence.row) + 1
        values: p_int = cython.NULL
        by_reach: bint = False
        count: Py_ssize_t = link.run
        if step.bounded >> self.old & 1:
            source = parent.placements.ints[occurrence.placement]
            by_reach = source == 0 and self.reach.objects.size < count
            if by_reach:
                values, count = self.reach.objects.ints, self.reach.objects.size
        elif (
            self.scanner.merges and step.fresh == 1 and self.sampler.sample(link, answer, self.old)
        ):
            values, count = self.sampler.objects.ints, self.sampler.objects.size
        for index in range(count):
            other: p_int = values + index if values else cython.address(link[index].other)
            if by_reach and not self.job.network.in_run(link, other[0]):
                continue
            if not (self.job.distinct and contains(answer, self.old, other[0])):
                self._add_row(parent, step, occurrence, other, stem)
        return 0

    def _add_row(
        self, parent: Stem, step: p_Step, occurrence: p_Occurrence, others: p_int, stem: Stem
    ) -> cython.int:
        old: Py_ssize_t = self.old
        source, row = self.parent_rows + occurrence.row * (1 + old), self.next_row
        # Rows are copied in whole chunks, so each buffer has room past its end.
        for chunk in range(0, old + 1, 8):
            memcpy(row + chunk, source + chunk, 8 * 4)
        if self.scanner.way_back >= 0:
            row[1 + old] = others[0]
        elif not self._place(step, parent.placements.ints + occurrence.placement, others, row):
            return 0
        if self.skips_twins:
            twin = self.scanner.spans[row[1 + old]].twin
            if twin >= 0 and _stands_in(source + 1, old, twin, row[1 + old]):
                return 0
        return self._keep_row(parent, occurrence.row, stem)

    def _keep_row(self, parent: Stem, source: cython.int, stem: Stem) -> cython.int:
        self.next_row += 1 + stem.variables
        self.sources[self.waiting] = source
        self.waiting += 1
        return self._flush(parent, stem) if self.waiting == BATCH else 0

    def _place(self, step: p_Step, placement: p_int, others: p_int, row: p_int) -> bint:
        """Bind the new variables. Returns whether they are near enough to the key."""
        for new in range(step.fresh):
            place = placement[new]
            value = row[1 + self.old + new] = others[place] if place >= 0 else row[1 + ~place]
            if step.bounded >> (self.old + new) & 1 and not self.reach.has(value):
                return False
        return True


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _row(stem: Stem, row: Py_ssize_t) -> p_int:
    return stem.rows.ints + row * (1 + stem.variables)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _stands_in(answer: p_int, count: cython.int, twin: cython.int, value: cython.int) -> bint:
    """Whether the earlier twin of an object extends this answer in just the same way."""
    return not contains(answer, count, twin) and not contains(answer, count, value)
