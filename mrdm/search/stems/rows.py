"""The answers of a stem: those of its parent, extended by the occurrences of one literal.

    parent(ann, bob). parent(ann, jim).

The step `parent(A,NEW)` turns the row {A: ann} into {A: ann, B: bob} and {A: ann, B: jim}.
"""

import cython
from cython import Py_ssize_t, bint, double, p_int
from cython.cimports.libc.string import memcpy, memset
from cython.cimports.mrdm.queries.edges import LONG_RUN
from cython.cimports.mrdm.runtime.bits import prefetch
from cython.cimports.mrdm.search.stems.arrays import BATCH, EDGE, p_Occurrence, p_Step

if not cython.compiled:
    from mrdm.runtime.buffers import Buffer, contains
    from mrdm.search.shared import Shared
    from mrdm.search.stems.counting import Counter
    from mrdm.search.stems.entries import EntryWriter
    from mrdm.search.stems.matches import Matches
    from mrdm.search.stems.reach import Reach
    from mrdm.search.stems.stem import Stem

# What a stem may cost, in rows, entries and objects visited: an allowance, and then so much for
# each key, but no more than so much for each edge of the data. The first two are what witnesses
# would cost, and so grow with the labels that those would have to try, and with the edges of a
# large key, since a search that fails goes through them. Where literals are counted, a stem has
# few queries below it to repay its rows, and gets less; but not under `distinct`, where witnesses
# cost more, since no branch can be solved by itself.
_ALLOWANCE = 200_000
_PER_KEY = 1000
_PER_KEY_EDGE = 2
_PER_EDGE = 8


