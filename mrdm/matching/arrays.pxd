cimport cython
from mrdm.runtime.buffers cimport Buffer

# One literal of a pack, after those on the way from the root.
cdef struct PackNode:
    int first, end            # its children
    int query                 # the query that ends here, or -1

# What a query must have to contain any of those from a node on.
cdef struct Demand:
    unsigned long long signature  # these bits
    int length                    # at least this many literals
    int least_keys, most_keys     # the range of their own counts

# What one run of a matcher knows of a node.
cdef struct Visit:
    long long run, answers
    long long wanted              # the last run that was to look for a query from here on
    unsigned long long* children  # those that may match
    int size
    int open                      # how many of those, and of its own query, are not yet settled

ctypedef PackNode* p_PackNode
ctypedef Demand* p_Demand
ctypedef Visit* p_Visit

# A pack's step is its parent, the number of variables that are bound before it, and its literal.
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
cdef class PackNodes(Buffer):
    cdef p_PackNode data

@cython.final
cdef class Demands(Buffer):
    cdef p_Demand data

@cython.final
cdef class Visits(Buffer):
    cdef p_Visit data
