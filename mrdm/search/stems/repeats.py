"""Rows of one key that have the same matches. With no variable left to add, one is enough.

parent(ann, bob). parent(ann, jim). male(bob). male(jim).    The row of jim repeats bob's.
"""

import cython
from cython import Py_ssize_t
from cython.cimports.mrdm.search.stems.arrays import p_Entry

if not cython.compiled:
    from mrdm.runtime.buffers import Buffer
    from mrdm.runtime.sequences import Sequences


class Repeats:
    key: cython.int

    def __init__(self) -> None:
        self.matches = Buffer()
        self.rows = Sequences()

    def has(self, key: cython.int, entries: p_Entry, count: Py_ssize_t) -> cython.int:
        """Whether the key has had such a row before this one."""
        if key != self.key:
            self.key = key
            self.rows.clear()
        self.matches.size = 0
        matches = self.matches.add(count)
        for index in range(count):
            matches[index] = entries[index].match
        known = self.rows.size
        return self.rows.intern(matches, count) != known
