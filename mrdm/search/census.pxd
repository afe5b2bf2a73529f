cimport cython
from mrdm.runtime.buffers cimport Buffer
from mrdm.search.cells cimport Cells
from mrdm.search.frames cimport Stem
from mrdm.search.job cimport Job

@cython.final
cdef class Census:
    cdef Job job
    cdef Cells cells
    cdef Buffer seen_cells, seen_literals, key_ends, firsts
    cdef unsigned long long visit, build

    cdef void begin(self) noexcept nogil
    cdef int count(self, Stem stem) except -1 nogil
    cdef int _list_keys(self, Stem stem) except -1 nogil
    cdef inline int _count_key(self, int number) except -1 nogil
