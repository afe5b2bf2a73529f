cimport cython
from mrdm.runtime.buffers cimport Buffer
from mrdm.runtime.sequences cimport Sequences
from mrdm.search.frames cimport Table

@cython.final
cdef class Piece:
    cdef readonly int variables
    cdef Buffer literals, code, rows

    cdef Piece copy(self)

@cython.final
cdef class Catalog:
    cdef list pieces
    cdef Buffer addresses, ends
    cdef Sequences codes
    cdef Table table

    cdef int _tabulate(self, int blocks) except -1
