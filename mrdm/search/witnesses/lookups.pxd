cimport cython
from mrdm.queries.graph cimport FactGraph
from mrdm.runtime.buffers cimport Buffer, sort_words
from mrdm.runtime.sequences cimport Sequences
from mrdm.search.witnesses.sets cimport Words, p_ObjectSet

# The first object of a context is `top` plus its row, and the second `left` plus its column.
cdef struct Grid:
    int top, left
    unsigned int rows, columns

@cython.final
cdef class Lookup:
    cdef Words words
    cdef Buffer starts
    cdef Sequences contexts
    cdef Grid grid
    cdef double fanout

    cdef void find(self, int value, int slots, p_ObjectSet objects) noexcept nogil
    cdef int _lay_grid(self, int* facts, Py_ssize_t count, int arity, unsigned long long context) except -1 nogil
    cdef int _pair(self, int* fact, unsigned long long context, unsigned long long target, Buffer pairs) except -1 nogil
    cdef int _gather(self, Buffer pairs) except -1 nogil

@cython.final
cdef class Lookups:
    cdef FactGraph graph
    cdef Buffer facts, ends
    cdef dict made
    cdef object lock
    cdef int key_label

    cdef Lookup get(self, int label, unsigned long long context, unsigned long long target)
    cdef int _list_facts(self, bint writes) except -1 nogil

@cython.final
cdef class KnownLookups:
    cdef Lookups lookups
    cdef Sequences codes
    cdef Buffer addresses

    cdef void* get(self, int label, unsigned long long context, unsigned long long target) except NULL nogil
    cdef int _fetch(self, int label, unsigned long long context, unsigned long long target) except -1

cdef void all_objects(void* lookup, p_ObjectSet objects) noexcept nogil
