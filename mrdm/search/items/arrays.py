"""The arrays of projections. The `.pxd` beside this file describes their elements."""

import cython
from cython import address, sizeof
from cython.cimports.mrdm.search.items.arrays import (
    Block,
    Item,
    ItemCount,
    RowSet,
    p_Block,
    p_Item,
    p_ItemCount,
    p_RowSet,
)

if not cython.compiled:
    from mrdm.runtime.buffers import Buffer


class Blocks(Buffer):
    data: p_Block

    def __init__(self) -> None:
        self.view(address(self.data), sizeof(Block))


class RowSets(Buffer):
    data: p_RowSet

    def __init__(self) -> None:
        self.view(address(self.data), sizeof(RowSet))


class Items(Buffer):
    data: p_Item

    def __init__(self) -> None:
        self.view(address(self.data), sizeof(Item))


class ItemCounts(Buffer):
    data: p_ItemCount

    def __init__(self) -> None:
        self.view(address(self.data), sizeof(ItemCount))
