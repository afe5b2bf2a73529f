cimport cython
from mrdm.runtime.buffers cimport Buffer

# One literal of a pack, after those on the way from the root.
cdef struct Node:
    int first, end            # its children
    int query                 # the query that ends here, or -1
    bint is_last              # whether all steps below are unary tests
    int shortest              # the fewest literals of any query from here on
    unsigned long long needs  # the bits that are in the signature of every query from here on

# What one run of a matcher knows of a node.
cdef struct Visit:
    long long run, answers
    long long wanted              # the last run that was to look for a query from here on
    unsigned long long* children  # those that may match
    int size
    int open                      # how many of those, and of its own query, are not yet settled

ctypedef Node* p_Node
ctypedef Visit* p_Visit

# A pack's step is its parent, the number of variables that are bound before it, and its literal.
# A partner may follow: a later literal with the same one new variable, and perhaps a shorter list.
cdef enum:
    PARENT = 0
    BOUND = 1
    LITERAL = 2

# A list of facts that is no longer than this is simply walked.
cdef enum:
    FEW = 16

# Some postings of an instance.
cdef struct Span:
    int first, end

ctypedef Span* p_Span

# A query is its own core, or folds onto a query of the language, or only onto one outside it.
cdef enum:
    WHOLE = 0
    FOLDS = 1
    STRAY = 2

@cython.final
cdef class Nodes(Buffer):
    cdef p_Node data

@cython.final
cdef class Visits(Buffer):
    cdef p_Visit data
