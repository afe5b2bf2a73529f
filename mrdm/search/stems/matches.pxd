cimport cython
from mrdm.queries.alphabet cimport Alphabet
from mrdm.runtime.buffers cimport Buffer
from mrdm.runtime.sequences cimport Sequences
from mrdm.search.shared cimport Shared
from mrdm.search.stems.arrays cimport KnownMatches, Members, Traits

@cython.final
cdef class Matches:
    cdef Shared shared
    cdef Sequences codes, literals
    cdef Buffer placements
    cdef KnownMatches known
    cdef Members members
    cdef Traits traits
    cdef int literal[66]
    cdef int positions[66]

    cdef int of_edge(self, int edge_type, unsigned long long* masks, int count) except -1 nogil
    cdef int find(self, int* code, int length) except -1 nogil
    cdef int number(self, int* literal) except -1 nogil
    cdef int _assign(self, int* fact, unsigned long long* masks, int slot, int fresh) except -1 nogil
    cdef int _add_member(self, unsigned long long* masks, int fresh) except -1 nogil
