cimport cython
from mrdm.queries.canonical cimport Canonizer
from mrdm.runtime.buffers cimport Buffer
from mrdm.search.claims cimport Claims
from mrdm.search.items.arrays cimport p_Item
from mrdm.search.items.packing cimport Packer
from mrdm.search.items.projecting cimport Projector
from mrdm.search.items.projection cimport Projection
from mrdm.search.items.weighted cimport WeightedWalker
from mrdm.search.keeper cimport Keeper
from mrdm.search.nodes cimport Stack, add_literals
from mrdm.search.objective cimport Counting
from mrdm.search.reporter cimport Reporter, list_keys
from mrdm.search.shared cimport Shared
from mrdm.search.stems.matches cimport Matches
from mrdm.search.stems.stem cimport RowPool, Stem

@cython.final
cdef class ItemWalker:
    cdef Shared shared
    cdef Claims claims
    cdef Keeper keeper
    cdef Reporter reporter
    cdef RowPool pool
    cdef Packer packer
    cdef Projector projector
    cdef Canonizer canonizer
    cdef Stack projections
    cdef WeightedWalker weighted
    cdef Buffer keys
    cdef bint needs_keys

    cdef int pack(self, Stem stem) except -1 nogil
    cdef int walk(self, Stem stem) except -1 nogil
    cdef int _pack(self, Stem stem, Projection projection) except -1 nogil
    cdef int _specialise(self, Stem stem, Projection projection, int depth) except -1 nogil
    cdef int _add_item(self, Stem stem, Projection parent, p_Item item, Projection child, int depth) except -1 nogil
    cdef inline bint _is_root(self, Stem stem) noexcept nogil
    cdef int _meet(self, Stem stem, Projection parent, p_Item item, int passed, Projection child) except -1 nogil
    cdef int _explore(self, Stem stem, Projection parent, p_Item item, int passed, Projection child, int depth) except -1 nogil
    cdef int _close(self, Stem stem, Projection parent, p_Item item, int passed, Projection child) except -1 nogil
