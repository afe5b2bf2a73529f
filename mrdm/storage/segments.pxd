from mrdm.runtime.buffers cimport Buffer, data_of

cdef class Joiner:
    cdef Buffer text, ends, lines
