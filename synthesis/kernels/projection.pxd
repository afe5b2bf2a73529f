cimport cython

from synthesis.kernels.memory cimport Buffer
from synthesis.kernels.structures cimport Branch, Cell, Mark, Row, Sums

@cython.final
cdef class Rows:
    cdef Buffer cells, rows
    cdef int count(self) noexcept nogil

@cython.final
cdef class Fork:
    cdef Cell* cells
    cdef Buffer branches, occurrences
    cdef bint keys_are_exact
    cdef int count(self) noexcept nogil
    cdef Branch* branch(self, int index) noexcept nogil
    cdef Row* add_occurrence(self, Branch* branch) except NULL nogil

@cython.final
cdef class Tally:
    cdef Buffer _bins, _touched
    cdef Sums* bins
    cdef int* touched
    cdef int count
    cdef void add_rows(self, Rows rows, int first, int last) noexcept nogil
    cdef void add_sums(self, Sums* sums) noexcept nogil
    cdef int drain(self, int node, long long threshold, Buffer out) except -1 nogil

@cython.final
cdef class Projector:
    cdef Buffer _marks, _table
    cdef Mark* marks
    cdef int* table
    cdef int shift
    cdef int _begin(self, int rows) except -1 nogil
    cdef int _merge(self, Row* row, Cell* cells, bint exact, Rows out) except -1 nogil
    cdef int fork(
        self, Rows rows, int first, int last, Sums* kept, int count, long long threshold, Fork out
    ) except -1 nogil
    cdef int _deliver(self, Row* row, Fork out) except -1 nogil
    cdef int project(self, Fork fork, Branch* branch, Rows out) except -1 nogil
