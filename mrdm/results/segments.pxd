from mrdm.kernel.buffers cimport Buffer

cdef class Joiner:
    cdef Buffer text, ends, lines
