cimport cython
from mrdm.runtime.buffers cimport Buffer
from mrdm.search.items.projection cimport Projection
from mrdm.search.stems.arrays cimport Entries, p_StemMatch
from mrdm.search.stems.matches cimport Matches
from mrdm.search.stems.stem cimport Stem

cdef enum:
    NO_ITEM = -1
    ITEMS_OF_MEMBERS = -2
    SPARSE_ROWS = 8

@cython.final
cdef class Packer:
    cdef Matches matches
    cdef Buffer candidate_items, match_items, match_rows, item_rows
    cdef Buffer rows, open_matches, open_items
    cdef Entries entries
    cdef unsigned long long ends
    cdef int start, used, most_rows

    cdef int pack(self, Stem stem, Projection projection) except -1 nogil
    cdef int _choose_items(self, Stem stem) except -1 nogil
    cdef bint _is_sparse(self, Stem stem) noexcept nogil
    cdef int _add_leaves(self, Stem stem, p_StemMatch match, int most) except -1 nogil
    cdef inline int _mark(self, int item, unsigned long long rows) except -1 nogil
    cdef int _pack_key(self, Stem stem, Projection projection, int key) except -1 nogil
    cdef int _close_word(self, Stem stem, Projection projection) except -1 nogil
    cdef int _close_block(self, Stem stem, Projection projection) except -1 nogil
