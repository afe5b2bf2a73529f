cimport cython
from mrdm.matching.arrays cimport Demands, PackNodes
from mrdm.queries.alphabet cimport Alphabet
from mrdm.runtime.buffers cimport Buffer, sort_words
from mrdm.runtime.sequences cimport Sequences

@cython.final
cdef class Pack:
    cdef Alphabet alphabet
    cdef Sequences steps
    cdef PackNodes nodes
    cdef Demands demands, child_demands
    cdef double bindings
    cdef Buffer ranks, fans, children, waiting, tests
    cdef int names[64]
    cdef int bound, tip

    cdef int clear(self) except -1 nogil
    cdef int add(self, int* literals, int count, int query, unsigned long long signature=*, int keys=*) except -1 nogil
    cdef int seal(self) except -1 nogil
    cdef int hold(self, int* literals, int count) except -1 nogil
    cdef unsigned long long _priority(self, int* literal, int index) noexcept nogil
    cdef unsigned long long _fan(self, int* literal) noexcept nogil
    cdef int _descend(self, int* literal) except -1 nogil
    cdef int _enter(self, int* step, int length) except -1 nogil
