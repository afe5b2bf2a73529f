cimport cython
from mrdm.queries.alphabet cimport Alphabet
from mrdm.runtime.buffers cimport Buffer, sort_words
from mrdm.search.witnesses.domains cimport Domains, slots_of
from mrdm.search.witnesses.lookups cimport Lookup
from mrdm.search.witnesses.sets cimport ObjectSet, p_ObjectSet

@cython.final
cdef class Narrower:
    cdef Alphabet alphabet
    cdef Domains domains
    cdef Buffer objects, next_objects
    cdef int* links[64]
    cdef int nearer[64]
    cdef int reached

    cdef int narrow(self, Buffer literals, int variables, int most) except -1 nogil
    cdef void _link(self, Buffer literals, int variable) noexcept nogil
    cdef int _follow(self, int variable, int most) except -1 nogil
    cdef int _add(self, p_ObjectSet objects, int most) except -1 nogil
