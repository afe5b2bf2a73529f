cimport cython
from mrdm.runtime.buffers cimport Buffer
from mrdm.search.cells cimport Cells
from mrdm.search.frames cimport Stem
from mrdm.search.job cimport Job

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
