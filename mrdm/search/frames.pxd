cimport cython
from mrdm.runtime.buffers cimport Buffer
from mrdm.runtime.locks cimport lock, unlock

cdef class Fork:
    cdef int flag, taken, children
    cdef bint lent
    cdef void* stem

    cdef void offer(self, int children) noexcept nogil
    cdef int take(self, bint steals) noexcept nogil

@cython.final
cdef class Stem(Fork):
    cdef int variables, base, goal, users
    cdef int bounds[64]
    cdef Buffer literals, keys, rows, row_ends, entries, sketches
    cdef Buffer live_cells, codes, fates, steps, occurrences, placements
    cdef Buffer items, item_ends, item_leaves, block_rows, block_keys

    cdef int count_users(self, int change) noexcept nogil
    cdef void trade_answers(self, Stem other) noexcept nogil
    cdef int key_at(self, Py_ssize_t block, int bit) noexcept nogil

@cython.final
cdef class Table(Fork):
    cdef int variables
    cdef Buffer literals, added, blocks, entries, items, extents

@cython.final
cdef class Stack:
    cdef readonly list frames
    cdef object kind
    cdef Buffer addresses

    cdef void* fresh(self, int depth) except NULL nogil

@cython.final
cdef class Depot:
    cdef Stack spares
    cdef int count

    cdef int equip(self, Stem stem, Py_ssize_t size) except -1 nogil
    cdef int leave(self, Stem stem) except -1 nogil
