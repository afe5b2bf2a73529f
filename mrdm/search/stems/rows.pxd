cimport cython
from mrdm.runtime.buffers cimport Buffer, contains
from mrdm.search.stems.matches cimport Matches
from mrdm.search.stems.counting cimport Counter
from mrdm.search.stems.stem cimport Stem
from mrdm.search.shared cimport Shared
from mrdm.search.stems.reach cimport Reach
from mrdm.search.stems.entries cimport EntryWriter
from mrdm.search.stems.arrays cimport BATCH, p_Occurrence, p_Step

@cython.final
cdef class RowBuilder:
    cdef Shared shared
    cdef Counter counter
    cdef EntryWriter writer
    cdef Reach reach
    cdef double allowance, per_key, most, visits
    cdef int old, waiting
    cdef bint skips_twins
    cdef int sources[BATCH]
    cdef int* parent_rows
    cdef int* next_row

    cdef int build_root(self, Stem stem) except -1 nogil
    cdef int build_child(self, Stem parent, p_Step step, Stem stem) except -1 nogil
    cdef int list_keys(self, Stem parent, p_Step step, Buffer keys) except -1 nogil
    cdef int _add_rows(self, Stem parent, p_Step step, Stem stem) except -1 nogil
    cdef bint _is_used_up(self, int payload, int* answer, int variables) noexcept nogil
    cdef int _begin(self, Stem stem, int old, int variables) except -1 nogil
    cdef int _flush(self, Stem parent, Stem stem) except -1 nogil
    cdef int _open_batch(self, Stem stem) except -1 nogil
    cdef inline int _keep_row(self, Stem parent, int source, Stem stem) except -1 nogil
    cdef bint _place(self, p_Step step, int* placement, int* others, int* row) noexcept nogil
    cdef int _add_edge(self, Stem parent, p_Step step, p_Occurrence occurrence, Stem stem) except -1 nogil
    cdef inline int _add_row(self, Stem parent, p_Step step, p_Occurrence occurrence, int* others, Stem stem) except -1 nogil
