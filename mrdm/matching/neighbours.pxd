cimport cython
from mrdm.runtime.buffers cimport Buffer, sort_words
from mrdm.runtime.sequences cimport Sequences
from mrdm.queries.shelf cimport Shelf
from mrdm.matching.cutter cimport Cutter
from mrdm.matching.library cimport Library, Probe
from mrdm.matching.matcher cimport Matcher
from mrdm.matching.pack cimport Pack
from mrdm.matching.target cimport Target

@cython.final
cdef class Diagram:
    cdef Library library
    cdef Pack peers
    cdef Cutter cutter
    cdef Sequences codes
    cdef Buffer owners
    cdef readonly Buffer starts, lower
    cdef readonly bint uses_cuts, lacks_cut

@cython.final
cdef class CoverFinder:
    cdef readonly tuple matchers
    cdef Diagram diagram
    cdef Shelf shelf
    cdef Matcher matcher
    cdef Probe probe
    cdef Cutter cutter
    cdef Buffer beaten, subsets, cuts, lower, sizes

    cdef int _add_peers(self, int query) except -1 nogil
    cdef int _add_cuts(self, int query, Py_ssize_t first) except -1 nogil
    cdef int _list_subsets(self) except -1 nogil
    cdef int _add_subset(self, unsigned long long variables) except -1 nogil
    cdef int _is_below(self, int cut, Py_ssize_t first) except -1 nogil
