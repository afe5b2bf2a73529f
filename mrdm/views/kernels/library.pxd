cimport cython
from mrdm.kernel.alphabet cimport Alphabet
from mrdm.kernel.buffers cimport Buffer
from mrdm.kernel.shelf cimport Shelf
from mrdm.views.kernels.matcher cimport Matcher
from mrdm.views.kernels.pack cimport Pack
from mrdm.views.kernels.target cimport Target

@cython.final
cdef class Library:
    cdef readonly Alphabet alphabet
    cdef readonly object frequencies
    cdef Shelf shelf
    cdef Buffer signatures
    cdef bint distinct, connected

    cdef unsigned long long sign(self, int* literals, int count, int* seen) noexcept nogil

@cython.final
cdef class Probe:
    cdef readonly Matcher matcher
    cdef Library library
    cdef Pack pack
    cdef Target target
    cdef Buffer seen
    cdef unsigned long long signature
    cdef int frozen

    cdef int hold(self, int* literals, int count) except -1 nogil
    cdef int is_in(self, int query) except -1 nogil
