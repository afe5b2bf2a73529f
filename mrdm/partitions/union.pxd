cimport cython
from mrdm.kernel.alphabet cimport Alphabet
from mrdm.kernel.buffers cimport Buffer
from mrdm.kernel.canonical cimport Canonizer
from mrdm.kernel.collector cimport Collector
from mrdm.kernel.sequences cimport Sequences
from mrdm.kernel.shelf cimport Shelf
from mrdm.miner.counters cimport Counter

@cython.final
cdef class Union:
    cdef Sequences codes, spellings
    cdef Buffer spelt
    cdef Canonizer canonizer
    cdef readonly Collector collector

    cdef int _number(self, Shelf shelf, int index) except -1 nogil

@cython.final
cdef class SiteCounter(Counter):
    cdef Sequences codes
    cdef Buffer shared, starts, sites, tallies
    cdef int site_count
