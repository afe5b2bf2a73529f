# The kernels' plain structures, which Python syntax cannot declare in a way that mypy accepts.

cdef struct Cell:
    long long utility
    int item

cdef struct Row:  # the transactions of a projection that have the same items left
    unsigned long long key  # the sum of its items' codes
    long long prefix  # the utility of the prefix in this row
    long long rest  # at least the sum of the cells' positive utilities
    int start, size  # its cells, in an order of items that all rows share
    int skipped  # for closedness: this many more cells, of items that can no longer join
    int count  # of transactions
    int missing  # how many items the prefix is short of the minimum size
    int next  # in a chain of occurrences: the parts of rows that come before one item

cdef struct Branch:
    long long bound  # no itemset below it earns more
    Py_ssize_t first  # of its chain of occurrences
    int item, count
    int vacant  # places left in the block that `first` is in, just before it

cdef enum:  # in place of an item: the prefix itself
    ITSELF = -1

cdef enum:  # what becomes of an item below a prefix
    KEEP = 0  # it stays in the projections
    GROW = 1  # it also starts a branch
    ABSORB = 2  # it joins the prefix in all of them

cdef struct Mark:
    unsigned long long code  # 0 for an item that is not kept
    Branch* branch  # NULL for an item that does not grow
    int place  # in the list of the prefix's sums
    bint absorbed

cdef struct Sums:
    long long utility  # of the prefix with the item
    long long local  # bounds every itemset with the prefix and the item
    long long subtree  # bounds those in the item's branch
    long long cells  # bounds the size of its projection; 0 for a skipped item
    long long count  # of the transactions with the prefix and the item
    int node, item, role
