cimport cython
from mrdm.runtime.buffers cimport Buffer
from synthesis.kernels.projection cimport Rows
from synthesis.kernels.structures cimport Sums

@cython.final
cdef class Tally:
    cdef Buffer _bins, touched
    cdef Sums* bins
    cdef bint closed
    cdef void add_rows(self, Rows rows, int first, int last) noexcept nogil
    cdef void add_sums(self, Sums* sums) noexcept nogil
    cdef int drain(self, int node, long long threshold, long long min_count, Buffer out) except -1 nogil
