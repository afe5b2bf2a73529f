cimport cython
from mrdm.queries.alphabet cimport Alphabet
from mrdm.runtime.buffers cimport Buffer, sort_words

@cython.final
cdef class Instance:
    cdef Alphabet alphabet
    cdef Buffer facts, starts, postings, twins, scoped
    cdef int objects

    cdef int _list_end(self, int first, int end) noexcept
    cdef int* fact(self, int place) noexcept nogil
    cdef int freeze(self, int* literals, int count, int variables) except -1 nogil
    cdef int index(self, int objects) except -1 nogil
    cdef void find_twins(self, int variables) noexcept nogil
    cdef bint _mirrors(self, int one, int two) noexcept nogil
