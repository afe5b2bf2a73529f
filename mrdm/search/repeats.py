"""Rows of one key that have the same cells. With no variable left to add, one is enough."""

import cython
from cython import Py_ssize_t
from cython.cimports.mrdm.search.structs import p_Entry

if not cython.compiled:
    from mrdm.runtime.buffers import Buffer
    from mrdm.runtime.sequences import Sequences


class Repeats:
    key: cython.int

    def __init__(self) -> None:
        self.cells = Buffer()
        self.rows = Sequences()

    def has(self, key: cython.int, entries: p_Entry, count: Py_ssize_t) -> cython.int:
        """Whether the key has had such a row before this one."""
        if key != self.key:
            self.key = key
            self.rows.clear()
        self.cells.size = 0
        cells = self.cells.add(count)
        for index in range(count):
            cells[index] = entries[index].cell
        known = self.rows.size
        return self.rows.intern(cells, count) != known
