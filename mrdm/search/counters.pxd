cimport cython
from mrdm.runtime.buffers cimport Buffer

cdef class Counter:
    cdef readonly int width, least_variables
    cdef int first_below, last_from
    cdef Buffer groups, stocks

    cdef int absorb(self, Buffer keys, int literals, Buffer tally) except -1 nogil
    cdef int tally(self, Buffer keys, Buffer tally) except -1 nogil

@cython.final
cdef class KeyCounter(Counter):
    cdef Buffer classes, numbers
