from mrdm.discovery.bitsets cimport set_bits
from mrdm.runtime.buffers cimport Buffer
from mrdm.runtime.locks cimport lock, unlock
from mrdm.search.objective cimport Objective

cdef class Candidates(Objective):
    cdef Buffer positives, negatives, numbers
    cdef double weight
    cdef bint exact
    cdef public bint is_late

    cdef int _count(self, Buffer keys, Buffer flags) noexcept nogil
    cdef unsigned long long _name(self, Buffer keys) noexcept nogil
    cdef int _describe(self, Buffer keys, int length, int variables, Buffer tally) except -1 nogil

cdef class Cheapest(Candidates):
    cdef readonly Buffer prices
    cdef Buffer gains
    cdef int flag

    cdef int enters(self, Buffer keys, int length, int variables, Buffer scratch) except -1 nogil
    cdef int keeps(self, Buffer keys, int length, int variables, Buffer tally) except -1 nogil
    cdef bint _improves(self, Buffer keys, double price, double gain) noexcept nogil
    cdef void _record(self, Buffer keys, double price, double gain) noexcept nogil

cdef class Undominated(Candidates):
    cdef Buffer covering, affordable, seen
    cdef long long bound
    cdef int wanted

    cdef int enters(self, Buffer keys, int length, int variables, Buffer scratch) except -1 nogil
    cdef int keeps(self, Buffer keys, int length, int variables, Buffer tally) except -1 nogil
    cdef bint _may_pay(self, Buffer keys, int size, int negatives) noexcept nogil
