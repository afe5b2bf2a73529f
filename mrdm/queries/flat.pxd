cimport cython
from mrdm.runtime.buffers cimport Buffer

@cython.final
cdef class FlatQueries:
    cdef readonly int size
    cdef int stride, tally_width
    cdef Buffer literals, starts, variables, tallies

    cdef int* at(self, int index) noexcept nogil
    cdef int count(self, int index) noexcept nogil
    cdef long long* tally(self, int index) noexcept nogil
