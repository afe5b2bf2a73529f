cimport cython
from mrdm.kernel.buffers cimport Buffer
from mrdm.kernel.shelf cimport Shelf
from mrdm.views.kernels.cutter cimport Cutter
from mrdm.views.kernels.library cimport Library
from mrdm.views.kernels.matcher cimport Matcher
from mrdm.views.kernels.pack cimport Pack
from mrdm.views.kernels.target cimport Target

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
