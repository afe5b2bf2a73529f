cimport cython
from mrdm.runtime.buffers cimport Buffer
from mrdm.runtime.sequences cimport Sequences
from mrdm.queries.shelf cimport Shelf
from mrdm.matching.cutter cimport Cutter
from mrdm.matching.library cimport Library, Probe

@cython.final
cdef class Extender:
    cdef readonly tuple matchers
    cdef Shelf shelf
    cdef Probe probe
    cdef Cutter cutter
    cdef Sequences conclusions
    cdef Buffer starts, lower, pairs, closures, is_added

    cdef int _conclude(self, int general, int specific) except -1 nogil
    cdef int _closure(self, int query) except -1 nogil
