cimport cython

from mrdm.runtime.buffers cimport Buffer

@cython.final
cdef class Lexicon:
    cdef unsigned char* text
    cdef Buffer starts, lengths, slots

    cdef int number(self, Py_ssize_t start, Py_ssize_t length) except -1
    cdef int grow(self) except -1
    cdef list texts(self)
