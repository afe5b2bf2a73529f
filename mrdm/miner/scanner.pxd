cimport cython
from mrdm.kernel.buffers cimport Buffer
from mrdm.kernel.sequences cimport Sequences
from mrdm.miner.cells cimport Cells
from mrdm.miner.frames cimport Stem
from mrdm.miner.heritage cimport Heritage
from mrdm.miner.job cimport Job
from mrdm.miner.network cimport Network
from mrdm.miner.structs cimport p_Entry, p_Link, p_Recent

@cython.final
cdef class Scanner:
    cdef Network network
    cdef Cells cells
    cdef Heritage heritage
    cdef Buffer recent, holders, signature
    cdef Sequences signatures
    cdef bint distinct, wants_new, merges
    cdef int old, variables, compared, row, key
    cdef int* answer

    cdef void begin(self, int old, int variables) noexcept nogil
    cdef int fill(self, Stem parent, int* sources, Stem stem) except -1 nogil
    cdef int describe(self, int* answer, int variables, Buffer entries) except -1 nogil
    cdef inline void _hold(self, int* answer) noexcept nogil
    cdef inline int _inherit(self, Stem parent, int source, Buffer entries) except -1 nogil
    cdef bint _takes_new_object(self, int payload) noexcept nogil
    cdef inline int _scan(self, int variable, Buffer entries) except -1 nogil
    cdef inline int _scan_pairs(self, int variable, p_Link link, p_Link end, Buffer entries) except -1 nogil
    cdef int _scan_any(self, int variable, Buffer entries) except -1 nogil
    cdef int _scan_run(self, int variable, p_Link link, Buffer entries) except -1 nogil
    cdef int _scan_crowd(self, int variable, p_Link link, Buffer entries) except -1 nogil
    cdef int _emit(self, int variable, p_Link link, unsigned long long* masks, Buffer entries) except -1 nogil
    cdef inline unsigned long long _bound_to(self, int value) noexcept nogil
    cdef int _cell(self, p_Link link, unsigned long long own, unsigned long long* masks) except -1 nogil
    cdef int _is_repeat(self, Buffer entries, Py_ssize_t first) except -1 nogil
