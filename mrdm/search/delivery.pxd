cimport cython
from mrdm.runtime.buffers cimport Buffer
from mrdm.search.cells cimport Cells
from mrdm.search.census cimport Census
from mrdm.search.frames cimport Stem

@cython.final
cdef class Courier:
    cdef Census census
    cdef Cells cells
    cdef Buffer routes, routed

    cdef int deliver(self, Stem stem) except -1 nogil
    cdef int _route(self, Stem stem) except -1 nogil
