cimport cython
from mrdm.queries.canonical cimport Canonizer
from mrdm.runtime.buffers cimport Buffer
from mrdm.search.claims cimport Claims
from mrdm.search.items.walking cimport ItemWalker
from mrdm.search.keeper cimport Keeper
from mrdm.search.nodes cimport Stack
from mrdm.search.pieces.combiner cimport Combiner
from mrdm.search.reporter cimport Reporter
from mrdm.search.shared cimport Shared
from mrdm.search.stems.arrays cimport p_Step
from mrdm.search.stems.matches cimport Matches
from mrdm.search.stems.rows cimport RowBuilder
from mrdm.search.stems.stem cimport RowPool, Stem
from mrdm.search.stems.steps cimport Planner
from mrdm.search.witnesses.itemsets cimport ItemsetWalker
from mrdm.search.witnesses.sifting cimport Sifter
from mrdm.search.witnesses.unlisted cimport UnlistedBuilder

@cython.final
cdef class Walker:
    cdef Shared shared
    cdef Claims claims
    cdef RowBuilder builder
    cdef Planner planner
    cdef UnlistedBuilder unlisted
    cdef Sifter sifter
    cdef ItemWalker items
    cdef ItemsetWalker itemsets
    cdef Canonizer canonizer
    cdef readonly Keeper keeper
    cdef readonly Reporter reporter
    cdef RowPool pool
    cdef Stack stems
    cdef Buffer keys

    cdef int _step(self, Stem parent, p_Step step, Stem stem, int depth) except -1 nogil
    cdef int _enters_step(self, Stem parent, p_Step step, Stem stem) except -1 nogil
    cdef int _list_keys(self, Stem parent, p_Step step, Buffer keys) except -1 nogil
    cdef int _visit(self, Stem stem, p_Step step, int depth) except -1 nogil
    cdef int _explore(self, Stem stem, int claim, int depth) except -1 nogil
