cimport cython
from mrdm.kernel.alphabet cimport Alphabet
from mrdm.kernel.buffers cimport Buffer, contains, sort_words
from mrdm.kernel.canonical cimport Canonizer
from mrdm.kernel.linking cimport Linker
from mrdm.kernel.sequences cimport Sequences
from mrdm.miner.cells cimport Cells
from mrdm.miner.delivery cimport Courier
from mrdm.miner.frames cimport Stem
from mrdm.miner.job cimport Job
from mrdm.miner.census cimport Census
from mrdm.miner.structs cimport p_Candidate, p_Cell, p_Member, p_Step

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
