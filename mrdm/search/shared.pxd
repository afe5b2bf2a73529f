cimport cython
from mrdm.queries.alphabet cimport Alphabet
from mrdm.queries.graph cimport FactGraph
from mrdm.runtime.buffers cimport Buffer
from mrdm.search.claims cimport Claims
from mrdm.search.objective cimport Objective
from mrdm.search.stems.leaves cimport Leaves
from mrdm.search.witnesses.lookups cimport Lookups

@cython.final
cdef class Shared:
    cdef Alphabet alphabet
    cdef FactGraph graph
    cdef Lookups lookups
    cdef Claims claims
    cdef Leaves leaves
    cdef Objective objective
    cdef int max_vars, counts_literals, room, last_room
    cdef bint distinct, connected, prunes, collects_pieces, multiplies_rows, keeps_rows
    cdef public bint stopped, wants_literals, wants_variables

    cdef int check(self) except -1 nogil
    cdef bint is_on_key(self, int* literal) noexcept nogil
    cdef int enters(self, Buffer keys, int room, int variables, Buffer scratch) except -1 nogil
