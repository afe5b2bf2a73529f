cimport cython
from mrdm.queries.alphabet cimport Alphabet
from mrdm.runtime.buffers cimport Buffer
from mrdm.queries.canonical cimport Canonizer
from mrdm.queries.collector cimport Collector
from mrdm.runtime.sequences cimport Sequences
from mrdm.queries.flat cimport FlatQueries

@cython.final
cdef class Union:
    cdef Sequences codes, spellings
    cdef Buffer spelt
    cdef Canonizer canonizer
    cdef readonly Collector collector

    cdef int _number(self, FlatQueries flat, int index) except -1 nogil
