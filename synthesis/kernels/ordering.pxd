cimport cython

@cython.final
cdef class Sorter:
    cdef object owners
    cdef long long* scores
    cdef long long* starts
    cdef int* sizes
    cdef unsigned char* items
    cdef int width  # of an item, in bytes
    cdef long long best
    cdef int score_bits, size_bits, item_bits
    cdef readonly int index_bits
    cdef int _compare(self, long long left, long long right) noexcept nogil
    cdef void _sort(self, long long* index, Py_ssize_t count, long long* spare) noexcept nogil
