cimport cython
from mrdm.queries.alphabet cimport Alphabet
from mrdm.runtime.buffers cimport Buffer, data_of
from mrdm.runtime.sequences cimport Sequences
from mrdm.queries.indexing cimport Indexer, compare_ints, scope_of, seen_from
from mrdm.queries.edges cimport Edges, Vertices, p_Edge

@cython.final
cdef class FactGraph:
    cdef Alphabet alphabet
    cdef Buffer keys, starts, scope_slots, wide_others, reverses
    cdef Edges edges
    cdef Vertices vertices
    cdef Sequences edge_types
    cdef int objects

    cdef int ranges(self, int anchor, int scope, int* bounds) noexcept nogil
    cdef int* others(self, p_Edge edge) noexcept nogil
    cdef bint in_run(self, p_Edge edge, int other) noexcept nogil
    cdef bint holds(self, int* fact) noexcept nogil
    cdef int _count_up_to(self, p_Edge edge, p_Edge end, int* others) noexcept nogil
    cdef bint _has_fact(self, int edge_type, int* fact, int length) noexcept nogil
    cdef int _summarise(self, unsigned long long* digests) except -1 nogil
    cdef void _find_twins(self, unsigned long long* digests) noexcept nogil
