cimport cython
from mrdm.runtime.buffers cimport Buffer

@cython.final
cdef class Alphabet:
    cdef readonly int key_arity, stride
    cdef Buffer arities, hashes, mode_starts, mode_inputs

    cdef unsigned long long variables(self, int* literal) noexcept nogil
    cdef int mode_count(self, int label) noexcept nogil
    cdef unsigned long long inputs(self, int* literal, int mode) noexcept nogil
