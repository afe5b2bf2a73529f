cimport cython
from mrdm.runtime.buffers cimport Buffer

# Which of the objects from 64 * number on are in a set.
cdef struct Word:
    unsigned long long bits
    int number

ctypedef Word* p_Word

cdef struct ObjectSet:
    p_Word words
    int count

ctypedef ObjectSet* p_ObjectSet

@cython.final
cdef class Words(Buffer):
    cdef p_Word data

    cdef int fill_gaps(self, Py_ssize_t first) except -1 nogil

cdef unsigned long long bits_at(p_ObjectSet objects, int number) noexcept nogil
cdef bint meet(p_ObjectSet one, p_ObjectSet other) noexcept nogil
