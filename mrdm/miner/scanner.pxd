cimport cython
from mrdm.kernel.buffers cimport Buffer
from mrdm.miner.cells cimport Cells
from mrdm.miner.job cimport Job
from mrdm.miner.network cimport Network
from mrdm.miner.structs cimport p_Link, p_Recent

@cython.final
cdef class Scanner:
    cdef Network network
    cdef Cells cells
    cdef Buffer recent
    cdef bint distinct, wants_new
    cdef int long_run, variable, visible
    cdef int* answer
    cdef unsigned long long own, known

    cdef int scan(self, int* answer, int variables, int variable, Buffer entries) except -1 nogil
    cdef int _scan_links(self, int first, int end, Buffer entries) except -1 nogil
    cdef int _scan_run(self, p_Link link, int index, Buffer entries) except -1 nogil
    cdef int _scan_crowd(self, p_Link link, int index, Buffer entries) except -1 nogil
    cdef inline unsigned long long _bound_to(self, int value) noexcept nogil
    cdef inline int _emit(self, p_Link link, unsigned long long mask, int payload, Buffer entries) except -1 nogil
    cdef int _cell(self, p_Link link, unsigned long long* masks) except -1 nogil
