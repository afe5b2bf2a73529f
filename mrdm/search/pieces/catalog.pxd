cimport cython
from mrdm.runtime.buffers cimport Buffer
from mrdm.runtime.sequences cimport Sequences
from mrdm.search.items.arrays cimport RowSets
from mrdm.search.items.projection cimport Projection

@cython.final
cdef class Piece:
    cdef readonly int variables, size
    cdef readonly Buffer keys, code
    cdef Buffer literals, rows

    cdef Piece copy(self, Buffer keys, Buffer code)

@cython.final
cdef class Catalog:
    cdef list pieces
    cdef Buffer addresses, ends
    cdef Sequences codes
    cdef Projection projection
    cdef int size, most_variables

    cdef int _tabulate(self, int blocks) except -1

cdef int add_key_sets(Buffer keys, RowSets sets) except -1 nogil
