cimport cython
from mrdm.queries.alphabet cimport Alphabet
from mrdm.runtime.buffers cimport Buffer
from mrdm.queries.canonical cimport Canonizer
from mrdm.queries.linking cimport Linker

@cython.final
cdef class Subqueries:
    cdef Alphabet alphabet
    cdef Linker linker
    cdef Canonizer canonizer
    cdef Buffer masks, part
    cdef int* literals
    cdef int count
    cdef unsigned long long key, every

    cdef int load(self, int* literals, int count) except -1 nogil
    cdef int restrict(self, unsigned long long variables) except -1 nogil
    cdef int restrict_to_piece(self, unsigned long long piece) except -1 nogil
    cdef unsigned long long piece(self, int variable, unsigned long long within) noexcept nogil
    cdef unsigned long long linked(self, unsigned long long within) except 0 nogil
    cdef int canonize(self, unsigned long long variables) except -1 nogil
