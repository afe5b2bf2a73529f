cimport cython
from mrdm.matching.arrays cimport Visits
from mrdm.runtime.buffers cimport Buffer
from mrdm.matching.pack cimport Pack
from mrdm.matching.arrays cimport Span
from mrdm.matching.instance cimport Instance

@cython.final
cdef class Matcher:
    cdef public bint stopped
    cdef Pack pack
    cdef Instance instance
    cdef Visits visits
    cdef Buffer uses, found, chosen, live
    cdef bint injective, counting, is_choosy
    cdef int binding[64]
    cdef int first_fact, end_fact, longest
    cdef unsigned long long signature
    cdef long long runs, least_keys, most_keys

    cdef int run(self) except -1 nogil
    cdef int want(self, int node) except -1 nogil
    cdef long long answers(self, int node) noexcept nogil
    cdef int _open(self, int number) except -1 nogil
    cdef int _visit(self, int number, int depth) except -1 nogil
    cdef int _try(self, int number, int place, int end, unsigned long long limit, int depth) except -1 nogil
    cdef void _shorten(self, int* literal, int bound, Span* span) noexcept nogil
    cdef bint _may_bind(self, int value) noexcept nogil
