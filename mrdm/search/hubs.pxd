cimport cython
from mrdm.runtime.buffers cimport Buffer, sort_words
from mrdm.search.network cimport Network
from mrdm.search.structs cimport p_Link

@cython.final
cdef class Sampler:
    cdef Network network
    cdef Buffer objects, marks, sorted, places
    cdef unsigned long long mark

    cdef int sample(self, p_Link run, int* answer, int variables) except -1 nogil
    cdef int _add_neighbours(self, p_Link run, int anchor, int scope) except -1 nogil
    cdef int _add(self, int value) except -1 nogil
    cdef unsigned long long* _by_kind(self, p_Link run) except NULL nogil
