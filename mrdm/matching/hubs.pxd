cimport cython
from mrdm.runtime.buffers cimport Buffer, sort_words
from mrdm.runtime.sequences cimport Sequences
from mrdm.matching.instance cimport Instance

@cython.final
cdef class Hubs:
    cdef readonly object fans
    cdef Instance instance
    cdef Buffer kinds, places, groups, sorted

    cdef int _find_kinds(self) except -1
    cdef int _list_end(self, int first, int end) noexcept
    cdef int _group(self, int first, int end, int slot) except -1
