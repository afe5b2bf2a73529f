from mrdm.runtime.buffers cimport Buffer
from mrdm.search.objective cimport Objective

cdef class Both(Objective):
    cdef Objective first, second

    cdef int enters(self, Buffer keys, int length, int variables, Buffer scratch) except -1 nogil
    cdef int keeps(self, Buffer keys, int length, int variables, Buffer tally) except -1 nogil
