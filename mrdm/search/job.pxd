cimport cython
from mrdm.queries.alphabet cimport Alphabet
from mrdm.search.claims cimport Claims
from mrdm.search.counters cimport Counter
from mrdm.search.leaves cimport Leaves
from mrdm.search.network cimport Network

@cython.final
cdef class Job:
    cdef Alphabet alphabet
    cdef Network network
    cdef Claims claims
    cdef Leaves leaves
    cdef Counter counter
    cdef int max_vars, min_count
    cdef bint distinct, connected, collects_pieces
    cdef public bint stopped

    cdef int check(self) except -1 nogil
    cdef bint wants(self, int first_key, int last_key, Py_ssize_t keys) noexcept nogil
