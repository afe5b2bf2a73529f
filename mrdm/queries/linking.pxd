cimport cython
from mrdm.queries.alphabet cimport Alphabet
from mrdm.runtime.buffers cimport Buffer

@cython.final
cdef class Linker:
    cdef unsigned long long key
    cdef Buffer variables, mode_ends, inputs, waiting, order

    cdef int load(self, Alphabet alphabet, int* literals, int count) except -1 nogil
    cdef bint _is_linked(self, int literal, unsigned long long linked) noexcept nogil
    cdef unsigned long long step(self, unsigned long long linked) noexcept nogil
    cdef unsigned long long linked(self) noexcept nogil
    cdef bint is_connected(self) noexcept nogil
    cdef int sort(self) except -1 nogil
