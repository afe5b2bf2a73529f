cimport cython
from mrdm.runtime.buffers cimport Buffer
from mrdm.queries.flat cimport FlatQueries
from mrdm.matching.subqueries cimport Subqueries
from mrdm.matching.containment cimport QueryIndex
from mrdm.matching.matcher cimport Matcher
from mrdm.matching.pack cimport Pack
from mrdm.matching.instance cimport Instance

@cython.final
cdef class CoreFinder:
    cdef readonly tuple matchers
    cdef QueryIndex indexed
    cdef FlatQueries flat
    cdef Matcher matcher
    cdef Subqueries parts
    cdef Buffer members, widening_starts, widenings, types, key_types, extras
    cdef int variable_types[64]

    cdef int _fold(self, int query) except -1 nogil
    cdef unsigned long long _movable(self, int query) noexcept nogil
    cdef int _freeze(self, int query, unsigned long long kept) except -1 nogil
    cdef int _add_widening(self, int* widening, int variables) except -1 nogil
    cdef int _count_of_type(self, int wanted, int variables) noexcept nogil
