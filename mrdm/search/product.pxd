cimport cython
from mrdm.runtime.buffers cimport Buffer
from mrdm.runtime.sequences cimport Sequences
from mrdm.search.cells cimport Cells
from mrdm.search.job cimport Job
from mrdm.search.pieces cimport Piece
from mrdm.search.scanner cimport Scanner
from mrdm.search.structs cimport Part, p_Part

@cython.final
cdef class Product:
    cdef Job job
    cdef Cells cells
    cdef Scanner scanner
    cdef Buffer literals, entries
    cdef Part parts[64]
    cdef p_Part order[64]
    cdef int literal_ends[65]
    cdef int answer[64]
    cdef int size, variables, involved, searched
    cdef int* literal
    cdef unsigned long long stamp

    cdef int put(self, int depth, Piece piece, int number) except -1 nogil
    cdef void arrange(self, int* literal) noexcept nogil
    cdef int has_answer(self, int key) except -1 nogil
    cdef int is_closed(self, Buffer keys) except -1 nogil
    cdef int _fails_somewhere(self, int* literal, Buffer keys) except -1 nogil
    cdef int _search(self, int depth) except -1 nogil
    cdef bint _holds(self) noexcept nogil
    cdef bint _overlaps(self, int depth, int* values) noexcept nogil
