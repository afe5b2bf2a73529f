cimport cython
from mrdm.queries.alphabet cimport Alphabet
from mrdm.runtime.buffers cimport Buffer
from mrdm.runtime.sequences cimport Sequences
from mrdm.search.groups cimport Groups
from mrdm.search.structs cimport Link, p_Link

@cython.final
cdef class Network:
    cdef Alphabet alphabet
    cdef Buffer keys, starts, spans, links, run_others, crowds, reverses
    cdef Groups groups
    cdef Sequences bundles
    cdef int objects

    cdef int ranges(self, int anchor, int scope, int* bounds) noexcept nogil
    cdef int* others(self, p_Link link) noexcept nogil
    cdef bint in_run(self, p_Link link, int other) noexcept nogil
    cdef int _make_room(self) except -1 nogil
    cdef int _link(self, int number, Buffer bundle) except -1 nogil
    cdef int _bundle(self, int group, int* objects, int count, Buffer bundle) except -1 nogil
    cdef void _sort(self) noexcept nogil
    cdef int _summarise(self, Sequences outlines, Buffer outline, Buffer lasts) except -1 nogil
