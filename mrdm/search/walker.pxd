cimport cython
from mrdm.queries.canonical cimport Canonizer
from mrdm.search.blocks cimport Projector
from mrdm.search.census cimport Census
from mrdm.search.frames cimport Depot, Fork, Stack, Stem, Table
from mrdm.search.job cimport Job
from mrdm.search.packing cimport Packer
from mrdm.search.pieces cimport Catalog
from mrdm.search.reporter cimport Reporter
from mrdm.search.rows cimport RowBuilder
from mrdm.search.steps cimport Planner
from mrdm.search.structs cimport p_Item, p_Step

@cython.final
cdef class Walker:
    cdef Job job
    cdef RowBuilder builder
    cdef Planner planner
    cdef Packer packer
    cdef Projector projector
    cdef Canonizer canonizer
    cdef readonly Reporter reporter
    cdef Depot depot
    cdef Stack stems, tables

    cdef int _step(self, Stem parent, int index, int depth) except -1 nogil
    cdef int _visit(self, Stem stem, p_Step step, int depth) except -1 nogil
    cdef int _explore(self, Stem stem, int claim, int depth) except -1 nogil
    cdef int _tabulate(self, Stem stem, Table table) except -1 nogil
    cdef int _specialise(self, Stem stem, Table table, int depth) except -1 nogil
    cdef int _add_item(self, Stem stem, Table parent, int index, Table table, int depth) except -1 nogil
    cdef int _close(self, Stem stem, Table parent, p_Item item, Table table) except -1 nogil
    cdef bint _wants(self, Stem stem, Table table, p_Item item) noexcept nogil
    cdef int _claim(self, int* literals, Py_ssize_t length, int variables) except -1 nogil
