cimport cython
from mrdm.runtime.buffers cimport Buffer
from mrdm.search.shared cimport Shared
from mrdm.search.stems.arrays cimport Entries
from mrdm.search.stems.entries cimport EntryWriter
from mrdm.search.stems.matches cimport Matches
from mrdm.search.witnesses.solver cimport Solver

@cython.final
cdef class Closer:
    cdef Shared shared
    cdef Solver solver
    cdef Matches matches
    cdef EntryWriter writer
    cdef Entries entries
    cdef Buffer extras, stamps
    cdef unsigned long long stamp

    cdef int close(self, Buffer literals, int variables, Buffer keys) except -1 nogil
    cdef int list_extras(self, Buffer literals, int variables, int* answer) except -1 nogil
    cdef int _fails_somewhere(self, int* literal, Buffer literals, int variables, Buffer keys) except -1 nogil
