cimport cython
from mrdm.queries.canonical cimport Canonizer
from mrdm.queries.linking cimport Linker
from mrdm.runtime.buffers cimport Buffer, contains, sort_words
from mrdm.runtime.sequences cimport Sequences
from mrdm.search.nodes cimport add_literals
from mrdm.search.shared cimport Shared
from mrdm.search.stems.arrays cimport p_Candidate, p_Member, p_StemMatch, p_Step
from mrdm.search.stems.delivery cimport Delivery
from mrdm.search.stems.matches cimport Matches
from mrdm.search.stems.stem cimport Stem

@cython.final
cdef class Planner:
    cdef Shared shared
    cdef Matches matches
    cdef Canonizer canonizer
    cdef Linker linker
    cdef Sequences siblings
    cdef Buffer query, companions, order
    cdef Delivery delivery

    cdef int close(self, Stem stem) except -1 nogil
    cdef int _find_unlinked(self, Stem stem, Buffer literals) except -1 nogil
    cdef int plan(self, Stem stem) except -1 nogil
    cdef bint _began_with_leaf(self, Stem stem) noexcept nogil
    cdef int _find_companions(self, Stem stem) except -1 nogil
    cdef bint _goes_with(self, Stem stem, p_StemMatch match, p_Member member, int candidate) noexcept nogil
    cdef bint _is_dominated(self, Stem stem, int number) noexcept nogil
    cdef int* _append(self, Stem stem, p_Candidate candidate, Buffer query) except NULL nogil
    cdef int _step_forward(self, Stem stem, p_Candidate candidate) except -1 nogil
    cdef int _step_sideways(self, Stem stem, p_Candidate candidate) except -1 nogil
    cdef int _step_backward(self, Stem stem, p_Candidate candidate) except -1 nogil
    cdef p_Step _add_step(self, Stem stem, p_Candidate candidate, unsigned long long bounded, int bound) except NULL nogil
