cimport cython
from mrdm.queries.alphabet cimport Alphabet
from mrdm.queries.edges cimport Edges, p_Edge
from mrdm.runtime.buffers cimport Buffer, data_of
from mrdm.runtime.sequences cimport Sequences

cdef enum:
    AHEAD = 16  # how many facts early the place of an edge is fetched

@cython.final
cdef class Indexer:
    cdef Alphabet alphabet
    cdef Edges edges, spare
    cdef Sequences edge_types, positions
    cdef Buffer scope_slots, starts, wide_others, edge_type, singles
    cdef int objects
    cdef int last_positions[64]

    cdef inline int _file(self, int* fact, int own, int scope) except -1 nogil
    cdef int _merge_all(self) except -1 nogil
    cdef inline bint _are_parallel(self, p_Edge edge, int distance) noexcept nogil
    cdef inline int _type_of(self, p_Edge edges, int count) except -1 nogil
    cdef inline int _compare(self, p_Edge one, p_Edge two) noexcept nogil
    cdef inline bint _precedes(self, p_Edge one, p_Edge two, bint by_type) noexcept nogil
    cdef int _sort(self, p_Edge edges, int count, bint by_type) except -1 nogil

cdef int scope_of(int* objects, unsigned long long slots) noexcept nogil
cdef int seen_from(int anchor, int scope, int* objects, int arity, int* others, int* positions) noexcept nogil
cdef int compare_ints(int* first, int* second, int count) noexcept nogil
