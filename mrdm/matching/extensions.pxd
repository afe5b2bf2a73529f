cimport cython
from mrdm.runtime.buffers cimport Buffer
from mrdm.runtime.sequences cimport Sequences
from mrdm.queries.flat cimport FlatQueries
from mrdm.matching.subqueries cimport Subqueries
from mrdm.matching.containment cimport QueryIndex, Probe

@cython.final
cdef class Extender:
    cdef readonly tuple matchers
    cdef FlatQueries flat
    cdef Probe probe
    cdef Subqueries parts
    cdef Sequences conclusions
    cdef Buffer starts, lower, pairs, closures, is_added

    cdef int _conclude(self, int general, int specific) except -1 nogil
    cdef int _closure(self, int query) except -1 nogil
