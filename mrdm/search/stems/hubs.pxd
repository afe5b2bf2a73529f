cimport cython
from mrdm.runtime.buffers cimport Buffer, sort_words
from mrdm.queries.graph cimport FactGraph
from mrdm.queries.edges cimport p_Edge

@cython.final
cdef class HubSampler:
    cdef FactGraph graph
    cdef Buffer objects, marks, sorted, places
    cdef unsigned long long mark

    cdef int sample(self, p_Edge run, int* answer, int variables) except -1 nogil
    cdef int _add_neighbours(self, p_Edge run, int anchor, int scope) except -1 nogil
    cdef int _add(self, int value) except -1 nogil
    cdef unsigned long long* _by_kind(self, p_Edge run) except NULL nogil
