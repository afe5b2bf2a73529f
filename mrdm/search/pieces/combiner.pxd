from mrdm.runtime.buffers cimport Buffer
from mrdm.runtime.sequences cimport hash_ints
from mrdm.search.items.arrays cimport RowSets, p_Item, p_RowSet
from mrdm.search.items.projecting cimport Projector
from mrdm.search.items.projection cimport Projection
from mrdm.search.keeper cimport Keeper
from mrdm.search.nodes cimport Stack
from mrdm.search.pieces.catalog cimport Catalog, Piece, add_key_sets
from mrdm.search.pieces.product cimport Product
from mrdm.search.shared cimport Shared

cdef class Combiner:
    cdef Shared shared
    cdef Catalog catalog
    cdef Keeper keeper
    cdef Product product
    cdef Projector projector
    cdef Stack projections
    cdef Buffer keys, code
    cdef RowSets extent

    cdef int combine(self, Piece first, Buffer keys) except -1 nogil
    cdef int partners(self, Piece first, Buffer keys) except -1 nogil
    cdef int largest_piece(self) noexcept nogil
    cdef int visit(self, Projection projection, p_Item item, int before) except -1 nogil
    cdef int list_keys(self, Projection projection, p_Item item) except -1 nogil
    cdef int _extend(self, Projection parent, p_RowSet extent, Py_ssize_t blocks, int keys, int limit, Projection child) except -1 nogil

cdef class GeneratorCombiner(Combiner):
    cdef int partners(self, Piece first, Buffer keys) except -1 nogil
    cdef int largest_piece(self) noexcept nogil
    cdef int visit(self, Projection projection, p_Item item, int before) except -1 nogil
