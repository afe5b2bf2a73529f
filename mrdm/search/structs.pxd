# All the facts on one set of objects, seen from one of them.
cdef struct Link:
    int scope    # the key that the facts name in their scope slot, or -1
    int bundle   # which labels hold, and which object is in which slot
    int other    # the other object, or its own if width is 0, or an index into Network.crowds
    int width    # how many other objects
    int run      # how many links from here on differ only in `other`; 1 unless width is 1

# The links of one object.
cdef struct Span:
    int first, end
    int scope    # the one scope that they name, or -1 for none; MIXED if they need a closer look
    int kind     # the bundle of the facts on it alone that name no scope, or -1
    int twin     # the nearest earlier object that has the same links, or -1

# A link as one answer sees it.
cdef struct Entry:
    int cell, row
    int payload  # the other object, or LINK minus the index of a link or a long run

cdef enum:
    SCOPE = -1
    MIXED = -2
    LINK = -2
    LONG_RUN = 10
    BATCH = 256  # rows that wait for the scanner
    # In a literal, NEW + n stands for the n-th variable that the query does not have yet.
    NEW = 64

# A bundle with variables in place of objects. The fields below `leaves` describe the current stem.
cdef struct Cell:
    int first, end             # its members
    int leaves                 # how many leaves it may stand for in one row; see Leaves
    int routes, routes_end
    int heir                   # its number among the stem's live cells, or -1
    bint has_item
    int leaf_item              # the item of its first leaf, or -1
    unsigned long long visit, build  # the last key and stem that had it; see Census
    unsigned long long bits    # the rows of the open block that have it
    long long rows

# A cell that was looked up lately. Its two masks stand as in a cell's code.
cdef struct Recent:
    unsigned long long own, other
    int bundle, cell

cdef struct Member:
    int literal
    int placement  # per new variable: which other object it takes, or ~v to copy variable v

# The fields below `forward` describe the current stem.
cdef struct Candidate:
    int fresh      # how many new variables it brings
    bint is_leaf
    bint forward   # some mode of it needs none of those as input
    int keys, fate
    int first, end # its companions
    int steps, steps_end, item
    unsigned long long visit, banned, held
    long long rows

# What a stem hands down about a literal. A fate from 0 up is a claim: live until that is complete.
cdef enum:
    DEAD = -1
    LIVE = -2
    HELD = -3

cdef struct LiveCell:
    int code, length, fates

cdef struct Step:
    int claim                   # on the stem plus this literal, or -1 if that is not yet linked
    int fresh                   # how many variables it adds
    int cell                    # the live cell of all its occurrences, or DROPPED
    int bound
    unsigned long long bounded  # variables that must be linked within `bound` literals of the key
    Py_ssize_t first, end       # its occurrences
    bint complete

# Where the entries of a cell go.
cdef struct Route:
    int step, placement

cdef struct Occurrence:
    int row, payload, placement

# Up to 64 rows: of several whole keys, or a part of one key's.
cdef struct Block:
    int number, key
    unsigned long long ends     # the last row of each key
    Py_ssize_t first, end

# Some rows of one block. The owner is an item in a block's list, and a block in an item's.
cdef struct Bits:
    unsigned long long rows
    int owner

cdef struct Item:
    int number, keys
    int leaves       # 0 for a literal, or n for the n-th leaf of a cell
    Py_ssize_t first, end
    bint done

cdef struct ItemCount:
    int keys, last_key, blocks, local

# A piece in its place in a combined query.
cdef struct Part:
    int* rows
    Py_ssize_t count, first, end, chosen
    int piece, variables, offset, key

ctypedef Link* p_Link
ctypedef Span* p_Span
ctypedef Entry* p_Entry
ctypedef Cell* p_Cell
ctypedef Recent* p_Recent
ctypedef Member* p_Member
ctypedef Candidate* p_Candidate
ctypedef LiveCell* p_LiveCell
ctypedef Step* p_Step
ctypedef Occurrence* p_Occurrence
ctypedef Route* p_Route
ctypedef Block* p_Block
ctypedef Bits* p_Bits
ctypedef Item* p_Item
ctypedef ItemCount* p_ItemCount
ctypedef Part* p_Part

# The states of a claim.
cdef enum:
    OPEN = 0
    STARTED = 1
    COMPLETE = 2

# What a parent's cell is in a child, or a step's cell, besides a cell.
cdef enum:
    UNRESOLVED = -1
    DROPPED = -2
