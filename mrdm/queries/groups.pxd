cimport cython
from mrdm.queries.alphabet cimport Alphabet
from mrdm.runtime.buffers cimport Buffer, sort_words
from mrdm.runtime.sequences cimport Sequences, hash_ints

@cython.final
cdef class FactGroups:
    cdef Alphabet alphabet
    cdef Buffer scope_slots, facts, members, ends
    cdef Sequences objects

    cdef int* fact(self, Py_ssize_t member) noexcept nogil
    cdef bint holds(self, int* fact) noexcept nogil
    cdef bint _is_among(self, int* fact, int member, int end, int step) noexcept nogil
    cdef int _add(self, int* rows, Py_ssize_t width, int count) except -1 nogil
    cdef int _group_of(self, int* fact, int* group) noexcept nogil
    cdef int _label_members(self) except -1
    cdef void _sort_and_drop_repeats(self) noexcept
