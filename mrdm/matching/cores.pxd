cimport cython
from mrdm.runtime.buffers cimport Buffer
from mrdm.queries.shelf cimport Shelf
from mrdm.matching.cutter cimport Cutter
from mrdm.matching.library cimport Library
from mrdm.matching.matcher cimport Matcher
from mrdm.matching.pack cimport Pack
from mrdm.matching.target cimport Target

@cython.final
cdef class Folder:
    cdef readonly tuple matchers
    cdef Library library
    cdef Shelf shelf
    cdef Matcher matcher
    cdef Cutter cutter
    cdef Buffer members, lift_starts, lifts, types, key_types, extras
    cdef int kinds[64]

    cdef int _fold(self, int query) except -1 nogil
    cdef unsigned long long _movable(self, int query) noexcept nogil
    cdef int _freeze(self, int query, unsigned long long kept) except -1 nogil
    cdef int _add_lift(self, int* lift, int variables) except -1 nogil
    cdef int _namesakes(self, int kind, int variables) noexcept nogil
