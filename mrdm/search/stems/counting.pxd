cimport cython
from mrdm.runtime.buffers cimport Buffer
from mrdm.search.stems.matches cimport Matches
from mrdm.search.stems.stem cimport Stem

@cython.final
cdef class Counter:
    cdef Matches matches
    cdef Buffer match_places, literal_places, key_ends, firsts

    cdef int count(self, Stem stem, Buffer statuses) except -1 nogil
    cdef int _list_keys(self, Stem stem) except -1 nogil
    cdef inline int _count_key(self, Stem stem, int key, Py_ssize_t first, Py_ssize_t end) except -1 nogil
    cdef int _meet(self, Stem stem, int known) except -1 nogil
