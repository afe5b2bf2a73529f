cimport cython
from mrdm.kernel.buffers cimport Buffer
from mrdm.miner.cells cimport Cells
from mrdm.miner.frames cimport Stem
from mrdm.miner.job cimport Job

@cython.final
cdef class Heritage:
    cdef Job job
    cdef Cells cells
    cdef Buffer heirs, resolved
    cdef unsigned long long build
    cdef int room

    cdef int begin(self, Stem parent, Stem stem, unsigned long long build) except -1 nogil
    cdef int add_reverse(self, int bundle, int origin, int variable, Stem stem) except -1 nogil
    cdef int resolve(self, Stem parent, int local) except -1 nogil
