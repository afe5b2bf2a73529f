cimport cython
from mrdm.queries.alphabet cimport Alphabet
from mrdm.runtime.buffers cimport Buffer
from mrdm.search.nodes cimport has_literal
from mrdm.search.witnesses.domains cimport Domains, slots_of
from mrdm.search.witnesses.lookups cimport Grid, KnownLookups, Lookup
from mrdm.search.witnesses.sets cimport ObjectSet, p_Word

cdef enum:
    MOST_SEPARATORS = 3
    NO_VARIABLE = 64

# What one literal, or the domain, asks of one variable.
cdef struct Constraint:
    ObjectSet objects           # those that it allows, given the variables bound so far
    unsigned long long flip     # all ones if it allows just the others
    unsigned long long needs    # the variables of its context
    unsigned long long context  # and their slots
    int* literal
    int sources[2]              # the variables in the first two of those, or NO_VARIABLE
    Grid grid                   # this and the rest are its lookup's
    int* starts
    p_Word words
    void* contexts

ctypedef Constraint* p_Constraint

cdef struct Level:
    int variable
    int first, end  # its constraints, of which the first is the domain
    # The earlier variables that this level and the later ones need, if those are few; or else 0.
    unsigned long long separator
    int twin        # the last earlier level whose variable can trade places with this one, or -1
    int twins_left  # how many later ones can

ctypedef Level* p_Level

@cython.final
cdef class Constraints(Buffer):
    cdef p_Constraint data

@cython.final
cdef class Plan:
    cdef Alphabet alphabet
    cdef KnownLookups lookups
    cdef Domains domains
    cdef Constraints constraints
    cdef Level levels[64]
    cdef Level sharing
    cdef int depth
    cdef bint distinct

    cdef int make(self, Buffer literals, int variables, int* failing) except -1 nogil
    cdef int plan_sharing(self, Buffer literals, int variables) except -1 nogil
    cdef double _estimate(self, Buffer literals, int* failing, int variable, unsigned long long bound) except -1 nogil
    cdef int _add_level(self, Buffer literals, int* failing, int variable, unsigned long long bound) except -1 nogil
    cdef int _constrain(self, int* literal, int variable, unsigned long long bound, bint fails) except -1 nogil
    cdef void* _lookup(self, int* literal, int variable, unsigned long long bound) except NULL nogil
    cdef void _find_twins(self, Buffer literals, int* failing) noexcept nogil
    cdef bint _can_trade(self, Buffer literals, int one, int other) noexcept nogil
    cdef void _separate(self, unsigned long long bound) noexcept nogil
