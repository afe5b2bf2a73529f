cimport cython
from mrdm.runtime.buffers cimport Buffer
from synthesis.kernels.projection cimport Rows
from synthesis.kernels.selection cimport Prefix, Selector
from synthesis.kernels.structures cimport Sums

@cython.final
cdef class Subsets:
    cdef Buffer places, table, bits
    cdef Prefix all
    cdef int add_up(self, Rows rows, Sums* sums, int items) except -1 nogil
    cdef int report(self, Prefix prefix, Sums* sums, int items, Selector selector) except -1 nogil
