cimport cython
from mrdm.queries.alphabet cimport Alphabet
from mrdm.runtime.buffers cimport Buffer
from mrdm.queries.shelf cimport Shelf
from mrdm.matching.matcher cimport Matcher
from mrdm.matching.pack cimport Pack
from mrdm.matching.target cimport Target

@cython.final
cdef class Library:
    cdef readonly Alphabet alphabet
    cdef readonly object frequencies
    cdef Shelf shelf
    cdef Buffer signatures
    cdef bint distinct, connected

    cdef unsigned long long sign(self, int* literals, int count, int* seen) noexcept nogil

@cython.final
cdef class Probe:
    cdef readonly Matcher matcher
    cdef Library library
    cdef Pack pack
    cdef Target target
    cdef Buffer seen
    cdef unsigned long long signature
    cdef int frozen

    cdef int hold(self, int* literals, int count) except -1 nogil
    cdef int is_in(self, int query) except -1 nogil
