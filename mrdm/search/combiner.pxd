cimport cython
from mrdm.runtime.buffers cimport Buffer
from mrdm.queries.canonical cimport Canonizer
from mrdm.queries.collector cimport Collector
from mrdm.search.blocks cimport Projector
from mrdm.search.frames cimport Stack, Table
from mrdm.search.job cimport Job
from mrdm.search.pieces cimport Catalog, Piece
from mrdm.search.product cimport Product
from mrdm.search.stocks cimport stock_of, well_stocked
from mrdm.search.structs cimport p_Bits, p_Item

@cython.final
cdef class Combiner:
    cdef Job job
    cdef Catalog catalog
    cdef Collector collector
    cdef Canonizer canonizer
    cdef Product product
    cdef Projector projector
    cdef Stack tables
    cdef Buffer keys, tally, extent, bare

    cdef int combine(self, Piece first, Buffer keys) except -1 nogil
    cdef int _rank(self, Piece piece) except -2 nogil
    cdef int _extend(self, Table parent, p_Bits extent, Py_ssize_t blocks, int limit, int depth, Table table) except -1 nogil
    cdef int _report(self) except -1 nogil
    cdef int _put(self, int depth, p_Item item) except -1 nogil
    cdef void _drop_poor_keys(self, Table table, p_Item item) noexcept nogil
    cdef int _list_keys(self, Table table, p_Item item) except -1 nogil
