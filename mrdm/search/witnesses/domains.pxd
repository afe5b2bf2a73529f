cimport cython
from mrdm.queries.alphabet cimport Alphabet
from mrdm.runtime.buffers cimport Buffer, sort_words
from mrdm.runtime.sequences cimport Sequences
from mrdm.search.witnesses.lookups cimport KnownLookups, all_objects
from mrdm.search.witnesses.sets cimport ObjectSet, Words, bits_at, p_ObjectSet

@cython.final
cdef class Domains:
    cdef Alphabet alphabet
    cdef KnownLookups lookups
    cdef Words words
    cdef Sequences codes
    cdef Buffer ends, counts, projections
    cdef ObjectSet sets[64]
    cdef int sizes[64]

    cdef int find(self, Buffer literals, int first, int variables) except -1 nogil
    cdef int _project(self, Buffer literals, int variable) except -1 nogil
    cdef int _intersect(self) except -1 nogil

cdef unsigned long long slots_of(int* literal, int arity, unsigned long long variables) noexcept nogil
