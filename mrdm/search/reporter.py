"""What happens to each connected query: it is offered, and combined with smaller pieces.

`parent(A,B), male(B)` goes to the keeper. With a variable to spare it also goes, with its rows, to
the combiner, which adds `parent(A,C)`.
"""

import cython
from cython import Py_ssize_t, bint, ulonglong
from cython.cimports.libc.string import memcpy
from cython.cimports.mrdm.runtime.bits import lowest_bit
from cython.cimports.mrdm.search.items.arrays import p_Item

if not cython.compiled:
    from mrdm.runtime.buffers import Buffer
    from mrdm.search.items.projecting import key_ends
    from mrdm.search.items.projection import Projection
    from mrdm.search.nodes import Node
    from mrdm.search.pieces.catalog import Piece
    from mrdm.search.pieces.combiner import Combiner
    from mrdm.search.stems.stem import Counted, Stem


class Reporter:
    """In a walk that collects pieces, it only fills `pieces`. A `code` is a canonical closure."""

    def __init__(self, combiner: Combiner) -> None:
        self.shared = combiner.shared
        self.keeper = combiner.keeper
        self.combiner = combiner
        self.pieces: list[Piece] = []
        self.piece = Piece()

    def report_stem(self, stem: Stem, code: Buffer) -> cython.int:
        self.piece.rows.size = 0
        if self.shared.multiplies_rows and self._is_piece(stem):
            for row in range(stem.row_ends.size - 1):
                self._add_row(stem, row)
        return self._report(stem, stem.keys, code)

    def report_unlisted(self, query: Counted, code: Buffer) -> cython.int:
        self.piece.rows.size = 0
        return self._report(query, query.keys, code)

    def report_item(
        self,
        stem: Stem,
        parent: Projection,
        item: p_Item,
        query: Projection,
        keys: Buffer,
        code: Buffer,
    ) -> cython.int:
        """Report the query whose answers are the rows of an item."""
        self.piece.rows.size = 0
        if self.shared.multiplies_rows and self._is_piece(stem):
            for index in range(item.first, item.end):
                extent = parent.extents.data + index
                first: Py_ssize_t = parent.blocks.data[extent.owner].number
                bits: ulonglong = extent.rows
                while bits:
                    self._add_row(stem, stem.block_rows.ints[64 * first + lowest_bit(bits)])
                    bits &= bits - 1
        return self._report(query, keys, code)

    def _is_piece(self, query: Node) -> bint:
        combines: bint = self.combiner.catalog.size > 0 and query.variables < self.shared.max_vars
        has_own: bint = query.variables > self.shared.alphabet.key_arity
        return has_own and (combines or self.shared.collects_pieces)

    def _add_row(self, stem: Stem, row: Py_ssize_t) -> cython.int:
        arity = self.shared.alphabet.key_arity
        source = stem.rows.ints + row * (1 + stem.variables)
        target = self.piece.rows.add(1 + stem.variables - arity)
        target[0] = source[0]
        memcpy(target + 1, source + 1 + arity, (stem.variables - arity) * 4)
        return 0

    def _report(self, query: Node, keys: Buffer, code: Buffer) -> cython.int:
        if self.shared.counts_literals:
            self.keeper.offer(keys, query.generator, query.variables, False)
        else:
            self.keeper.offer(keys, code, query.variables, True)
        if not self._is_piece(query):
            return 0
        self.piece.variables = query.variables - self.shared.alphabet.key_arity
        if self.shared.counts_literals:
            self.piece.literals.assign(query.generator)
            self.piece.size = self.shared.room - query.room
        else:
            self.piece.literals.assign(query.literals)
            self.piece.size = self.piece.variables
        if not self.shared.collects_pieces:
            return self.combiner.combine(self.piece, keys)
        with cython.gil:
            self.pieces.append(self.piece.copy(keys, code))
        return 0


def list_keys(stem: Stem, parent: Projection, item: p_Item, keys: Buffer) -> cython.int:
    """Fill `keys` with those of an item's rows."""
    keys.reserve(item.keys + 1)
    found = keys.ints
    count: Py_ssize_t = 0
    for index in range(item.first, item.end):
        extent = parent.extents.data + index
        block = parent.blocks.data + extent.owner
        own = stem.block_keys.ints + 64 * cython.cast(Py_ssize_t, block.number)
        bits: ulonglong = key_ends(block, extent.rows)
        # Only a key that spans blocks can come again, and it is alone in each of them.
        count -= count > 0 and bits != 0 and found[count - 1] == own[lowest_bit(bits)]
        while bits:
            found[count] = own[lowest_bit(bits)]
            bits &= bits - 1
            count += 1
    keys.size = count
    return 0
