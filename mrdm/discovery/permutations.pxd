cimport cython
from mrdm.discovery.measures cimport Measure
from mrdm.runtime.buffers cimport Buffer
from mrdm.runtime.locks cimport lock, unlock
from mrdm.search.objective cimport Objective

cdef enum:
    WORDS = 16     # that hold a bit for each shuffle
    SHUFFLES = 999

@cython.final
cdef class Shuffles:
    cdef readonly Buffer bits
    cdef Buffer values
    cdef readonly int planes
    cdef int made, largest
    cdef double mean, deviation
    cdef unsigned long long state

    cdef int add_up(self, Buffer keys, unsigned long long* sums) noexcept nogil
    cdef void _add_plane(self, Buffer keys, int plane, int digits, unsigned long long* sums) noexcept nogil

cdef class Chance(Objective):
    cdef Shuffles shuffles
    cdef Measure measure
    cdef Buffer marks, least_sums, needs
    cdef readonly Buffer best
    cdef int mark, flag

    cdef int enters(self, Buffer keys, int length, int variables, Buffer scratch) except -1 nogil
    cdef int keeps(self, Buffer keys, int length, int variables, Buffer tally) except -1 nogil
    cdef inline double _score(self, int count, long long total) noexcept nogil
    cdef long long _need(self, int count, int mark) noexcept nogil
    cdef void _advance(self) noexcept nogil
