cimport cython
from mrdm.runtime.buffers cimport Buffer
from mrdm.runtime.sequences cimport Sequences, hash_ints

@cython.final
cdef class Coder:
    cdef Buffer codes, text_codes
    cdef Sequences texts
    cdef dict others
    cdef list values

    cdef int _add_text(self, const char* letters, Py_ssize_t size) except -1
    cdef int _expect(self, const char* letters, Py_ssize_t size) except -1
    cdef int _add_other(self, cell) except -1
