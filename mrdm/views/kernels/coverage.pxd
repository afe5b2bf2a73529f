cimport cython
from mrdm.kernel.buffers cimport Buffer
from mrdm.kernel.shelf cimport Shelf
from mrdm.views.kernels.cutter cimport Cutter
from mrdm.views.kernels.matcher cimport Matcher
from mrdm.views.kernels.pack cimport Pack
from mrdm.views.kernels.target cimport Target

@cython.final
cdef class Pieces:
    cdef readonly int size
    cdef readonly Pack pack
    cdef Shelf shelf
    cdef Cutter cutter
    cdef Buffer starts, numbers, is_tangled
    cdef bint distinct

    cdef int _add_part(self) except -1 nogil

@cython.final
cdef class Prover:
    cdef readonly tuple matchers
    cdef Matcher matcher
    cdef Buffer keys

    cdef int prove(self, int key) except -1 nogil

@cython.final
cdef class Joiner:
    cdef readonly tuple matchers
    cdef Pieces pieces
    cdef Prover prover
    cdef Buffer starts, keys, counts, kept, amounts

    cdef int _join(self, int query) except -1 nogil
    cdef void _meet(self, int piece, Py_ssize_t first) noexcept nogil
    cdef int _confirm(self, int query, Py_ssize_t first) except -1 nogil
