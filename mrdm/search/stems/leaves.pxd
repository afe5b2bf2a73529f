cimport cython
from mrdm.runtime.buffers cimport Buffer
from mrdm.queries.graph cimport FactGraph

@cython.final
cdef class Leaves:
    cdef Buffer most, labels
    cdef bint never_link

    cdef int find(self, FactGraph graph) except -1
    cdef int _measure_runs(self, FactGraph graph) except -1
    cdef int _count_types(self, FactGraph graph, Buffer edge_types) except -1
