cimport cython
from mrdm.runtime.buffers cimport Buffer
from mrdm.search.items.arrays cimport Blocks, Items, RowSets, p_Block
from mrdm.search.nodes cimport Node

@cython.final
cdef class Projection(Node):
    cdef Buffer added
    cdef Blocks blocks
    cdef RowSets row_sets, extents
    cdef Items items
