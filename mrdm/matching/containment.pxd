cimport cython
from mrdm.queries.alphabet cimport Alphabet
from mrdm.runtime.buffers cimport Buffer
from mrdm.queries.flat cimport FlatQueries
from mrdm.matching.matcher cimport Matcher
from mrdm.matching.pack cimport Pack
from mrdm.matching.instance cimport Instance

@cython.final
cdef class QueryIndex:
    cdef readonly Alphabet alphabet
    cdef readonly object frequencies
    cdef FlatQueries flat
    cdef Buffer signatures
    cdef bint distinct, connected

    cdef unsigned long long sign(self, int* literals, int count, int* seen) noexcept nogil
    cdef int find_inside(self, int query, int longest, Matcher matcher) except -1 nogil

@cython.final
cdef class Probe:
    cdef readonly Matcher matcher
    cdef QueryIndex indexed
    cdef Pack pack
    cdef Instance instance
    cdef Buffer seen
    cdef unsigned long long signature
    cdef int frozen

    cdef int hold(self, int* literals, int count) except -1 nogil
    cdef int is_in(self, int query) except -1 nogil
