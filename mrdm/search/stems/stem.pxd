cimport cython
from mrdm.runtime.buffers cimport Buffer
from mrdm.search.nodes cimport Node, Stack
from mrdm.search.stems.arrays cimport Candidates, Entries, Members, Occurrences, StemMatches, Steps, p_Step

cdef class Counted(Node):
    cdef Buffer keys, spellings, key_sets
    cdef Candidates candidates

@cython.final
cdef class Stem(Counted):
    cdef bint is_listed
    cdef int base, unlinked
    cdef int bounds[64]
    cdef Buffer rows, row_ends, sketches
    cdef Entries entries
    cdef StemMatches matches
    cdef Members members
    cdef Steps steps
    cdef Occurrences occurrences
    cdef Buffer codes, placements
    cdef Buffer items, item_ends, item_leaves, block_rows, block_keys

    cdef int follow(self, Stem parent, p_Step step) except -1 nogil
    cdef void trade_answers(self, Stem other) noexcept nogil
    cdef int free_answers(self) except -1 nogil

@cython.final
cdef class RowPool:
    cdef Stack spares
    cdef int count

    cdef int equip(self, Stem stem, Py_ssize_t size) except -1 nogil
    cdef int leave(self, Stem stem) except -1 nogil
