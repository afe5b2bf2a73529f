"""The arrays of a pack and a matcher. The `.pxd` beside this file describes their elements."""

import cython
from cython import address, sizeof
from cython.cimports.mrdm.matching.arrays import Node, Visit, p_Node, p_Visit

if not cython.compiled:
    from mrdm.runtime.buffers import Buffer


class Nodes(Buffer):
    data: p_Node

    def __init__(self) -> None:
        self.view(address(self.data), sizeof(Node))


class Visits(Buffer):
    data: p_Visit

    def __init__(self) -> None:
        self.view(address(self.data), sizeof(Visit))
