cimport cython
from mrdm.runtime.buffers cimport Buffer
from mrdm.runtime.locks cimport lock, unlock
from mrdm.runtime.sequences cimport Sequences, hash_ints

cdef enum:
    OPEN = 0
    STARTED = 1
    COMPLETE = 2

# One more than the most room with which a claim was started, and completed.
cdef struct Progress:
    short started, completed

ctypedef Progress* p_Progress

@cython.final
cdef class Shard(Buffer):
    cdef p_Progress data
    cdef int flag
    cdef Sequences codes

    cdef int find(self, Buffer code, unsigned long long hashed) except -1 nogil
    cdef int advance(self, int index, int room, int state) noexcept nogil

@cython.final
cdef class Claims:
    cdef list owned
    cdef void* shards[64]

    cdef int on_stem(self, Buffer code) except -1 nogil
    cdef int on_query(self, int claim) noexcept nogil
    cdef int start(self, int claim, int room) noexcept nogil
    cdef int finish(self, int claim, int room) noexcept nogil
    cdef bint is_complete(self, int claim, int room) noexcept nogil
    cdef inline int _advance(self, int claim, int room, int state) noexcept nogil
