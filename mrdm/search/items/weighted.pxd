cimport cython
from mrdm.queries.collector cimport Collector
from mrdm.runtime.buffers cimport Buffer
from mrdm.search.items.arrays cimport p_Block
from mrdm.search.items.projection cimport Projection
from mrdm.search.keeper cimport Keeper
from mrdm.search.nodes cimport Node, Stack
from mrdm.search.objective cimport Counting
from mrdm.search.shared cimport Shared
from mrdm.search.stems.stem cimport RowPool, Stem

cdef enum:
    MOST_WORDS = 8  # a row with more items would be mostly zeros

@cython.final
cdef class WeightedProjection(Node):
    cdef Buffer rows
    cdef int words
    cdef unsigned long long closure
    cdef unsigned long long choices[65]
    cdef int numbers[64]  # the stem's item for each bit

@cython.final
cdef class WeightedWalker:
    cdef Shared shared
    cdef Collector collector
    cdef Stack projections
    cdef Buffer bits, block, chosen, slots, tally
    cdef Py_ssize_t tally_width
    cdef int shift

    cdef bint fits(self, Projection projection) noexcept nogil
    cdef int walk(self, Projection projection, Buffer code) except -1 nogil
    cdef unsigned long long _convert(self, Projection source, WeightedProjection target) except 0 nogil
    cdef unsigned long long _rows_left(self, Projection source, p_Block block) noexcept nogil
    cdef int _convert_block(self, Projection source, p_Block block, WeightedProjection target, unsigned long long choices) except -1 nogil
    cdef int _specialise(self, WeightedProjection projection, unsigned long long choices, int depth) except -1 nogil
    cdef int _choose(self, WeightedProjection projection, unsigned long long choices) noexcept nogil
    cdef int _add_item(self, WeightedProjection parent, int index, WeightedProjection child, int depth) except -1 nogil
    cdef inline unsigned long long _select(self, WeightedProjection parent, unsigned long long item) except 0 nogil
    cdef inline bint _adds_done_item(self, WeightedProjection parent) noexcept nogil
    cdef inline int _clear(self, WeightedProjection target, Py_ssize_t rows, unsigned long long choices) except -1 nogil
    cdef inline void _merge(self, unsigned long long* row, WeightedProjection target, unsigned long long choices) noexcept nogil
    cdef inline int _report(self, WeightedProjection parent, unsigned long long added, WeightedProjection child) except -1 nogil
