cimport cython
from mrdm.kernel.alphabet cimport Alphabet
from mrdm.kernel.buffers cimport Buffer
from mrdm.kernel.linking cimport Linker
from mrdm.kernel.sequences cimport Sequences

@cython.final
cdef class Collector:
    cdef Alphabet alphabet
    cdef Linker linker
    cdef Sequences literals
    cdef Buffer members, sizes, variables, digests, tallies, renamed

    cdef int add(self, int* code, int count, long long* tally) except -1 nogil
