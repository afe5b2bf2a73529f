cimport cython
from mrdm.runtime.buffers cimport Buffer, sort_words
from mrdm.runtime.sequences cimport Sequences
from mrdm.queries.flat cimport FlatQueries
from mrdm.matching.subqueries cimport Subqueries
from mrdm.matching.containment cimport QueryIndex, Probe
from mrdm.matching.matcher cimport Matcher
from mrdm.matching.pack cimport Pack
from mrdm.matching.instance cimport Instance

@cython.final
cdef class Diagram:
    cdef QueryIndex indexed
    cdef Pack peers
    cdef Subqueries parts
    cdef Sequences codes
    cdef Buffer owners, most_keys
    cdef readonly Buffer starts, lower
    cdef readonly bint uses_restrictions, lacks_restriction

@cython.final
cdef class CoverFinder:
    cdef readonly tuple matchers
    cdef Diagram diagram
    cdef FlatQueries flat
    cdef Matcher matcher
    cdef Probe probe
    cdef Subqueries parts
    cdef Buffer beaten, subsets, restrictions, lower, sizes

    cdef int _add_peers(self, int query) except -1 nogil
    cdef int _add_restrictions(self, int query, Py_ssize_t first) except -1 nogil
    cdef int _list_subsets(self) except -1 nogil
    cdef int _add_subset(self, unsigned long long variables) except -1 nogil
    cdef int _is_below(self, int restriction, Py_ssize_t first) except -1 nogil
