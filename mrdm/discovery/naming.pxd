from mrdm.discovery.bitsets cimport set_bits
from mrdm.runtime.buffers cimport Buffer
from mrdm.search.objective cimport Counting

cdef class Naming(Counting):
    cdef Buffer bits, counts, lengths, variables, waiting
    cdef readonly Buffer order
    cdef Py_ssize_t words

    cdef int enters(self, Buffer keys, int length, int variables, Buffer scratch) except -1 nogil
    cdef int keeps(self, Buffer keys, int length, int variables, Buffer tally) except -1 nogil
    cdef int _first_inside(self, Buffer keys, int least, int length, int variables, Buffer scratch) except -2 nogil
