cimport cython
from mrdm.runtime.buffers cimport Buffer
from synthesis.kernels.projection cimport Fork, Projector, Rows
from synthesis.kernels.selection cimport Prefix, Selector
from synthesis.kernels.subsets cimport Subsets
from synthesis.kernels.tally cimport Tally

@cython.final
cdef class _Frame:
    cdef Prefix prefix
    cdef Rows rows
    cdef Fork fork
    cdef long long next, step

@cython.final
cdef class Search:
    cdef object plan
    cdef readonly Selector selector
    cdef Projector projector
    cdef Tally tally
    cdef Subsets subsets
    cdef Buffer sums, stack
    cdef list frames
    cdef int depth
    cdef long long candidates
    cdef int _add_frame(self, _Frame frame) except -1
    cdef Py_ssize_t _advance(self, _Frame frame, _Frame below) except -1 nogil
    cdef Py_ssize_t _expand(self, _Frame frame) except -1 nogil
