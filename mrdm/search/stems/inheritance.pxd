cimport cython
from mrdm.runtime.buffers cimport Buffer
from mrdm.search.shared cimport Shared
from mrdm.search.stems.matches cimport Matches
from mrdm.search.stems.stem cimport Stem

@cython.final
cdef class Inheritance:
    cdef Shared shared
    cdef Matches matches
    cdef Buffer numbers, resolved, statuses
    cdef int free_variables

    cdef int begin(self, Stem parent, Stem stem) except -1 nogil
    cdef int add_reverse(self, int edge_type, int origin, int variable, Stem stem) except -1 nogil
    cdef int resolve(self, Stem parent, int place) except -1 nogil
    cdef inline int _hand_down(self, int literal, int status) except -1 nogil
