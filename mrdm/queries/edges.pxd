cimport cython
from mrdm.runtime.buffers cimport Buffer

# All the facts on one set of objects, seen from one of them.
cdef struct Edge:
    int scope      # the key that the facts name in their scope slot, or -1
    int edge_type  # which labels hold, and which object is in which slot
    int other      # the other object, or its own if width is 0, or an index into `wide_others`
    int width      # how many other objects
    int run        # how many edges from here on differ only in `other`; 1 unless width is 1

# The edges of one object.
cdef struct Vertex:
    int first, end
    int scope      # the one scope that they name, or -1 for none; MIXED if they need a closer look
    int twin       # the nearest earlier object that has the same edges, or -1

ctypedef Edge* p_Edge
ctypedef Vertex* p_Vertex

cdef enum:
    SCOPE = -1
    MIXED = -2
    LONG_RUN = 10

@cython.final
cdef class Edges(Buffer):
    cdef p_Edge data

@cython.final
cdef class Vertices(Buffer):
    cdef p_Vertex data
