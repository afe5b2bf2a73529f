"""The three steps of the search: tally a projection, fork it, and project one branch.

After EFIM (Zida, Fournier-Viger, Lin, Wu and Tseng, 2015). Items are numbered by falling
transaction-weighted utility, and a prefix grows by earlier items only. Its projection holds, for
each transaction that has the prefix, the cells that may still join it. Rows with the same items
are merged. Bounds add positive utilities only, so any cell may be negative.
"""

from typing import Any

import cython
from cython.cimports.synthesis.kernels.memory import Buffer, ints, longs, prefetch
from cython.cimports.synthesis.kernels.structures import Branch, Cell, Mark, Occurrence, Row, Sums

GOLDEN = cython.declare(cython.ulonglong, 0x9E3779B97F4A7C15)
LONGEST_BLOCK = cython.declare(cython.int, 32)


class Rows:
    """One projection, or several one after another."""

    def __init__(self) -> None:
        self.cells = Buffer()
        self.rows = Buffer()

    def count(self) -> cython.int:
        return cython.cast(cython.int, self.rows.size // cython.sizeof(Row))


class Fork:
    """The branches of one prefix. It points into that prefix's cells, and is only read."""

    cells: cython.pointer[Cell]
    keys_are_exact: cython.bint

    def __init__(self) -> None:
        self.branches = Buffer()
        self.occurrences = Buffer()

    def count(self) -> cython.int:
        return cython.cast(cython.int, self.branches.size // cython.sizeof(Branch))

    def branch(self, index: cython.int) -> cython.pointer[Branch]:
        return cython.cast(cython.pointer[Branch], self.branches.data) + index

    def add_occurrence(self, branch: cython.pointer[Branch]) -> cython.pointer[Row]:
        """A chain grows by blocks, so that walking it reads memory mostly in order."""
        place: cython.Py_ssize_t = branch[0].first - 1
        if not branch[0].vacant:
            branch[0].vacant = min(branch[0].count + 4, LONGEST_BLOCK)
            self.occurrences.extend(branch[0].vacant * cython.sizeof(Occurrence))
            place = self.occurrences.size // cython.sizeof(Occurrence) - 1
        added = cython.cast(cython.pointer[Occurrence], self.occurrences.data) + place
        added[0].next = branch[0].first
        branch[0].first = place
        branch[0].count += 1
        branch[0].vacant -= 1
        return cython.address(added[0].row)


class Tally:
    """The sums for each item that could join one prefix."""

    count: cython.int

    def __init__(self, items: cython.int) -> None:
        self._bins = Buffer()
        self._touched = Buffer()
        self.bins = cython.cast(
            cython.pointer[Sums], self._bins.zeroed(items * cython.sizeof(Sums))
        )
        self.touched = cython.cast(cython.p_int, self._touched.zeroed(4 * (items + 1)))

    def add_rows(self, rows: Rows, first: cython.int, last: cython.int) -> None:
        bins, touched = self.bins, self.touched
        count: cython.int = self.count
        for index in range(first, last):
            row = cython.cast(cython.pointer[Row], rows.rows.data) + index
            cells = cython.cast(cython.pointer[Cell], rows.cells.data) + row[0].start
            prefix: cython.longlong = row[0].prefix
            whole: cython.longlong = max(prefix + row[0].rest, 0)
            earlier: cython.longlong = 0
            for position in range(row[0].size):
                utility: cython.longlong = cells[position].utility
                sums = bins + cells[position].item
                touched[count] = cells[position].item
                count += sums[0].cells == 0
                sums[0].utility += prefix + utility
                sums[0].local += whole
                sums[0].subtree += max(prefix + utility + earlier, 0) if position else 0
                sums[0].cells += position + 1
                earlier += max(utility, 0)
        self.count = count

    def add_sums(self, sums: cython.pointer[Sums]) -> None:
        total = self.bins + sums[0].item
        self.touched[self.count] = sums[0].item
        self.count += total[0].cells == 0
        total[0].utility += sums[0].utility
        total[0].local += sums[0].local
        total[0].subtree += sums[0].subtree
        total[0].cells += sums[0].cells

    def drain(self, node: cython.int, threshold: cython.longlong, out: Buffer) -> cython.int:
        """Move to `out` the items whose local bound reaches `threshold`, and return how many."""
        kept = cython.cast(cython.pointer[Sums], out.room(self.count * cython.sizeof(Sums)))
        count: cython.int = 0
        for index in range(self.count):
            sums = self.bins + self.touched[index]
            kept[count] = sums[0]
            kept[count].node = node
            kept[count].item = self.touched[index]
            count += sums[0].local >= threshold
            sums[0].utility = sums[0].local = sums[0].subtree = sums[0].cells = 0
        out.size += count * cython.sizeof(Sums)
        self.count = 0
        return count


class Projector:
    """One thread's working space for making projections."""

    def __init__(self, items: cython.int) -> None:
        self._marks = Buffer()
        self._table = Buffer()
        self.marks = cython.cast(
            cython.pointer[Mark], self._marks.zeroed(items * cython.sizeof(Mark))
        )

    def load(self, transactions: Any, ranks: Any, factor: cython.longlong) -> Rows:
        """The projection of the empty prefix: items renumbered by `ranks`, where -1 drops one."""
        starts, items = longs(transactions.starts), ints(transactions.items)
        utilities, rank = longs(transactions.utilities), ints(ranks)
        count: cython.int = len(transactions)
        out: Rows = Rows()
        scratch: Buffer = Buffer()
        row = cython.declare(Row)
        with cython.nogil:
            self._begin(count)
            for index in range(count):
                room = scratch.room((starts[index + 1] - starts[index]) * cython.sizeof(Cell))
                cells = cython.cast(cython.pointer[Cell], room)
                row.key = row.prefix = row.rest = row.start = row.size = 0
                for at in range(starts[index], starts[index + 1]):
                    if rank[items[at]] >= 0:
                        cells[row.size].item = rank[items[at]]
                        cells[row.size].utility = utilities[at] * factor
                        row.rest += max(utilities[at] * factor, 0)
                        row.key += _scramble(rank[items[at]])
                        row.size += 1
                if row.size:
                    _sort(cells, row.size)
                    self._merge(cython.address(row), cells, False, out)
        return out

    def fork(
        self,
        rows: Rows,
        first: cython.int,
        last: cython.int,
        kept: cython.pointer[Sums],
        count: cython.int,
        threshold: cython.longlong,
        out: Fork,
    ) -> cython.int:
        """Drop all but the `kept` items, and branch where a subtree bound reaches `threshold`."""
        out.cells = cython.cast(cython.pointer[Cell], rows.cells.data)
        out.keys_are_exact = count <= 64  # each item has a bit of its own
        out.branches.size = out.occurrences.size = 0
        branch = cython.cast(
            cython.pointer[Branch], out.branches.room(count * cython.sizeof(Branch))
        )
        one: cython.ulonglong = 1
        for index in range(count):
            mark = self.marks + kept[index].item
            mark[0].code = one << index if out.keys_are_exact else _scramble(index)
            mark[0].branch = cython.NULL
            if kept[index].subtree >= threshold:
                branch[0].item = kept[index].item
                branch[0].bound = branch[0].count = branch[0].vacant = 0
                branch[0].first = -1
                mark[0].branch = branch
                branch += 1
                out.branches.size += cython.sizeof(Branch)
        if out.branches.size:
            for index in range(first, last):
                row = cython.cast(cython.pointer[Row], rows.rows.data) + index
                self._deliver(row, out)
        for index in range(count):
            self.marks[kept[index].item].code = 0
        return 0

    def _deliver(self, row: cython.pointer[Row], out: Fork) -> cython.int:
        """Close up the dropped cells of `row`, and hand each branch its occurrence in it."""
        cells = out.cells + row[0].start
        marks = self.marks
        key: cython.ulonglong = 0
        rest: cython.longlong = 0
        size: cython.int = 0
        for position in range(row[0].size):
            cell: Cell = cells[position]
            mark: Mark = marks[cell.item]
            if not mark.code:
                continue
            if mark.branch and size:
                found = out.add_occurrence(mark.branch)
                found[0].key = key
                found[0].prefix = row[0].prefix + cell.utility
                found[0].rest = rest
                found[0].start = row[0].start
                found[0].size = size
                mark.branch.bound += max(found[0].prefix + rest, 0)
            cells[size] = cell
            size += 1
            key += mark.code
            rest += max(cell.utility, 0)
        row[0].size = size
        return 0

    def project(self, fork: Fork, branch: cython.pointer[Branch], out: Rows) -> cython.int:
        """Append the projection of one branch to `out`."""
        occurrences = cython.cast(cython.pointer[Occurrence], fork.occurrences.data)
        self._begin(branch[0].count)
        index: cython.Py_ssize_t = branch[0].first
        ahead: cython.Py_ssize_t = index
        for _ in range(8 if branch[0].count > LONGEST_BLOCK else 0):
            ahead = occurrences[ahead].next
        while index >= 0:
            if ahead >= 0:
                prefetch(fork.cells + occurrences[ahead].row.start)
                ahead = occurrences[ahead].next
            row = cython.address(occurrences[index].row)
            index = occurrences[index].next
            self._merge(row, fork.cells + row[0].start, fork.keys_are_exact, out)
        return 0

    def _begin(self, rows: cython.int) -> cython.int:
        """Empty the hash table that finds equal rows, and leave it at most a quarter full."""
        slots: cython.Py_ssize_t = 16
        self.shift: cython.int = 60
        while slots // 4 < rows:
            slots *= 2
            self.shift -= 1
        self.table = cython.cast(cython.p_int, self._table.zeroed(4 * slots))
        return 0

    def _merge(
        self, row: cython.pointer[Row], cells: cython.pointer[Cell], exact: cython.bint, out: Rows
    ) -> cython.int:
        """Add `row` to the row of `out` that has the same items, or else append it."""
        size: cython.int = row[0].size
        slot: cython.size_t = (row[0].key * GOLDEN) >> self.shift
        while self.table[slot]:
            twin = cython.cast(cython.pointer[Row], out.rows.data) + (self.table[slot] - 1)
            theirs = cython.cast(cython.pointer[Cell], out.cells.data) + twin[0].start
            if twin[0].key == row[0].key and (
                exact or (twin[0].size == size and _same_items(theirs, cells, size))
            ):
                twin[0].prefix += row[0].prefix
                twin[0].rest += row[0].rest
                for position in range(size):
                    theirs[position].utility += cells[position].utility
                return 0
            slot = (slot + 1) & (self._table.size // 4 - 1)
        added = cython.cast(cython.pointer[Row], out.rows.extend(cython.sizeof(Row)))
        added[0] = row[0]
        added[0].start = out.cells.size // cython.sizeof(Cell)
        copy = cython.cast(cython.pointer[Cell], out.cells.extend(size * cython.sizeof(Cell)))
        for position in range(size):
            copy[position] = cells[position]
        self.table[slot] = out.count()
        return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _scramble(number: cython.ulonglong) -> cython.ulonglong:
    """A well-mixed code for `number`, and never 0."""
    code: cython.ulonglong = number + 1
    for _ in range(2):
        code *= GOLDEN
        code ^= code >> 31
    return code


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _same_items(
    left: cython.pointer[Cell], right: cython.pointer[Cell], size: cython.int
) -> cython.bint:
    difference: cython.int = 0
    for position in range(size):
        difference |= left[position].item ^ right[position].item
    return difference == 0


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _sort(cells: cython.pointer[Cell], size: cython.int) -> cython.void:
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
