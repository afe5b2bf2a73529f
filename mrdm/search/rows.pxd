cimport cython
from mrdm.runtime.buffers cimport Buffer, contains
from mrdm.search.cells cimport Cells
from mrdm.search.census cimport Census
from mrdm.search.frames cimport Stem
from mrdm.search.hubs cimport Sampler
from mrdm.search.job cimport Job
from mrdm.search.reach cimport Reach
from mrdm.search.scanner cimport Scanner
from mrdm.search.structs cimport BATCH, p_Link, p_Occurrence, p_Step

@cython.final
cdef class RowBuilder:
    cdef Job job
    cdef Census census
    cdef Scanner scanner
    cdef Reach reach
    cdef Sampler sampler
    cdef int old, waiting
    cdef bint skips_twins
    cdef int sources[BATCH]
    cdef int* parent_rows
    cdef int* next_row

    cdef int build_root(self, Stem stem) except -1 nogil
    cdef int build_child(self, Stem parent, p_Step step, Stem stem) except -1 nogil
    cdef int _begin(self, Stem stem, int old, int variables) except -1 nogil
    cdef int _flush(self, Stem parent, Stem stem) except -1 nogil
    cdef int _open_batch(self, Stem stem) except -1 nogil
    cdef inline int _keep_row(self, Stem parent, int source, Stem stem) except -1 nogil
    cdef bint _place(self, p_Step step, int* placement, int* others, int* row) noexcept nogil
    cdef int _add_link(self, Stem parent, p_Step step, p_Occurrence occurrence, Stem stem) except -1 nogil
    cdef inline int _add_row(self, Stem parent, p_Step step, p_Occurrence occurrence, int* others, Stem stem) except -1 nogil
