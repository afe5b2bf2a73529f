"""The closed queries of several pieces.

Each piece of a closed query is closed, and so is every choice of pieces that keeps the literals on
the key. So those go with the last piece in the catalog's order, and earlier pieces join it one by
one for as long as the query stays frequent and closed. That meets each query once.
"""

import cython
from cython import Py_ssize_t, bint, cast, p_longlong, p_void, ulonglong
from cython.cimports.mrdm.runtime.bits import EVERY_BIT, ONE, lowest_bit
from cython.cimports.mrdm.search.structs import Bits, p_Bits, p_Block, p_Item

if not cython.compiled:
    from mrdm.queries.canonical import Canonizer
    from mrdm.queries.collector import Collector
    from mrdm.runtime.buffers import Buffer
    from mrdm.search.blocks import Projector
    from mrdm.search.frames import Stack, Table
    from mrdm.search.job import Job
    from mrdm.search.pieces import Catalog, Piece
    from mrdm.search.product import Product
    from mrdm.search.stocks import stock_of, well_stocked


class Combiner:
    def __init__(self, job: Job, catalog: Catalog, collector: Collector) -> None:
        self.job = job
        self.catalog = catalog
        self.collector = collector
        self.canonizer = Canonizer(job.alphabet)
        self.product = Product(job)
        self.projector = Projector(job.min_count)
        self.tables = Stack(Table)
        self.keys = Buffer()
        self.tally = Buffer(8)
        self.extent = Buffer(cython.sizeof(Bits))
        self.bare = Buffer()

    def combine(self, first: Piece, keys: Buffer) -> cython.int:
        self.extent.size = 0
        bits = cast(p_Bits, self.extent.ints)
        for index in range(keys.size):
            if not index or bits.owner != keys.ints[index] >> 6:
                bits = cast(p_Bits, self.extent.add(1))
                bits.owner, bits.rows = keys.ints[index] >> 6, 0
            bits.rows |= ONE << (keys.ints[index] & 63)
        self.product.put(0, first, -1)
        rank = self._rank(first)
        limit: cython.int = rank + 1 if rank >= 0 else self.catalog.codes.size
        table: p_void = self.tables.fresh(0)
        bits = cast(p_Bits, self.extent.ints)
        return self._extend(
            self.catalog.table, bits, self.extent.size, limit, 1, cast(Table, table)
        )

    def _rank(self, piece: Piece) -> cython.int:
        """The piece's place in the catalog, key literals aside, or -1 if it is too large."""
        arity, stride = self.job.alphabet.key_arity, self.job.alphabet.stride
        if self.catalog.ends.ints[piece.variables - 1] == self.catalog.codes.size:
            return -1
        self.bare.size = 0
        for index in range(piece.literals.size // stride):
            if self.job.alphabet.variables(piece.literals.ints + index * stride) >> arity:
                self.bare.extend(piece.literals.ints + index * stride, stride)
        self.canonizer.canonize(self.bare.ints, self.bare.size // stride, arity + piece.variables)
        return self.catalog.codes.find(self.canonizer.code.ints, self.canonizer.code.size)

    def _extend(
        self,
        parent: Table,
        extent: p_Bits,
        blocks: Py_ssize_t,
        limit: cython.int,
        depth: cython.int,
        table: Table,
    ) -> cython.int:
        """Add each of the parent's first `limit` items that fits, then go on from those."""
        fitting = self.catalog.ends.ints[self.job.max_vars - self.product.variables]
        limit = min(limit, fitting)
        while limit and cast(p_Item, parent.items.ints)[limit - 1].number >= fitting:
            limit -= 1
        if not self.projector.select(parent, limit, False):
            return 0
        self.projector.project(parent, extent, blocks, table)
        for index in range(table.items.size):
            item = cast(p_Item, table.items.ints) + index
            self._put(depth, item)
            if self.job.counter.stocks.size:
                self._drop_poor_keys(table, item)
            self._list_keys(table, item)
            item.done = not self._report()
            if item.done:
                continue
            rows = cast(p_Bits, table.extents.ints) + item.first
            deeper: p_void = self.tables.fresh(depth)
            self._extend(
                table, rows, item.end - item.first, index + 1, depth + 1, cast(Table, deeper)
            )
        return 0

    def _report(self) -> cython.int:
        """Keep the product if it is wanted. Returns whether it is frequent and closed."""
        keys, count = self.keys.ints, self.keys.size
        if not count or not self.job.wants(keys[0], keys[count - 1], count):
            return False
        literals = self.product.literals.size // self.job.alphabet.stride
        if self.product.variables < self.job.counter.least_variables:
            return self.product.is_closed(self.keys)
        if self.job.counter.absorb(self.keys, literals, self.tally):
            return True
        if not self.product.is_closed(self.keys):
            return False
        self.canonizer.canonize(self.product.literals.ints, literals, self.product.variables)
        self.job.counter.tally(self.keys, self.tally)
        self.collector.add(self.canonizer.code.ints, literals, cast(p_longlong, self.tally.words))
        return True

    def _put(self, depth: cython.int, item: p_Item) -> cython.int:
        piece = cast(p_void, self.catalog.addresses.words[item.number])
        return self.product.put(depth, cast(Piece, piece), item.number)

    def _drop_poor_keys(self, table: Table, item: p_Item) -> cython.void:
        stride = self.job.alphabet.stride
        need = stock_of(self.product.literals.ints, self.product.literals.size // stride, stride)
        for index in range(item.first, item.end):
            extent = cast(p_Bits, table.extents.ints) + index
            first_key = 64 * cast(p_Block, table.blocks.ints)[extent.owner].number
            extent.rows = well_stocked(self.job.counter.stocks.words + first_key, extent.rows, need)

    def _list_keys(self, table: Table, item: p_Item) -> cython.int:
        """Under `distinct`, a key that has each piece may still lack room for all at once.

        A query too small to report needs only one answer, so its later keys go unchecked. One that
        cannot grow needs only the first key of each of the counter's groups.
        """
        self.keys.size = 0
        self.keys.reserve(item.keys)
        self.product.arrange(cython.NULL)
        is_reported: bint = self.product.variables >= self.job.counter.least_variables
        groups = self.job.counter.groups.words
        by_groups: bint = (
            self.job.counter.groups.size > 0 and self.product.variables == self.job.max_vars
        )
        checks: bint = self.job.distinct
        unmet: ulonglong = EVERY_BIT
        for index in range(item.first, item.end):
            extent = cast(p_Bits, table.extents.ints) + index
            first_key = 64 * cast(p_Block, table.blocks.ints)[extent.owner].number
            rows: ulonglong = extent.rows
            while rows:
                key: cython.int = first_key + lowest_bit(rows)
                rows &= rows - 1
                if by_groups and not groups[key] & unmet:
                    continue
                if checks and not self.product.has_answer(key):
                    extent.rows &= ~(ONE << (key & 63))
                    continue
                checks &= is_reported
                unmet &= ~groups[key] if by_groups else EVERY_BIT
                self.keys.ints[self.keys.size] = key
                self.keys.size += 1
        return 0
