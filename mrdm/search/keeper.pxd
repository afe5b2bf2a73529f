cimport cython
from mrdm.queries.canonical cimport Canonizer
from mrdm.queries.collector cimport Collector
from mrdm.runtime.buffers cimport Buffer
from mrdm.search.shared cimport Shared

@cython.final
cdef class Keeper:
    cdef Shared shared
    cdef Canonizer canonizer
    cdef readonly Collector collector
    cdef Buffer tally

    cdef int offer(self, Buffer keys, Buffer literals, int variables, bint is_canonical) except -1 nogil
    cdef int enters(self, Buffer keys, Buffer generator, int variables, int room) except -1 nogil
