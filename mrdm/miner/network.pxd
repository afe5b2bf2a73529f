cimport cython
from mrdm.kernel.alphabet cimport Alphabet
from mrdm.kernel.buffers cimport Buffer, sort_words
from mrdm.kernel.sequences cimport Sequences
from mrdm.miner.structs cimport Link, p_Link

@cython.final
cdef class Network:
    cdef Alphabet alphabet
    cdef Buffer keys, starts, spans, links, run_others, crowds, scope_slots
    cdef Sequences facts, bundles
    cdef int objects

    cdef int ranges(self, int anchor, int scope, int* bounds) noexcept nogil
    cdef int* others(self, p_Link link) noexcept nogil
    cdef bint in_run(self, p_Link link, int other) noexcept nogil
    cdef int _add_facts(self, Buffer table, int width) except -1 nogil
    cdef int _group(self, Sequences groups, Buffer members) except -1 nogil
    cdef int _link(self, Sequences groups, Buffer members, Buffer bundle) except -1 nogil
    cdef void _sort_by_label(self, unsigned long long* members, int count) noexcept nogil
    cdef int _bundle(self, int* objects, int count, unsigned long long* members, int facts, Buffer bundle) except -1 nogil
    cdef void _sort(self) noexcept nogil
    cdef int _summarise(self, Sequences outlines, Buffer outline, Buffer lasts) except -1 nogil
