cimport cython
from mrdm.runtime.buffers cimport Buffer
from synthesis.kernels.structures cimport Sums

@cython.final
cdef class Prefix:
    cdef Buffer codes
    cdef long long ordered_at
    cdef int add(self, int code) except -1 nogil

@cython.final
cdef class Selector:
    cdef public long long threshold
    cdef long long min_count
    cdef int min_size, max_size, required, top_bits
    cdef bint closed
    cdef Buffer codes, gains, items, sizes, units, counts
    cdef int descend(self, Prefix prefix, int item, Prefix out) except -1 nogil
    cdef int select(self, Prefix prefix, Sums* sums, int count) except -1 nogil
    cdef bint wants(self, int size, long long utility, long long count) noexcept nogil
    cdef int* report(self, int size, long long utility, long long count) except NULL nogil
    cdef int _raise_threshold(self, int size, Sums* sums, int count) except -1 nogil
    cdef int _offer(self, Prefix prefix, Sums* sums) except -1 nogil

cdef int _by_local(const void* left, const void* right) noexcept nogil
