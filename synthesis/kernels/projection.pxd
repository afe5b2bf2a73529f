cimport cython
from mrdm.runtime.buffers cimport Buffer
from synthesis.kernels.structures cimport Branch, Cell, Mark, Row, Sums

@cython.final
cdef class Rows:
    cdef Buffer cells, rows

@cython.final
cdef class Fork:
    cdef Cell* cells
    cdef Buffer branches, occurrences
    cdef bint keys_are_exact
    cdef Branch* branch(self, int index) noexcept nogil
    cdef inline int add_occurrence(self, Branch* branch, Row row) except -1 nogil

@cython.final
cdef class Projector:
    cdef Buffer _marks, table
    cdef Mark* marks
    cdef int shift
    cdef bint closed
    cdef int fork(self, Rows rows, int first, int last, Sums* sums, int count, Fork out) except -1 nogil
    cdef int _deliver(self, Row* row, Fork out) except -1 nogil
    cdef int _deliver_whole(self, Row* row, Sums* sums, Fork out) except -1 nogil
    cdef int project(self, Fork fork, Branch* branch, Rows out) except -1 nogil
    cdef int _begin(self, int rows, Rows out) except -1 nogil
    cdef inline int _merge(self, Row* row, Cell* cells, Cell* skipped, bint exact, Rows out) except -1 nogil
    cdef void _intersect(self, Row* row, Cell* ours, Cell* theirs, int count) noexcept nogil

cdef unsigned long long _scramble(unsigned long long number) noexcept nogil
cdef bint _same_items(Cell* left, Cell* right, int size) noexcept nogil
cdef void _sort(Cell* cells, int size) noexcept nogil
