cimport cython
from mrdm.kernel.buffers cimport Buffer
from mrdm.miner.cells cimport Cells
from mrdm.miner.census cimport Census
from mrdm.miner.frames cimport Stem

@cython.final
cdef class Courier:
    cdef Census census
    cdef Cells cells
    cdef Buffer routes, routed

    cdef int deliver(self, Stem stem) except -1 nogil
    cdef int _route(self, Stem stem) except -1 nogil
