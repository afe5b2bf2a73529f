cimport cython
from mrdm.runtime.buffers cimport Buffer
from mrdm.queries.shelf cimport Shelf
from mrdm.search.counters cimport Counter
from mrdm.search.stocks cimport stock_of

@cython.final
cdef class SiteCounter(Counter):
    cdef Buffer sizes, merged, starts, sites, tallies
    cdef int site_count
