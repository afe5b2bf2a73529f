from mrdm.runtime.buffers cimport Buffer

cdef class Joiner:
    cdef Buffer text, ends, lines
