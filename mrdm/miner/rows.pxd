cimport cython
from mrdm.kernel.buffers cimport Buffer
from mrdm.kernel.sequences cimport Sequences
from mrdm.miner.cells cimport Cells
from mrdm.miner.frames cimport Stem
from mrdm.miner.job cimport Job
from mrdm.miner.reach cimport Reach
from mrdm.miner.scanner cimport Scanner
from mrdm.miner.structs cimport p_Link, p_Occurrence, p_Step

@cython.final
cdef class RowBuilder:
    cdef Job job
    cdef Cells cells
    cdef Scanner scanner
    cdef Reach reach
    cdef Buffer seen_cells, seen_literals, heirs, resolved, signature
    cdef Sequences signatures
    cdef unsigned long long visit, build
    cdef int key, old
    cdef bint merges
    cdef int answer[64]

    cdef int build_root(self, Stem stem) except -1 nogil
    cdef int build_child(self, Stem parent, p_Step step, Stem stem) except -1 nogil
    cdef int _begin(self, Stem stem, int old, int variables) except -1 nogil
    cdef int _end(self) except -1 nogil
    cdef inline int _enter_key(self, int key) except -1 nogil
    cdef int _add_link(self, Stem parent, p_Step step, p_Occurrence occurrence, Stem stem) except -1 nogil
    cdef inline int _add_child_row(self, Stem parent, p_Step step, p_Occurrence occurrence, int* others, Stem stem) except -1 nogil
    cdef inline int _inherit(self, Stem parent, int row, Stem stem) except -1 nogil
    cdef int _resolve(self, Stem parent, int local, Stem stem) except -1 nogil
    cdef bint _takes_new_object(self, int payload, int variables) noexcept nogil
    cdef inline int _finish_row(self, Stem stem) except -1 nogil
    cdef int _is_repeat(self, Stem stem, Py_ssize_t first) except -1 nogil
    cdef int _count_key(self, int number) except -1 nogil
