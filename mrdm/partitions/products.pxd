from mrdm.partitions.counting cimport Merging, count_labels
from mrdm.search.items.arrays cimport p_Item
from mrdm.search.items.projection cimport Projection
from mrdm.search.pieces.catalog cimport Catalog
from mrdm.search.pieces.combiner cimport Combiner
from mrdm.search.shared cimport Shared

cdef class FrozenCombiner(Combiner):
    cdef Merging merging

    cdef int visit(self, Projection projection, p_Item item, int before) except -1 nogil
    cdef int list_keys(self, Projection projection, p_Item item) except -1 nogil
