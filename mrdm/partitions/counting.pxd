from mrdm.queries.flat cimport FlatQueries
from mrdm.runtime.buffers cimport Buffer
from mrdm.search.objective cimport Counting, Objective

cdef class Merging(Objective):
    cdef Buffer sizes, merged, starts, sites, tallies, groups, label_counts
    cdef int site_count, diff_keys, variables

    cdef int enters(self, Buffer keys, int length, int variables, Buffer scratch) except -1 nogil
    cdef int keeps(self, Buffer keys, int length, int variables, Buffer tally) except -1 nogil
    cdef int absorb(self, Buffer keys, int length, Buffer tally) except -1 nogil
    cdef int _add_up(self, Buffer keys, Buffer tally) except -1 nogil

cdef class Answering(Counting):
    cdef int own_keys

    cdef int enters(self, Buffer keys, int length, int variables, Buffer scratch) except -1 nogil
    cdef int keeps(self, Buffer keys, int length, int variables, Buffer tally) except -1 nogil

cdef unsigned long long count_labels(int* literals, int count, int stride) noexcept nogil
