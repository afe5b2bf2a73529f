cimport cython
from mrdm.runtime.buffers cimport Buffer
from mrdm.runtime.sequences cimport Sequences, hash_ints
from mrdm.runtime.locks cimport lock, unlock

@cython.final
cdef class Shard:
    cdef int flag
    cdef Sequences codes
    cdef Buffer states

    cdef int find(self, Buffer code, unsigned long long hashed) except -1 nogil
    cdef int advance(self, int index, int state) noexcept nogil

@cython.final
cdef class Claims:
    cdef list owned
    cdef void* shards[64]

    cdef int on_stem(self, Buffer code) except -1 nogil
    cdef int on_query(self, int claim) noexcept nogil
    cdef int advance(self, int claim, int state) noexcept nogil
