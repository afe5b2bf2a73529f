cimport cython
from mrdm.kernel.alphabet cimport Alphabet
from mrdm.kernel.buffers cimport Buffer
from mrdm.kernel.canonical cimport Canonizer
from mrdm.kernel.collector cimport Collector
from mrdm.kernel.sequences cimport Sequences
from mrdm.kernel.shelf cimport Shelf

@cython.final
cdef class Union:
    cdef Sequences codes, spellings
    cdef Buffer spelt
    cdef Canonizer canonizer
    cdef readonly Collector collector

    cdef int _number(self, Shelf shelf, int index) except -1 nogil
