cimport cython
from mrdm.runtime.buffers cimport Buffer, sort_words
from mrdm.search.items.arrays cimport ItemCounts, p_Block, p_Item, p_RowSet
from mrdm.search.items.projection cimport Projection

cdef unsigned long long key_ends(p_Block block, unsigned long long rows) noexcept nogil

@cython.final
cdef class Projector:
    cdef int min_count, passed
    cdef ItemCounts counts
    cdef Buffer seen, order, common, marks, kept

    cdef int find_common(self, Projection parent, p_Item item) except -1 nogil
    cdef int select(self, Projection parent, int limit, bint keeps_done, int passed=*) except -1 nogil
    cdef int project(self, Projection parent, p_RowSet extent, Py_ssize_t blocks, bint by_count, Projection child) except -1 nogil
    cdef int index(self, Projection projection, int items, bint by_count) except -1 nogil
    cdef int _count(self, Projection projection) except -1 nogil
    cdef int _deliver(self, Projection projection) except -1 nogil
