cimport cython
from mrdm.runtime.buffers cimport Buffer

@cython.final
cdef class ColumnSums:
    cdef Buffer rows, places
    cdef Py_ssize_t width, height

    cdef double* over(self, Buffer keys, Buffer scratch) except NULL nogil
