"""Projections: what is left of the transactions that hold a prefix.

    a:1 b:2 c:3                            the prefix {c} earns 8 in 2 transactions,
    a:4 b:1 c:5      branch on c  ->       with a:5 b:3 left
    a:2 b:2

After EFIM (Zida, Fournier-Viger, Lin, Wu and Tseng, 2015). A prefix grows only by items that
come earlier in the rows, so the branch on b *skips* c. Rows with the same items left are merged.
Bounds add positive utilities only, so any cell may be negative.
"""

from typing import Any

import cython
from cython import Py_ssize_t, bint, cast, longlong, pointer, sizeof, ulonglong
from cython.cimports.libc.string import memmove
from cython.cimports.mrdm.runtime.bits import ONE, SPREAD, prefetch
from cython.cimports.synthesis.kernels.arrays import ints, longs
from cython.cimports.synthesis.kernels.structures import (
    ABSORB,
    GROW,
    ITSELF,
    Branch,
    Cell,
    Mark,
    Row,
    Sums,
)

if not cython.compiled:
    from mrdm.runtime.buffers import Buffer

LONGEST_BLOCK = cython.declare(cython.int, 32)


class Rows:
    """One projection, or several one after another."""

    def __init__(self) -> None:
        self.cells = Buffer(sizeof(Cell))
        self.rows = Buffer(sizeof(Row))


class Fork:
    """The branches of one prefix. It points into that prefix's cells, and is only read."""

    cells: pointer[Cell]
    keys_are_exact: bint

    def __init__(self) -> None:
        self.branches = Buffer(sizeof(Branch))
        self.occurrences = Buffer(sizeof(Row))

    def branch(self, index: cython.int) -> pointer[Branch]:
        return cast(pointer[Branch], self.branches.ints) + index

    def add_occurrence(self, branch: pointer[Branch], row: Row) -> cython.int:
        """A chain grows by blocks, so that walking it reads memory mostly in order."""
        place: Py_ssize_t = branch[0].first - 1
        if not branch[0].vacant:
            branch[0].vacant = min(branch[0].count + 8, LONGEST_BLOCK)
            self.occurrences.add(branch[0].vacant)
            place = self.occurrences.size - 1
        added = cast(pointer[Row], self.occurrences.ints) + place
        row.next = branch[0].first
        added[0] = row
        branch[0].first = place
        branch[0].count += 1
        branch[0].vacant -= 1
        branch[0].bound += max(row.prefix + row.rest, 0)
        return 0


