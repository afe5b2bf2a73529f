cimport cython
from mrdm.runtime.buffers cimport Buffer

@cython.final
cdef class Sequences:
    cdef readonly Buffer pool
    cdef readonly int size
    cdef Buffer starts, slots

    cdef int clear(self) except -1 nogil
    cdef int expect(self, Py_ssize_t count) except -1 nogil
    cdef void prefetch(self, unsigned long long code) noexcept nogil
    cdef int* at(self, int number) noexcept nogil
    cdef int length(self, int number) noexcept nogil
    cdef int find(self, int* items, int length) noexcept nogil
    cdef int intern(self, int* items, int length) except -1 nogil
    cdef int intern_hashed(self, int* items, int length, unsigned long long code) except -1 nogil
    cdef Py_ssize_t _slot(self, int* items, int length, unsigned long long code) noexcept nogil
    cdef int _grow(self) except -1 nogil

cdef unsigned long long hash_ints(int* items, int length) noexcept nogil
