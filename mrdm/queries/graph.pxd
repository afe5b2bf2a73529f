cimport cython
from mrdm.queries.alphabet cimport Alphabet
from mrdm.runtime.buffers cimport Buffer
from mrdm.runtime.sequences cimport Sequences
from mrdm.queries.groups cimport FactGroups
from mrdm.queries.edges cimport Edges, Vertices, p_Edge

@cython.final
cdef class FactGraph:
    cdef Alphabet alphabet
    cdef Buffer keys, starts, run_others, wide_others, reverses
    cdef Edges edges
    cdef Vertices vertices
    cdef FactGroups groups
    cdef Sequences edge_types
    cdef int objects

    cdef int ranges(self, int anchor, int scope, int* bounds) noexcept nogil
    cdef int* others(self, p_Edge edge) noexcept nogil
    cdef bint in_run(self, p_Edge edge, int other) noexcept nogil
    cdef int _make_room(self) except -1 nogil
    cdef int _add_edges(self, int number, Buffer edge_type) except -1 nogil
    cdef int _type_of(self, int group, int* objects, int count, Buffer edge_type) except -1 nogil
    cdef void _sort(self) noexcept nogil
    cdef int _summarise(self, Sequences outlines, Buffer outline, Buffer lasts) except -1 nogil
