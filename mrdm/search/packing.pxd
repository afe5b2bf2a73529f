cimport cython
from mrdm.runtime.buffers cimport Buffer
from mrdm.search.cells cimport Cells
from mrdm.search.frames cimport Stem, Table
from mrdm.search.census cimport Census
from mrdm.search.structs cimport p_Cell

@cython.final
cdef class Packer:
    cdef Census census
    cdef Cells cells
    cdef Buffer rows, entries, open_cells, open_items, item_rows
    cdef unsigned long long ends
    cdef int used

    cdef int pack(self, Stem stem, Table table) except -1 nogil
    cdef int _choose_items(self, Stem stem) except -1 nogil
    cdef int _add_leaves(self, Stem stem, p_Cell cell) except -1 nogil
    cdef inline int _mark(self, int item, unsigned long long rows) except -1 nogil
    cdef int _pack_key(self, Stem stem, Table table, int key) except -1 nogil
    cdef int _close_block(self, Stem stem, Table table) except -1 nogil
