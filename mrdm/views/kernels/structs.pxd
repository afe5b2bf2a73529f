# One literal of a pack, after those on the way from the root.
cdef struct Node:
    int first, end            # its children
    int query                 # the query that ends here, or -1
    int shortest              # the fewest literals of any query from here on
    unsigned long long needs  # the bits that are in the signature of every query from here on

# What one run of a matcher knows of a node.
cdef struct Visit:
    long long run, answers
    unsigned long long* children  # those that may match
    int size
    int open                      # how many of those, and of its own query, are not yet settled

ctypedef Node* p_Node
ctypedef Visit* p_Visit

# A pack's step is its parent, the number of variables that are bound before it, and its literal.
cdef enum:
    PARENT = 0
    BOUND = 1
    LITERAL = 2

# A query is its own core, or folds onto a query of the language, or only onto one outside it.
cdef enum:
    WHOLE = 0
    FOLDS = 1
    STRAY = 2
