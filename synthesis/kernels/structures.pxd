# The kernels' plain structures, which Python syntax cannot declare in a way that mypy accepts.

cdef struct Cell:
    long long utility
    int item

cdef struct Row:
    unsigned long long key  # the sum of its items' codes
    long long prefix  # the utility of the prefix in this row
    long long rest  # at least the sum of the cells' positive utilities
    int start, size  # its cells, in ascending order of item

cdef struct Occurrence:
    Row row  # the part of a row that comes before one item, with that item in the prefix
    Py_ssize_t next

cdef struct Branch:
    long long bound  # no itemset below it earns more
    Py_ssize_t first  # of its chain of occurrences
    int item, count
    int vacant  # places left in the block that `first` is in, just before it

cdef struct Mark:
    unsigned long long code  # 0 for an item that is dropped
    Branch* branch  # NULL for an item that does not grow

cdef struct Sums:
    long long utility  # of the prefix with the item
    long long local  # bounds every itemset with the prefix and the item
    long long subtree  # bounds those that add further, earlier items
    long long cells  # bounds the size of their projection
    int node, item

cdef struct Word:
    unsigned long long hash
    unsigned char* text
    Py_ssize_t size
