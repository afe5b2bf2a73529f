"""The connected closed queries that are small enough to be a query's second piece."""

from __future__ import annotations

from operator import attrgetter

import cython
import numpy as np
from cython import cast, p_void, ulonglong
from cython.cimports.mrdm.runtime.bits import EVERY_BIT, ONE
from cython.cimports.mrdm.search.structs import p_Bits, p_Block, p_Item

if not cython.compiled:
    from mrdm.runtime.buffers import Buffer
    from mrdm.runtime.sequences import Sequences
    from mrdm.search.frames import Table


class Piece:
    """`variables` counts the non-key ones. A row is a key and their objects, in order of keys."""

    variables: cython.int

    def __init__(self) -> None:
        self.literals = Buffer()
        self.code = Buffer()
        self.rows = Buffer()

    def copy(self) -> Piece:
        piece: Piece = Piece()
        piece.variables = self.variables
        piece.literals.assign(self.literals)
        piece.code.assign(self.code)
        piece.rows.assign(self.rows)
        return piece


class Catalog:
    """Pieces, the smallest first. `ends[n]` of them have at most n variables.

    `table` has one row per key and one item per piece.
    """

    def __init__(self, pieces: list[Piece], keys: cython.int) -> None:
        self.pieces = sorted(pieces, key=attrgetter("variables"))
        sizes = [piece.variables for piece in self.pieces]
        self.ends = Buffer.of(np.searchsorted(sizes, np.arange(65), "right"))
        self.addresses = Buffer(8)
        self.codes = Sequences()
        self.table = Table()
        piece: Piece
        for piece in self.pieces:
            self.addresses.push_word(cast(ulonglong, cast(p_void, piece)))
            self.codes.intern(piece.code.ints, piece.code.size)
        self._tabulate((keys + 63) // 64)

    def _tabulate(self, blocks: cython.int) -> cython.int:
        self.table.blocks.pad(blocks, 0)
        self.table.items.pad(len(self.pieces), 0)
        first_block = cast(p_Block, self.table.blocks.ints)
        by_piece: Buffer = self.table.extents
        piece: Piece
        for number, piece in enumerate(self.pieces):
            item = cast(p_Item, self.table.items.ints) + cast(cython.int, number)
            item.number, item.first = number, by_piece.size
            bits = cast(p_Bits, by_piece.ints)
            for row in range(piece.rows.size // (1 + piece.variables)):
                key = piece.rows.ints[row * (1 + piece.variables)]
                if by_piece.size == item.first or bits.owner != key >> 6:
                    bits = cast(p_Bits, by_piece.add(1))
                    bits.owner, bits.rows = key >> 6, 0
                    first_block[bits.owner].end += 1
                bits.rows |= ONE << (key & 63)
            item.end = by_piece.size
        for index in range(blocks):
            block = first_block + index
            block.number, block.key, block.ends = index, index, EVERY_BIT
            block.first = self.table.entries.size
            self.table.entries.add(block.end)
            block.end = block.first
        for index in range(self.table.items.size):
            item = cast(p_Item, self.table.items.ints) + index
            for place in range(item.first, item.end):
                bits = cast(p_Bits, by_piece.ints) + place
                entry = cast(p_Bits, self.table.entries.ints) + first_block[bits.owner].end
                first_block[bits.owner].end += 1
                entry.owner, entry.rows = index, bits.rows
        return 0
