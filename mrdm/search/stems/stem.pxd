cimport cython
from mrdm.runtime.buffers cimport Buffer
from mrdm.search.nodes cimport Node, Stack
from mrdm.search.stems.arrays cimport Candidates, Entries, Members, Occurrences, StemMatches, Steps

@cython.final
cdef class Stem(Node):
    cdef int base, goal
    cdef int bounds[64]
    cdef Buffer keys, rows, row_ends, sketches
    cdef Entries entries
    cdef StemMatches matches
    cdef Members members
    cdef Candidates candidates
    cdef Steps steps
    cdef Occurrences occurrences
    cdef Buffer codes, placements
    cdef Buffer items, item_ends, item_leaves, block_rows, block_keys

    cdef void trade_answers(self, Stem other) noexcept nogil

@cython.final
cdef class RowPool:
    cdef Stack spares
    cdef int count

    cdef int equip(self, Stem stem, Py_ssize_t size) except -1 nogil
    cdef int leave(self, Stem stem) except -1 nogil
