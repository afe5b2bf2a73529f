cimport cython
from mrdm.runtime.buffers cimport Buffer
from mrdm.runtime.sequences cimport Sequences
from mrdm.search.nodes cimport add_literals, has_literal
from mrdm.search.shared cimport Shared
from mrdm.search.stems.arrays cimport p_Candidate
from mrdm.search.stems.stem cimport Counted
from mrdm.search.witnesses.closure cimport Closer
from mrdm.search.witnesses.lookups cimport all_objects
from mrdm.search.witnesses.sets cimport ObjectSet, bits_at
from mrdm.search.witnesses.solver cimport Solver

@cython.final
cdef class Sifter:
    cdef Shared shared
    cdef Closer closer
    cdef Solver solver
    cdef Buffer query, keys, scratch, on_key_sets
    cdef Sequences on_key
    cdef Py_ssize_t width

    cdef int list_keys(self, Counted query, int number, Buffer keys) except -1 nogil
    cdef int begin(self, Counted query) except -1 nogil
    cdef p_Candidate add(self, Counted query, int* literal) except NULL nogil
    cdef int pass_on(self, Counted parent, int number, Counted child) except -1 nogil
    cdef int count(self, Counted query) except -1 nogil
    cdef int _is_promising(self, Counted query, int number) except -1 nogil
    cdef int _sift(self, Counted query, int* literal, p_Candidate candidate) except -1 nogil
    cdef int _sift_on_key(self, Counted query, int* literal, p_Candidate candidate) except -1 nogil
    cdef int _find_keys(self, int* literal, unsigned long long* key_set) except -1 nogil
    cdef inline unsigned long long* _key_set(self, Counted query, int place) noexcept nogil
