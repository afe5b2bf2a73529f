cimport cython
from mrdm.runtime.buffers cimport Buffer
from mrdm.search.shared cimport Shared
from mrdm.search.pieces.catalog cimport Piece
from mrdm.search.witnesses.closure cimport Closer
from mrdm.search.witnesses.solver cimport Solver

# A piece in its place in a product. It has `count` rows, and `key` has those from `first` to `end`.
cdef struct Part:
    int* rows
    Py_ssize_t count, first, end, chosen
    int piece, variables, offset, key

ctypedef Part* p_Part

@cython.final
cdef class Product:
    cdef Shared shared
    cdef Closer closer
    cdef Solver solver
    cdef Buffer literals
    cdef Part parts[64]
    cdef p_Part order[64]
    cdef int literal_ends[65]
    cdef int answer[64]
    cdef int size, variables, involved, searched
    cdef int* literal
    cdef bint asks_solver, is_loaded
    cdef long long credit, allowance, per_key

    cdef int put(self, int depth, Piece piece, int number) except -1 nogil
    cdef void arrange(self, int* literal) noexcept nogil
    cdef int has_answer(self, int key) except -1 nogil
    cdef int is_closed(self, Buffer keys) except -1 nogil
    cdef int _fails_somewhere(self, int* literal, Buffer keys) except -1 nogil
    cdef int _ask_solver(self, int key) except -1 nogil
    cdef int _search(self, int depth) except -1 nogil
    cdef bint _overlaps(self, int depth, int* values) noexcept nogil
