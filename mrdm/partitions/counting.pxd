cimport cython
from mrdm.kernel.buffers cimport Buffer
from mrdm.kernel.shelf cimport Shelf
from mrdm.miner.counters cimport Counter
from mrdm.miner.stocks cimport stock_of

@cython.final
cdef class SiteCounter(Counter):
    cdef Buffer sizes, merged, starts, sites, tallies
    cdef int site_count
