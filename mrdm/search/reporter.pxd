cimport cython
from mrdm.runtime.buffers cimport Buffer
from mrdm.queries.collector cimport Collector
from mrdm.search.blocks cimport key_ends
from mrdm.search.combiner cimport Combiner
from mrdm.search.frames cimport Stem, Table
from mrdm.search.job cimport Job
from mrdm.search.pieces cimport Catalog, Piece
from mrdm.search.structs cimport p_Item

@cython.final
cdef class Reporter:
    cdef Job job
    cdef readonly Collector collector
    cdef readonly list pieces
    cdef Combiner combiner
    cdef bint combines
    cdef Piece piece
    cdef Buffer keys, tally

    cdef int report_stem(self, Stem stem, Buffer code) except -1 nogil
    cdef int report_item(self, Stem stem, Table table, p_Item item, Table query, Buffer code) except -1 nogil
    cdef bint _wants_rows(self, Stem stem) noexcept nogil
    cdef int _add_row(self, Stem stem, Py_ssize_t row) except -1 nogil
    cdef int _report(self, Stem stem, Buffer keys, Buffer literals, int variables, Buffer code) except -1 nogil
