cimport cython
from mrdm.queries.alphabet cimport Alphabet
from mrdm.runtime.buffers cimport Buffer, contains, sort_words
from mrdm.queries.canonical cimport Canonizer
from mrdm.queries.linking cimport Linker
from mrdm.runtime.sequences cimport Sequences
from mrdm.search.cells cimport Cells
from mrdm.search.delivery cimport Courier
from mrdm.search.frames cimport Stem
from mrdm.search.job cimport Job
from mrdm.search.census cimport Census
from mrdm.search.structs cimport p_Candidate, p_Cell, p_Member, p_Step

@cython.final
cdef class Planner:
    cdef Job job
    cdef Census census
    cdef Cells cells
    cdef Canonizer canonizer
    cdef Linker linker
    cdef Sequences siblings
    cdef Buffer query, companions, order
    cdef Courier courier

    cdef int close(self, Stem stem) except -1 nogil
    cdef int _find_goal(self, Stem stem) except -1 nogil
    cdef int plan(self, Stem stem) except -1 nogil
    cdef bint _began_with_leaf(self, Stem stem) noexcept nogil
    cdef int _find_companions(self) except -1 nogil
    cdef bint _goes_with(self, p_Cell cell, p_Member member, int literal) noexcept nogil
    cdef bint _is_dominated(self, int literal) noexcept nogil
    cdef int* _append(self, Stem stem, int literal) except NULL nogil
    cdef int _step_forward(self, Stem stem, int literal) except -1 nogil
    cdef int _step_sideways(self, Stem stem, int literal) except -1 nogil
    cdef int _step_backward(self, Stem stem, int literal) except -1 nogil
    cdef p_Step _add_step(self, Stem stem, int literal, unsigned long long bounded, int bound) except NULL nogil
