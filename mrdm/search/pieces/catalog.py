"""The connected queries that are small enough to be a query's second piece.

With three variables and one key, those are the queries of one variable besides the key's:
`parent(A,B)`, `parent(A,B), male(B)` and `parent(A,B), female(B)`.
"""

from __future__ import annotations

import cython
import numpy as np
from cython import cast, p_void, ulonglong
from cython.cimports.mrdm.runtime.bits import EVERY_BIT, ONE

from mrdm.logic.language import MAX_LITERALS

if not cython.compiled:
    from mrdm.runtime.buffers import Buffer
    from mrdm.runtime.sequences import Sequences
    from mrdm.search.items.arrays import RowSets
    from mrdm.search.items.projection import Projection


class Piece:
    """`variables` counts the non-key ones. A row is a key and their objects, in order of keys.

    Its `size` is that number too or, in a search for generators, its number of literals.
    """

    variables: cython.int
    size: cython.int

    def __init__(self) -> None:
        self.literals = Buffer()
        self.rows = Buffer()
        self.keys = Buffer()
        self.code = Buffer()

    def copy(self, keys: Buffer, code: Buffer) -> Piece:
        piece: Piece = Piece()
        piece.variables, piece.size = self.variables, self.size
        piece.literals.assign(self.literals)
        piece.rows.assign(self.rows)
        piece.keys.assign(keys)
        piece.code.assign(code)
        return piece


class Catalog:
    """Pieces, the smallest first. `ends[n]` of them have a size of at most n.

    `projection` has one row per key and one item per piece. With `by_keys`, a piece is left out if
    another has the same keys and is no larger.
    """

    size: cython.int
    most_variables: cython.int

    def __init__(self, pieces: list[Piece], keys: cython.int, *, by_keys: bool = False) -> None:
        self.pieces: list[Piece] = []
        self.addresses = Buffer(8)
        self.codes = Sequences()
        fewest: dict[bytes, int] = {}
        piece: Piece
        for piece in sorted(pieces, key=_size):
            name = (piece.keys if by_keys else piece.code).to_array().tobytes()
            if name not in fewest or piece.variables < fewest[name]:
                fewest[name] = piece.variables
                self.pieces.append(piece)
                self.addresses.push_word(cast(ulonglong, cast(p_void, piece)))
                self.codes.intern(piece.code.ints, piece.code.size)
                self.most_variables = max(self.most_variables, piece.variables)
        self.size = len(self.pieces)
        sizes = [piece.size for piece in self.pieces]
        self.ends = Buffer.of(np.searchsorted(sizes, np.arange(MAX_LITERALS + 1), "right"))
        self.projection = Projection()
        self._tabulate((keys + 63) // 64)

    def _tabulate(self, blocks: cython.int) -> cython.int:
        own: Projection = self.projection
        own.blocks.pad(blocks, 0)
        own.items.pad(self.size, 0)
        for number in range(self.size):
            item = own.items.data + number
            item.number, item.first = number, own.extents.size
            add_key_sets(self.pieces[number].keys, own.extents)
            item.end = own.extents.size
        for place in range(own.extents.size):
            own.blocks.data[own.extents.data[place].owner].end += 1
        for index in range(blocks):
            block = own.blocks.data + index
            block.number, block.key, block.ends = index, index, EVERY_BIT
            block.first = own.row_sets.size
            own.row_sets.add(block.end)
            block.end = block.first
        for number in range(self.size):
            item = own.items.data + number
            for place in range(item.first, item.end):
                extent = own.extents.data + place
                block = own.blocks.data + extent.owner
                row_set = own.row_sets.data + block.end
                row_set.owner, row_set.rows = number, extent.rows
                block.end += 1
        return 0


def add_key_sets(keys: Buffer, sets: RowSets) -> cython.int:
    """Append sorted keys as the rows of blocks, where key k is row k."""
    for index in range(keys.size):
        key = keys.ints[index]
        if not index or sets.data[sets.size - 1].owner != key >> 6:
            sets.pad(sets.size + 1, 0)
            sets.data[sets.size - 1].owner = key >> 6
        sets.data[sets.size - 1].rows |= ONE << (key & 63)
    return 0


def _size(piece: Piece) -> tuple[int, int]:
    return piece.size, piece.variables
