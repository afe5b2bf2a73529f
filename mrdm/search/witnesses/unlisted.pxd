cimport cython
from mrdm.search.nodes cimport has_literal
from mrdm.search.shared cimport Shared
from mrdm.search.stems.arrays cimport p_Step
from mrdm.search.stems.matches cimport Matches
from mrdm.search.stems.stem cimport Stem
from mrdm.search.witnesses.domains cimport Domains
from mrdm.search.witnesses.lookups cimport all_objects
from mrdm.search.witnesses.sets cimport ObjectSet, meet
from mrdm.search.witnesses.sifting cimport Sifter
from mrdm.search.witnesses.solver cimport Solver

@cython.final
cdef class UnlistedBuilder:
    cdef Shared shared
    cdef Matches matches
    cdef Sifter sifter
    cdef Solver solver
    cdef Domains domains
    cdef int literal[66]
    cdef unsigned long long fitting[66]
    cdef int old

    cdef int build_child(self, Stem parent, p_Step step, Stem stem) except -1 nogil
    cdef int _drop_keys_without_answer(self, Stem stem) except -1 nogil
    cdef int _fit(self, int label, int first, int end) except -1 nogil
    cdef int _assign(self, Stem stem, int slot, int fresh, bint has_new) except -1 nogil
    cdef int _may_repeat(self, int last) except -1 nogil
