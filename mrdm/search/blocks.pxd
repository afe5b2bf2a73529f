cimport cython
from mrdm.runtime.buffers cimport Buffer, sort_words
from mrdm.search.frames cimport Table
from mrdm.search.structs cimport p_Bits, p_Block, p_Item

cdef unsigned long long key_ends(p_Block block, unsigned long long rows) noexcept nogil

@cython.final
cdef class Projector:
    cdef int min_count
    cdef bint by_count
    cdef Buffer counts, seen, order, common, marks, kept

    cdef int find_common(self, Table table, p_Item item) except -1 nogil
    cdef int select(self, Table parent, int limit, bint for_closure) except -1 nogil
    cdef int project(self, Table parent, p_Bits extent, Py_ssize_t blocks, Table table) except -1 nogil
    cdef int index(self, Table table, int items, bint by_count) except -1 nogil
    cdef int _count(self, Table table) except -1 nogil
    cdef int _deliver(self, Table table) except -1 nogil
