cimport cython
from mrdm.queries.alphabet cimport Alphabet
from mrdm.runtime.buffers cimport Buffer, sort_words

@cython.final
cdef class Canonizer:
    cdef Alphabet alphabet
    cdef Buffer code, renamed, words, codes, paths
    cdef int* literals
    cdef int count, variables, best
    cdef int path[64]

    cdef int canonize(self, int* literals, int count, int variables) except -1 nogil
    cdef int _explore(self, unsigned long long* colours, int depth) except -1 nogil
    cdef bint _are_alike(self, unsigned long long variables) noexcept nogil
    cdef bint _can_swap(self, int one, int two) noexcept nogil
    cdef unsigned long long _refine(self, unsigned long long* colours) noexcept nogil
    cdef int _record(self, unsigned long long* colours, int depth) except -1 nogil
    cdef int _write(self, int* names, int* code) except -1 nogil
