from mrdm.runtime.buffers cimport Buffer

cdef class Proof:
    cdef public bint is_late
    cdef long long bound, weight
    cdef Py_ssize_t most, hit_words, width
    cdef object places
    cdef Buffer rows  # for each clause, the bits of its positives and then those of its negatives
    cdef Buffer open  # a row like that for each depth, of the keys that are not covered yet
    cdef Buffer ranked  # for each depth, the clauses that may follow, in the low bits of their rank
    cdef Buffer floors  # beside those, the least that a theory with each can cost
    cdef Buffer sizes, shares, path, best

    cdef int _drop_dominated(self) except -1 nogil
    cdef int _branch(self, Py_ssize_t first, Py_ssize_t end, long long spent) except -1 nogil
    cdef int _rank(self, Py_ssize_t first, Py_ssize_t end, long long spent, unsigned long long* free) except -1 nogil
    cdef int _set_floors(self, Py_ssize_t start, long long spent, long long left, unsigned long long* free) except -1 nogil
