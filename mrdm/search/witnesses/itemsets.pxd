cimport cython
from mrdm.queries.canonical cimport Canonizer
from mrdm.runtime.buffers cimport Buffer, sort_words
from mrdm.search.claims cimport Claims
from mrdm.search.nodes cimport Stack, add_literals
from mrdm.search.reporter cimport Reporter
from mrdm.search.shared cimport Shared
from mrdm.search.stems.stem cimport Counted, Stem
from mrdm.search.witnesses.sifting cimport Sifter

@cython.final
cdef class ItemsetWalker:
    cdef Shared shared
    cdef Claims claims
    cdef Reporter reporter
    cdef Sifter sifter
    cdef Canonizer canonizer
    cdef Stack queries
    cdef Buffer order

    cdef int pack(self, Stem stem) except -1 nogil
    cdef int walk(self) except -1 nogil
    cdef int _pack(self, Stem stem, Counted query) except -1 nogil
    cdef int _specialise(self, Counted query, int depth) except -1 nogil
    cdef int _add_item(self, Counted parent, int number, Counted child, int depth) except -1 nogil
