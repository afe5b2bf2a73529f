cimport cython
from mrdm.queries.alphabet cimport Alphabet
from mrdm.runtime.buffers cimport Buffer
from mrdm.queries.linking cimport Linker
from mrdm.runtime.sequences cimport Sequences

@cython.final
cdef class Collector:
    cdef Alphabet alphabet
    cdef Linker linker
    cdef Sequences literals
    cdef Buffer members, sizes, variables, digests, tallies, renamed, lasts

    cdef int add(self, int* code, int count, long long* tally) except -1 nogil
    cdef int add_on_key(self, int* code, int count, long long* tally) except -1 nogil
    cdef int _keep(self, int* literals, int count, int variables, long long* tally) except -1 nogil