class Projector:
    """One thread's working space. For `closed` itemsets, rows remember the items they skipped."""

    shift: cython.int

    def __init__(self, items: cython.int, closed: bint) -> None:
        self.closed = closed
        self.table, self._marks = Buffer(), Buffer(sizeof(Mark))
        self._marks.pad(items, 0)
        self.marks = cast(pointer[Mark], self._marks.ints)

    def load(
        self, source: Any, ranks: Any, factor: longlong, required: cython.int, min_size: cython.int
    ) -> Rows:
        """Project on the items of the first `required` ranks. A rank of -1 drops an item."""
        starts, items = longs(source.starts), ints(source.items)
        utilities, ranked = longs(source.utilities), ints(ranks)
        count: cython.int = len(source)
        out: Rows = Rows()
        scratch: Buffer = Buffer(sizeof(Cell))
        row = cython.declare(Row)
        with cython.nogil:
            self._begin(count, out)
            for index in range(count):
                scratch.reserve(starts[index + 1] - starts[index])
                cells = cast(pointer[Cell], scratch.ints)
                row.key = row.prefix = row.rest = row.size = row.skipped = 0
                row.count, row.missing = 1, min_size
                for at in range(starts[index], starts[index + 1]):
                    rank, utility = ranked[items[at]], utilities[at] * factor
                    if rank >= required:
                        cells[row.size].item, cells[row.size].utility = rank - required, utility
                        row.rest += max(utility, 0)
                        row.key += _scramble(rank)
                        row.size += 1
                    elif rank >= 0:
                        row.prefix += utility
                        row.missing -= 1
                if min_size - row.missing == required and row.size >= row.missing:
                    _sort(cells, row.size)
                    self._merge(cython.address(row), cells, cells, False, out)
        return out

    def fork(
        self,
        rows: Rows,
        first: cython.int,
        last: cython.int,
        sums: pointer[Sums],
        count: cython.int,
        out: Fork,
    ) -> cython.int:
        """Carry out the roles in a prefix's `sums`, and drop the items that are not among them."""
        out.cells = cast(pointer[Cell], rows.cells.ints)
        out.keys_are_exact = count <= 64  # each item has a bit of its own
        out.branches.size = out.occurrences.size = 0
        out.branches.reserve(count)
        for index in range(count):
            branch: pointer[Branch] = cython.NULL
            if sums[index].role == GROW:
                branch = out.branch(out.branches.size)
                out.branches.size += 1
                branch[0].item, branch[0].first = sums[index].item, -1
                branch[0].bound = branch[0].count = branch[0].vacant = 0
            if index:
                mark = self.marks + sums[index].item
                mark[0].code = ONE << index if out.keys_are_exact else _scramble(index)
                mark[0].branch, mark[0].place = branch, index
                mark[0].absorbed = sums[index].role == ABSORB
        for index in range(first, last):
            row = cast(pointer[Row], rows.rows.ints) + index
            if sums[0].role == GROW:
                self._deliver_whole(row, sums, out)
            else:
                self._deliver(row, out)
        for index in range(1, count):
            self.marks[sums[index].item].code = 0
        return 0

    def _deliver(self, row: pointer[Row], out: Fork) -> cython.int:
        """Close up the dropped cells of `row`, and hand each branch its occurrence in it."""
        cells, marks = out.cells + row[0].start, self.marks
        part: Row = row[0]
        part.key = part.rest = part.size = 0
        part.missing -= 1
        shortest: cython.int = max(part.missing, 0 if self.closed else 1)
        for position in range(row[0].size if self.closed else 0):
            part.skipped += marks[cells[position].item].code != 0
        for position in range(row[0].size):
            cell: Cell = cells[position]
            mark = marks + cell.item
            if not mark[0].code:
                continue
            part.skipped -= self.closed
            if mark[0].branch and part.size >= shortest:
                part.prefix = row[0].prefix + cell.utility
                out.add_occurrence(mark[0].branch, part)
            cells[part.size] = cell
            part.size += 1
            part.key += mark[0].code
            part.rest += max(cell.utility, 0)
        if part.skipped:
            memmove(cells + part.size, cells + row[0].size, part.skipped * sizeof(Cell))
        row[0].size = part.size
        return 0

    def _deliver_whole(self, row: pointer[Row], sums: pointer[Sums], out: Fork) -> cython.int:
        """Hand `row` to the branch of the prefix itself, with its cells in the order of `sums`."""
        cells = out.cells + row[0].start
        whole: Row = row[0]
        whole.key = whole.rest = whole.size = 0
        for position in range(row[0].size):
            utility, mark = cells[position].utility, self.marks + cells[position].item
            if mark[0].code and mark[0].absorbed:
                whole.prefix += utility
                whole.missing -= 1
            elif mark[0].code:
                cells[whole.size].item, cells[whole.size].utility = mark[0].place, utility
                whole.size += 1
                whole.key += mark[0].code
                whole.rest += max(utility, 0)
        _sort(cells, whole.size)
        for position in range(whole.size):
            cells[position].item = sums[cells[position].item].item
        memmove(cells + whole.size, cells + row[0].size, whole.skipped * sizeof(Cell))
        if whole.size >= whole.missing:
            out.add_occurrence(out.branch(0), whole)
        return 0

    def project(self, fork: Fork, branch: pointer[Branch], out: Rows) -> cython.int:
        """Append the projection of one branch to `out`."""
        occurrences = cast(pointer[Row], fork.occurrences.ints)
        self._begin(branch[0].count, out)
        index: Py_ssize_t = branch[0].first
        ahead: Py_ssize_t = index if branch[0].count > 8 * LONGEST_BLOCK else -1
        for _ in range(8 if ahead >= 0 else 0):
            ahead = occurrences[ahead].next
        while index >= 0:
            if ahead >= 0:
                prefetch(fork.cells + occurrences[ahead].start)
                ahead = occurrences[ahead].next
            row = occurrences + index
            index = occurrences[index].next
            cells = fork.cells + row[0].start
            skipped: pointer[Cell] = cells + row[0].size + (0 if branch[0].item == ITSELF else 1)
            self._merge(row, cells, skipped, fork.keys_are_exact, out)
        return 0

    def _begin(self, rows: cython.int, out: Rows) -> cython.int:
        """Empty the hash table that finds equal rows, and leave it at most a quarter full."""
        self.shift = 60
        while cast(Py_ssize_t, ONE << (62 - self.shift)) < rows:
            self.shift -= 1
        self.table.size = 0
        self.table.pad(ONE << (64 - self.shift), 0)
        return out.rows.reserve(out.rows.size + rows)

    def _merge(
        self,
        row: pointer[Row],
        cells: pointer[Cell],
        skipped: pointer[Cell],
        exact: bint,
        out: Rows,
    ) -> cython.int:
        """Add `row` to the row of `out` that has the same items, or else append it."""
        table, rows = self.table.ints, cast(pointer[Row], out.rows.ints)
        size: cython.int = row[0].size
        slot: cython.size_t = (row[0].key * SPREAD) >> self.shift
        while table[slot]:
            twin = rows + (table[slot] - 1)
            theirs = cast(pointer[Cell], out.cells.ints) + twin[0].start
            if twin[0].key == row[0].key and (
                exact or (twin[0].size == size and _same_items(theirs, cells, size))
            ):
                twin[0].prefix += row[0].prefix
                twin[0].rest += row[0].rest
                twin[0].count += row[0].count
                for position in range(size):
                    theirs[position].utility += cells[position].utility
                if twin[0].skipped:
                    self._intersect(twin, theirs + size, skipped, row[0].skipped)
                return 0
            slot = (slot + 1) & (self.table.size - 1)
        start: Py_ssize_t = out.cells.size
        if start + size + row[0].skipped > out.cells.capacity:
            out.cells.reserve(start + size + row[0].skipped)
        out.cells.size += size + row[0].skipped
        copy = cast(pointer[Cell], out.cells.ints) + start
        for position in range(size):
            copy[position] = cells[position]
        for position in range(row[0].skipped):
            copy[size + position] = skipped[position]
        rows[out.rows.size] = row[0]
        rows[out.rows.size].start = start
        out.rows.size += 1
        table[slot] = out.rows.size
        return 0

    def _intersect(
        self, row: pointer[Row], ours: pointer[Cell], theirs: pointer[Cell], count: cython.int
    ) -> cython.void:
        """A merged row remembers the skipped items that all its transactions hold."""
        for position in range(count):
            self.marks[theirs[position].item].code = 1
        left: cython.int = 0
        for position in range(row[0].skipped):
            item: cython.int = ours[position].item
            ours[left].item = item
            left += self.marks[item].code
        row[0].skipped = left
        for position in range(count):
            self.marks[theirs[position].item].code = 0


def _scramble(number: ulonglong) -> ulonglong:
    """A well-mixed code for `number`, and never 0."""
    code: ulonglong = number + 1
    for _ in range(2):
        code *= SPREAD
        code ^= code >> 31
    return code


def _same_items(left: pointer[Cell], right: pointer[Cell], size: cython.int) -> bint:
    difference: cython.int = 0
    for position in range(size):
        difference |= left[position].item ^ right[position].item
    return difference == 0


def _sort(cells: pointer[Cell], size: cython.int) -> cython.void:
    """Shell sort by item, which on the usual short row is an insertion sort."""
    gap: cython.int = 1
    while gap < size // 16:
        gap = 3 * gap + 1
    while gap:
        for position in range(gap, size):
            cell: Cell = cells[position]
            hole: cython.int = position
            while hole >= gap and cells[hole - gap].item > cell.item:
                cells[hole] = cells[hole - gap]
                hole -= gap
            cells[hole] = cell
        gap //= 3
