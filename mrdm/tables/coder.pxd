cimport cython
from mrdm.runtime.buffers cimport Buffer
from mrdm.runtime.sequences cimport Sequences

@cython.final
cdef class Coder:
    cdef Buffer codes, text_codes
    cdef Sequences texts
    cdef dict others
    cdef list values

    cdef int _intern(self, text) except -2
