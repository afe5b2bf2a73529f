cimport cython
from mrdm.runtime.buffers cimport Buffer
from mrdm.queries.graph cimport FactGraph

@cython.final
cdef class Reach:
    cdef FactGraph graph
    cdef Buffer objects, marks, leads
    cdef unsigned long long mark
    cdef int key, depth

    cdef int find(self, int key, int depth) except -1 nogil
    cdef bint has(self, int value) noexcept nogil
    cdef int _add(self, int value) except -1 nogil
    cdef int _follow(self, int anchor, int scope) except -1 nogil
    cdef unsigned long long _leads(self, int* edge_type, int length) noexcept nogil
