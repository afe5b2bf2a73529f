"""The arrays of a pack and a matcher. The `.pxd` beside this file describes their elements."""

import cython
from cython import address, sizeof
from cython.cimports.mrdm.matching.arrays import (
    Demand,
    PackNode,
    Visit,
    p_Demand,
    p_PackNode,
    p_Visit,
)

if not cython.compiled:
    from mrdm.runtime.buffers import Buffer


class PackNodes(Buffer):
    data: p_PackNode

    def __init__(self) -> None:
        self.view(address(self.data), sizeof(PackNode))


class Demands(Buffer):
    data: p_Demand

    def __init__(self) -> None:
        self.view(address(self.data), sizeof(Demand))


class Visits(Buffer):
    data: p_Visit

    def __init__(self) -> None:
        self.view(address(self.data), sizeof(Visit))
