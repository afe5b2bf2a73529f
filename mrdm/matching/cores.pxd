cimport cython
from mrdm.runtime.buffers cimport Buffer
from mrdm.queries.flat cimport FlatQueries
from mrdm.matching.subqueries cimport Subqueries
from mrdm.matching.containment cimport QueryIndex
from mrdm.matching.matcher cimport Matcher
from mrdm.matching.pack cimport Pack
from mrdm.matching.instance cimport Instance

@cython.final
cdef class Folder:
    cdef readonly tuple matchers
    cdef QueryIndex indexed
    cdef FlatQueries flat
    cdef Matcher matcher
    cdef Subqueries parts
    cdef Buffer members, lift_starts, lifts, types, key_types, extras
    cdef int kinds[64]

    cdef int _fold(self, int query) except -1 nogil
    cdef unsigned long long _movable(self, int query) noexcept nogil
    cdef int _freeze(self, int query, unsigned long long kept) except -1 nogil
    cdef int _add_lift(self, int* lift, int variables) except -1 nogil
    cdef int _namesakes(self, int kind, int variables) noexcept nogil