class RowBuilder:
    """Rows wait for the writer in small batches."""

    sources: p_int
    visits: double

    def __init__(self, shared: Shared, matches: Matches) -> None:
        self.shared = shared
        self.counter = Counter(matches)
        self.writer = EntryWriter(shared, matches)
        self.reach = Reach(shared.graph)
        is_short = shared.counts_literals and not shared.distinct
        share = (0.1 if is_short else 1) + shared.alphabet.arities.size / 4000
        keys = max(1, shared.graph.keys.size // shared.alphabet.key_arity)
        per_key = max(_PER_KEY, _PER_KEY_EDGE * shared.graph.edges.size / keys)
        self.allowance, self.per_key = share * _ALLOWANCE, share * per_key
        self.most = _PER_EDGE * shared.graph.edges.size

    def build_root(self, stem: Stem) -> cython.int:
        arity = self.shared.alphabet.key_arity
        stem.literals.size = stem.generator.size = 0
        stem.room = self.shared.room
        self._begin(stem, 0, arity)
        memset(stem.bounds, 0, cython.sizeof(stem.bounds))
        for key in range(self.shared.graph.keys.size // arity):
            self.next_row[0] = key
            memcpy(self.next_row + 1, self.shared.graph.keys.ints + key * arity, arity * 4)
            self._keep_row(stem, key, stem)
        self._flush(stem, stem)
        return self.counter.count(stem, self.writer.inheritance.statuses)

    def build_child(self, parent: Stem, step: p_Step, stem: Stem) -> cython.int:
        """Returns False, and leaves the stem unfinished, if its rows cost too much."""
        stem.follow(parent, step)
        self._begin(stem, parent.variables, stem.variables)
        self.writer.inheritance.begin(parent, stem)
        self.parent_rows = parent.rows.ints
        self.skips_twins &= step.fresh == 1
        if self.shared.distinct and step.is_forward and step.fresh == 1 and step.match >= 0:
            self.writer.skip_way_back(parent, step.match, stem)
        if not self._add_rows(parent, step, stem):
            return False
        self._flush(parent, stem)
        self.counter.count(stem, self.writer.inheritance.statuses)
        return True

    def _add_rows(self, parent: Stem, step: p_Step, stem: Stem) -> cython.int:
        """The one place that chooses between rows and witnesses.

        It gives up once the cost runs well ahead of the share of the occurrences that it has used.
        """
        keys = parent.candidates.data[step.candidate].keys
        limit: double = self.allowance + min(self.per_key * keys, self.most)
        pace: double = limit / (step.end - step.first)
        self.visits = 0
        occurrences = parent.occurrences.data
        is_bounded: bint = step.fresh > 0 and step.bounded >> self.old != 0
        last: Py_ssize_t = step.end - 1
        for index in range(step.first, step.end):
            occurrence = occurrences + index
            prefetch(self.writer.vertices + max(0, occurrences[min(index + 16, last)].payload))
            if is_bounded:
                self.visits += self.reach.find(_row(parent, occurrence.row)[0], step.bound)
            if occurrence.payload <= EDGE:
                self._add_edge(parent, step, occurrence, stem)
            else:
                self._add_row(parent, step, occurrence, cython.address(occurrence.payload), stem)
                if index & 63 and index < last:
                    continue
            cost = self.visits + stem.entries.size + stem.row_ends.size + self.waiting
            if cost > min(limit, limit / 8 + pace * (index + 1 - step.first)):
                return False
        return True

    def list_keys(self, parent: Stem, step: p_Step, keys: Buffer) -> cython.int:
        """The keys of the child, without its rows. Only a forward step is sure to keep them all."""
        keys.reserve(parent.keys.size + 1)
        count: Py_ssize_t = 0
        key: cython.int = -1
        may_run_out: bint = self.shared.distinct and parent.variables > LONG_RUN
        for index in range(step.first, step.end):
            occurrence = parent.occurrences.data + index
            row = _row(parent, occurrence.row)
            if may_run_out and self._is_used_up(occurrence.payload, row + 1, parent.variables):
                continue
            keys.ints[count] = row[0]
            count += row[0] != key
            key = row[0]
        keys.size = count
        return 0

    def _is_used_up(self, payload: cython.int, answer: p_int, variables: cython.int) -> bint:
        """Whether this is a long run, and the answer holds all its objects already."""
        if payload > EDGE:
            return False
        edge = self.shared.graph.edges.data + (EDGE - payload)
        for index in range(edge.run):
            if edge.width > 1 or not contains(answer, variables, edge[index].other):
                return False
        return True

    def _begin(self, stem: Stem, old: cython.int, variables: cython.int) -> cython.int:
        self.old, stem.variables, stem.is_listed = old, variables, True
        self.writer.begin(old, variables, stem.entries)
        self.writer.wants_new = variables < self.shared.max_vars
        # Pieces need all their answers. Otherwise, answers that are alike stand for each other.
        is_last: bint = variables == self.shared.max_vars and not self.shared.keeps_rows
        self.writer.merges = is_last
        self.skips_twins = is_last or not self.shared.multiplies_rows
        stem.rows.size = stem.row_ends.size = stem.entries.size = stem.sketches.size = 0
        stem.row_ends.push_word(0)
        return self._open_batch(stem)

    def _flush(self, parent: Stem, stem: Stem) -> cython.int:
        self.shared.check()
        self.writer.fill(parent, self.sources, self.waiting, stem)
        return self._open_batch(stem)

    def _open_batch(self, stem: Stem) -> cython.int:
        stem.rows.reserve(stem.rows.size + BATCH * (1 + stem.variables) + 8)
        self.next_row, self.waiting = stem.rows.ints + stem.rows.size, 0
        return 0

    def _add_edge(
        self, parent: Stem, step: p_Step, occurrence: p_Occurrence, stem: Stem
    ) -> cython.int:
        """Add the rows of an occurrence that is an edge of several objects, or a long run."""
        edge = self.shared.graph.edges.data + (EDGE - occurrence.payload)
        if edge.width > 1:
            return self._add_row(parent, step, occurrence, self.shared.graph.others(edge), stem)
        self.shared.check()
        answer = _row(parent, occurrence.row) + 1
        values: p_int = cython.NULL
        by_reach: bint = False
        count: Py_ssize_t = edge.run
        if step.bounded >> self.old & 1:
            source = parent.placements.ints[occurrence.placement]
            by_reach = source == 0 and self.reach.objects.size < count
            if by_reach:
                values, count = self.reach.objects.ints, self.reach.objects.size
        self.visits += count
        for index in range(count):
            other: p_int = values + index if values else cython.address(edge[index].other)
            if by_reach and not self.shared.graph.in_run(edge, other[0]):
                continue
            if not (self.shared.distinct and contains(answer, self.old, other[0])):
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
        if self.writer.way_back >= 0:
            row[1 + old] = others[0]
        elif not self._place(step, parent.placements.ints + occurrence.placement, others, row):
            return 0
        if self.skips_twins:
            twin = self.writer.vertices[row[1 + old]].twin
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
