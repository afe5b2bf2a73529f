cimport cython
from mrdm.runtime.buffers cimport Buffer
from mrdm.runtime.sequences cimport Sequences
from mrdm.search.stems.arrays cimport p_Entry

@cython.final
cdef class Repeats:
    cdef Buffer matches
    cdef Sequences rows
    cdef int key

    cdef int has(self, int key, p_Entry entries, Py_ssize_t count) except -1 nogil
