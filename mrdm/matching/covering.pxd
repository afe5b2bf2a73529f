cimport cython
from mrdm.runtime.buffers cimport Buffer, data_of
from mrdm.queries.flat cimport FlatQueries
from mrdm.matching.subqueries cimport Subqueries
from mrdm.matching.joining cimport Join
from mrdm.matching.matcher cimport Matcher
from mrdm.matching.pack cimport Pack

@cython.final
cdef class Pieces:
    cdef readonly int size
    cdef readonly Pack pack, wholes
    cdef FlatQueries flat
    cdef Subqueries parts
    cdef Buffer starts, numbers, tips
    cdef bint distinct
    cdef readonly bint is_tangled
    cdef readonly dict factorised
    cdef object factoriser
    cdef Pack trial
    cdef double most_bindings

    cdef int _multiplies(self, int* literals, int count) except -1
    cdef int _add_part(self) except -1

@cython.final
cdef class Prover:
    cdef readonly tuple matchers
    cdef Matcher matcher
    cdef Join join
    cdef Buffer keys, factorised

    cdef int prove(self, int key) except -1 nogil
    cdef double answers(self, int tip) except? -1 nogil

@cython.final
cdef class Intersector:
    cdef readonly tuple matchers
    cdef Pieces pieces
    cdef Buffer starts, keys, counts, kept, amounts

    cdef int _join(self, int query) except -1 nogil
    cdef void _meet(self, int piece, Py_ssize_t first) noexcept nogil

@cython.final
cdef class Untangler:
    cdef readonly tuple matchers
    cdef Prover prover
    cdef Buffer tips, starts, queries, counts
