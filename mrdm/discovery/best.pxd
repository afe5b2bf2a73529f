from mrdm.discovery.bitsets cimport set_bits
from mrdm.discovery.measures cimport Measure
from mrdm.discovery.sums cimport ColumnSums
from mrdm.runtime.buffers cimport Buffer
from mrdm.runtime.locks cimport lock, unlock
from mrdm.search.objective cimport Objective

cdef struct Leader:
    double score
    unsigned long long size, name

ctypedef Leader* p_Leader

cdef class Leaders(Buffer):
    cdef p_Leader data

cdef class Best(Objective):
    cdef list measures
    cdef ColumnSums weights, gains
    cdef Buffer addresses, numbers, bars
    cdef Leaders leaders
    cdef int goals, kept, exact, flag
    cdef bint must_lean
    cdef double penalty, least_lean

    cdef int enters(self, Buffer keys, int length, int variables, Buffer scratch) except -1 nogil
    cdef int keeps(self, Buffer keys, int length, int variables, Buffer tally) except -1 nogil
    cdef bint _leans(self, double count, double total) noexcept nogil
    cdef bint _rank(self, int goal, Leader new) noexcept nogil
