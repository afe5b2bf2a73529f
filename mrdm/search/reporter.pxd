cimport cython
from mrdm.runtime.buffers cimport Buffer
from mrdm.search.items.arrays cimport p_Item
from mrdm.search.items.projecting cimport key_ends
from mrdm.search.items.projection cimport Projection
from mrdm.search.keeper cimport Keeper
from mrdm.search.nodes cimport Node
from mrdm.search.pieces.catalog cimport Piece
from mrdm.search.pieces.combiner cimport Combiner
from mrdm.search.shared cimport Shared
from mrdm.search.stems.stem cimport Counted, Stem

@cython.final
cdef class Reporter:
    cdef Shared shared
    cdef Keeper keeper
    cdef readonly list pieces
    cdef Combiner combiner
    cdef Piece piece

    cdef int report_stem(self, Stem stem, Buffer code) except -1 nogil
    cdef int report_unlisted(self, Counted query, Buffer code) except -1 nogil
    cdef int report_item(self, Stem stem, Projection parent, p_Item item, Projection query, Buffer keys, Buffer code) except -1 nogil
    cdef inline bint _is_piece(self, Node query) noexcept nogil
    cdef inline int _add_row(self, Stem stem, Py_ssize_t row) except -1 nogil
    cdef int _report(self, Node query, Buffer keys, Buffer code) except -1 nogil

cdef int list_keys(Stem stem, Projection parent, p_Item item, Buffer keys) except -1 nogil
