cimport cython
from mrdm.matching.containment cimport Probe, QueryIndex
from mrdm.matching.instance cimport Instance
from mrdm.matching.matcher cimport Matcher
from mrdm.matching.pack cimport Pack
from mrdm.matching.subqueries cimport Subqueries
from mrdm.queries.flat cimport FlatQueries
from mrdm.runtime.buffers cimport Buffer

@cython.final
cdef class Extender:
    cdef readonly tuple matchers
    cdef FlatQueries flat
    cdef Probe probe
    cdef Subqueries parts
    cdef Buffer pairs, conclusions, is_added

    cdef int _conclude(self, int general, int specific) except -1 nogil

@cython.final
cdef class Conclusions:
    cdef readonly int size
    cdef readonly dict packs
    cdef readonly Buffer numbers
    cdef QueryIndex indexed
    cdef Buffer seen

@cython.final
cdef class ConclusionCounter:
    cdef readonly tuple matchers
    cdef QueryIndex indexed
    cdef Matcher matcher
    cdef Buffer queries, counts
