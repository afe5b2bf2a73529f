"""How many rows and keys of a stem have each literal, from one pass over its entries."""

import cython
from cython import Py_ssize_t, cast, ulonglong
from cython.cimports.mrdm.search.structs import p_Entry

if not cython.compiled:
    from mrdm.runtime.buffers import Buffer
    from mrdm.search.cells import Cells
    from mrdm.search.frames import Stem
    from mrdm.search.job import Job


class Census:
    """`seen_cells` and `seen_literals` list what the last stem has; `cells` holds their counts.

    `visit` goes up with each key of each stem, and `build` is its value when this stem began. So
    one stamp tells both whether something is new to the key and whether it is new to the stem.
    """

    visit: ulonglong
    build: ulonglong

    def __init__(self, job: Job) -> None:
        self.job = job
        self.cells = Cells(job)
        self.seen_cells = Buffer()
        self.seen_literals = Buffer()
        self.key_ends = Buffer(8)
        self.firsts = Buffer()

    def begin(self) -> cython.void:
        self.visit += 1
        self.build = self.visit
        for index in range(self.seen_cells.size):
            self.cells.cells[self.seen_cells.ints[index]].rows = 0
        self.seen_cells.size = self.seen_literals.size = 0

    def count(self, stem: Stem) -> cython.int:
        self._list_keys(stem)
        self.firsts.reserve(self.cells.cell_store.size + 1)
        cells, entries, firsts = (
            self.cells.cells,
            cast(p_Entry, stem.entries.ints),
            self.firsts.ints,
        )
        end: Py_ssize_t = 0
        for key in range(stem.keys.size):
            first, end = end, self.key_ends.words[key]
            visit = self.visit = self.visit + 1
            fresh: Py_ssize_t = 0
            for index in range(first, end):
                cell = cells + entries[index].cell
                firsts[fresh] = entries[index].cell
                fresh += cell.visit != visit
                cell.visit = visit
                cell.rows += 1
            for index in range(fresh):
                self._count_key(firsts[index])
        for index in range(self.seen_cells.size):
            cell = cells + self.seen_cells.ints[index]
            for member in range(cell.first, cell.end):
                candidate = self.cells.candidates + self.cells.members[member].literal
                candidate.rows += cell.rows
        return 0

    def _list_keys(self, stem: Stem) -> cython.int:
        rows: Py_ssize_t = stem.row_ends.size - 1
        most: Py_ssize_t = min(rows, self.job.network.keys.size)
        stem.keys.reserve(most)
        self.key_ends.reserve(most)
        keys, ends, width = stem.keys.ints, self.key_ends.words, 1 + stem.variables
        last: Py_ssize_t = -1
        key: cython.int = -1
        for row in range(rows):
            before, key = key, stem.rows.ints[row * width]
            last += key != before
            keys[last], ends[last] = key, stem.row_ends.words[row + 1]
        stem.keys.size = last + 1
        return 0

    def _count_key(self, number: cython.int) -> cython.int:
        cell = self.cells.cells + number
        if cell.build != self.build:
            cell.build = self.build
            self.seen_cells.push(number)
        for member in range(cell.first, cell.end):
            candidate = self.cells.candidates + self.cells.members[member].literal
            if candidate.visit < self.build:
                candidate.keys = candidate.rows = 0
                self.seen_literals.push(self.cells.members[member].literal)
            candidate.keys += candidate.visit != self.visit
            candidate.visit = self.visit
        return 0
