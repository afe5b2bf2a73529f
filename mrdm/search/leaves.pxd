cimport cython
from mrdm.runtime.buffers cimport Buffer
from mrdm.search.network cimport Network

@cython.final
cdef class Leaves:
    cdef Buffer most, labels
    cdef bint never_link

    cdef int find(self, Network network) except -1
    cdef int _measure_runs(self, Network network) except -1
    cdef int _count_bundles(self, Network network, Buffer bundles) except -1
