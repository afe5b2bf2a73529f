cimport cython
from mrdm.kernel.buffers cimport Buffer
from mrdm.views.kernels.pack cimport Pack
from mrdm.views.kernels.target cimport Target

@cython.final
cdef class Matcher:
    cdef public bint stopped
    cdef Pack pack
    cdef Target target
    cdef Buffer visits, uses, found, chosen, live
    cdef bint injective, counting
    cdef int binding[64]
    cdef int first_fact, end_fact, longest
    cdef unsigned long long signature
    cdef long long runs

    cdef int run(self) except -1 nogil
    cdef long long answers(self, int node) noexcept nogil
    cdef int _open(self, int number) except -1 nogil
    cdef int _visit(self, int number, int depth) except -1 nogil
    cdef int _try(self, int number, int place, int end, unsigned long long limit, int depth) except -1 nogil
    cdef bint _may_bind(self, int value) noexcept nogil
