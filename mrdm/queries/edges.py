"""The arrays of a `FactGraph`. The `.pxd` beside this file describes their elements."""

import cython
from cython import address, sizeof
from cython.cimports.mrdm.queries.edges import Edge, Vertex, p_Edge, p_Vertex

if not cython.compiled:
    from mrdm.runtime.buffers import Buffer


class Edges(Buffer):
    data: p_Edge

    def __init__(self) -> None:
        self.view(address(self.data), sizeof(Edge))


class Vertices(Buffer):
    data: p_Vertex

    def __init__(self) -> None:
        self.view(address(self.data), sizeof(Vertex))
