cimport cython
from mrdm.search.stems.arrays cimport Entries, Routes
from mrdm.search.stems.matches cimport Matches
from mrdm.search.stems.stem cimport Stem

@cython.final
cdef class Delivery:
    cdef Matches matches
    cdef Routes routes
    cdef Entries routed

    cdef int deliver(self, Stem stem) except -1 nogil
    cdef int _route(self, Stem stem) except -1 nogil
