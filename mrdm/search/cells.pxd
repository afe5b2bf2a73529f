cimport cython
from mrdm.queries.alphabet cimport Alphabet
from mrdm.runtime.buffers cimport Buffer
from mrdm.runtime.sequences cimport Sequences
from mrdm.search.job cimport Job
from mrdm.search.structs cimport p_Candidate, p_Cell, p_Member

@cython.final
cdef class Cells:
    cdef Job job
    cdef Sequences codes, literals
    cdef Buffer cell_store, member_store, candidate_store, placements
    cdef p_Cell cells
    cdef p_Member members
    cdef p_Candidate candidates
    cdef int literal[66]
    cdef int positions[66]

    cdef int of_link(self, int bundle, unsigned long long* masks, int count) except -1 nogil
    cdef int find(self, int* code, int length) except -1 nogil
    cdef int _assign(self, int* fact, unsigned long long* masks, int slot, int fresh) except -1 nogil
    cdef int _add_member(self, unsigned long long* masks, int fresh) except -1 nogil
