cimport cython
from mrdm.queries.canonical cimport Canonizer
from mrdm.runtime.buffers cimport Buffer
from mrdm.runtime.locks cimport lock, unlock

cdef class Node:
    cdef Buffer literals, generator
    cdef int variables, room
    cdef int flag, taken, children, users
    cdef bint lent
    cdef void* stem

    cdef int generate(self, Node parent, int* literal, int stride, int cost) except -1 nogil
    cdef int canonize(self, Canonizer canonizer) except -1 nogil
    cdef void share(self, int children) noexcept nogil
    cdef int take(self, bint steals) noexcept nogil
    cdef int count_users(self, int change) noexcept nogil

@cython.final
cdef class Stack:
    cdef readonly list nodes
    cdef object kind
    cdef Buffer addresses

    cdef void* fresh(self, int depth) except NULL nogil

cdef bint has_literal(Buffer query, int* literal, int stride) noexcept nogil
cdef int add_literals(int* literals, int size, int stride, int variables, Buffer query) except -1 nogil
