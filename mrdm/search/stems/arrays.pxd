cimport cython
from mrdm.runtime.buffers cimport Buffer

cdef enum:
    EDGE = -2    # see Entry
    BATCH = 256  # rows that wait for their entries
    # In a literal, NEW + n stands for the n-th variable that the query does not have yet.
    NEW = 64

# What a parent's match is in a child, or a step's match, besides a match.
cdef enum:
    UNRESOLVED = -1
    DROPPED = -2

# The status of a candidate. One from 0 up is a claim: it is live until that is complete.
cdef enum:
    DEAD = -1  # no query below this stem needs it
    LIVE = -2
    HELD = -3  # every row has it

# What a thread knows of a match, for the whole search.
cdef struct KnownMatch:
    int first, end  # its members
    int leaves      # how many leaves it may stand for in one row; see `leaves`

cdef struct Member:
    int literal     # the thread's number for it or, in a stem, its candidate
    int placement   # per new variable: which other object it takes, or ~v to copy variable v

# What a thread knows of a literal, for the whole search.
cdef struct Trait:
    int fresh       # how many new variables it brings
    bint is_leaf
    bint is_forward # some mode of it needs none of those as input

# A match that was looked up lately. Its two masks stand as in a match's code.
cdef struct Recent:
    unsigned long long own, other
    int edge_type, match

# The rest belongs to one stem.

cdef struct Entry:
    int match       # the thread's number for it until the stem is counted, and then the stem's
    int row
    int payload     # the other object, or EDGE minus the index of a wide edge or a long run

cdef struct StemMatch:
    int known       # the thread's number for it
    int first, end  # its members
    int last_key
    long long rows
    int code, code_length
    int routes, routes_end
    bint is_inherited

# A literal that some row has.
cdef struct Candidate:
    int literal     # the thread's number for it
    Trait traits
    int keys, last_key, status
    long long rows
    int first, end  # its companions
    int steps, steps_end
    int key_set     # in an unlisted query, its place among the key sets

cdef struct Step:
    bint is_forward
    int candidate
    int literal                 # where it stands in the stem's codes
    int claim                   # on the stem plus this literal, or -1
    int fresh                   # how many variables it adds
    int match                   # that of all its occurrences, or DROPPED
    int bound
    unsigned long long bounded  # variables that must be linked within `bound` literals of the key
    Py_ssize_t first, end       # its occurrences
    bint complete

cdef struct Occurrence:
    int row, payload, placement

# Where the entries of a match go.
cdef struct Route:
    int step, placement

ctypedef Entry* p_Entry
ctypedef Recent* p_Recent
ctypedef Member* p_Member
ctypedef StemMatch* p_StemMatch
ctypedef Candidate* p_Candidate
ctypedef Step* p_Step
ctypedef Occurrence* p_Occurrence
ctypedef KnownMatch* p_KnownMatch
ctypedef Trait* p_Trait
ctypedef Route* p_Route

@cython.final
cdef class KnownMatches(Buffer):
    cdef p_KnownMatch data

@cython.final
cdef class Members(Buffer):
    cdef p_Member data

@cython.final
cdef class Traits(Buffer):
    cdef p_Trait data

@cython.final
cdef class Entries(Buffer):
    cdef p_Entry data

@cython.final
cdef class StemMatches(Buffer):
    cdef p_StemMatch data

@cython.final
cdef class Candidates(Buffer):
    cdef p_Candidate data

@cython.final
cdef class Steps(Buffer):
    cdef p_Step data

@cython.final
cdef class Occurrences(Buffer):
    cdef p_Occurrence data

@cython.final
cdef class Routes(Buffer):
    cdef p_Route data
