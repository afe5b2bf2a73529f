from mrdm.runtime.buffers cimport Buffer

cdef class Objective:
    cdef readonly int min_count, width
    cdef bint prunes

    cdef int enters(self, Buffer keys, int length, int variables, Buffer scratch) except -1 nogil
    cdef int keeps(self, Buffer keys, int length, int variables, Buffer tally) except -1 nogil

cdef class Counting(Objective):
    cdef Buffer classes, numbers

    cdef int keeps(self, Buffer keys, int length, int variables, Buffer tally) except -1 nogil
    cdef void add_key(self, int key, unsigned long long* tally) noexcept nogil
    cdef int add_up(self, int* keys, int count, Buffer tally) except -1 nogil
