cimport cython
from mrdm.kernel.alphabet cimport Alphabet
from mrdm.kernel.buffers cimport Buffer
from mrdm.miner.claims cimport Claims
from mrdm.miner.network cimport Network

@cython.final
cdef class Job:
    cdef Alphabet alphabet
    cdef Network network
    cdef Claims claims
    cdef Buffer key_classes, key_numbers
    cdef int max_vars, min_count, tally_width
    cdef bint distinct, collects_pieces
    cdef public bint stopped

    cdef int check(self) except -1 nogil
    cdef int tally(self, Buffer keys, Buffer tally) except -1 nogil
