"""The queries of several pieces, as the itemsets of a catalog.

    parent(A,B), female(B)   has the keys diana and fred
    parent(A,B), male(B)     has the keys allen and carol, so the two make no product

The literals on the key go with the last piece in the catalog's order, and earlier pieces join it
one by one. That meets each query once.
"""

import cython
from cython import Py_ssize_t, cast, p_void, ulonglong
from cython.cimports.mrdm.runtime.bits import ONE, lowest_bit
from cython.cimports.mrdm.search.claims import OPEN
from cython.cimports.mrdm.search.items.arrays import p_Item, p_RowSet

if not cython.compiled:
    from mrdm.runtime.buffers import Buffer
    from mrdm.runtime.sequences import hash_ints
    from mrdm.search.items.arrays import RowSets
    from mrdm.search.items.projecting import Projector
    from mrdm.search.items.projection import Projection
    from mrdm.search.keeper import Keeper
    from mrdm.search.nodes import Stack
    from mrdm.search.pieces.catalog import Catalog, Piece, add_key_sets
    from mrdm.search.pieces.product import Product
    from mrdm.search.shared import Shared


class Combiner:
    """Finds closed products. Subclasses may change `partners`, `largest_piece` and `visit`.

    Each piece of a closed query is closed, and so is every choice of its pieces that keeps the
    literals on the key. So a product grows only for as long as it stays closed.
    """

    def __init__(self, shared: Shared, catalog: Catalog) -> None:
        self.shared = shared
        self.catalog = catalog
        self.keeper = Keeper(shared)
        self.product = Product(shared)
        self.projector = Projector(shared.objective.min_count)
        self.projections = Stack(Projection)
        self.keys = Buffer()
        self.code = Buffer()
        self.extent = RowSets()

    def combine(self, first: Piece, keys: Buffer) -> cython.int:
        self.product.put(0, first, -1)
        limit = self.partners(first, keys)
        self.extent.size = 0
        if not limit:
            return 0
        add_key_sets(keys, self.extent)
        child: p_void = self.projections.fresh(0)
        extent, blocks = self.extent.data, self.extent.size
        return self._extend(
            self.catalog.projection, extent, blocks, keys.size, limit, cast(Projection, child)
        )

    def partners(self, first: Piece, keys: Buffer) -> cython.int:
        """How many of the catalog's pieces may join this one: those up to its own place."""
        arity, stride = self.shared.alphabet.key_arity, self.shared.alphabet.stride
        size: cython.int = self.catalog.size
        if self.catalog.ends.ints[first.size - 1] == size:
            return size
        self.code.size = 0
        for index in range(first.literals.size // stride):
            if self.shared.alphabet.variables(first.literals.ints + index * stride) >> arity:
                self.code.extend(first.literals.ints + index * stride, stride)
        self.keeper.canonizer.canonize(self.code.ints, self.code.size // stride, arity + first.size)
        self.code.assign(self.keeper.canonizer.code)
        place: cython.int = self.catalog.codes.find(self.code.ints, self.code.size)
        return place + 1 or size

    def largest_piece(self) -> cython.int:
        """The size of the largest piece that the product can take."""
        free: cython.int = self.shared.max_vars - self.product.variables
        return free

    def visit(self, projection: Projection, item: p_Item, before: cython.int) -> cython.int:
        """Offer the product that just took `item`, and had `before` keys. Says whether to go on."""
        self.list_keys(projection, item)
        variables = self.product.variables
        if not self.keeper.enters(self.keys, self.product.literals, variables, self.shared.room):
            return False
        if not self.product.is_closed(self.keys):
            return False
        self.keeper.offer(self.keys, self.product.literals, variables, False)
        return True

    def list_keys(self, projection: Projection, item: p_Item) -> cython.int:
        """Under `distinct`, a key that has each piece may still lack objects for all at once."""
        self.keys.reserve(item.keys)
        self.product.arrange(cython.NULL)
        keys, checks = self.keys.ints, self.shared.distinct
        count: Py_ssize_t = 0
        for index in range(item.first, item.end):
            extent = projection.extents.data + index
            first_key = 64 * projection.blocks.data[extent.owner].number
            rows: ulonglong = extent.rows
            while rows:
                key = keys[count] = first_key + lowest_bit(rows)
                rows &= rows - 1
                if checks and not self.product.has_answer(key):
                    extent.rows &= ~(ONE << (key & 63))
                else:
                    count += 1
        self.keys.size = count
        return 0

    def _extend(
        self,
        parent: Projection,
        extent: p_RowSet,
        blocks: Py_ssize_t,
        keys: cython.int,
        limit: cython.int,
        child: Projection,
    ) -> cython.int:
        """Add each of the parent's first `limit` items that fits, then go on from those."""
        depth, fitting = self.product.size, self.catalog.ends.ints[self.largest_piece()]
        limit = min(limit, fitting)
        while limit and parent.items.data[limit - 1].number >= fitting:
            limit -= 1
        if not self.projector.select(parent, limit, False):
            return 0
        self.shared.check()
        self.projector.project(parent, extent, blocks, False, child)
        free = self.shared.max_vars - self.product.variables
        for index in range(child.items.size):
            item = child.items.data + index
            piece = cast(p_void, self.catalog.addresses.words[item.number])
            item.done = True
            if cast(Piece, piece).variables > free:
                continue
            self.product.put(depth, cast(Piece, piece), item.number)
            if self.visit(child, item, keys):
                item.done = False
                rows, count = child.extents.data + item.first, item.end - item.first
                deeper: p_void = self.projections.fresh(depth)
                self._extend(
                    child, rows, count, self.keys.size, index + 1, cast(Projection, deeper)
                )
        return 0


class GeneratorCombiner(Combiner):
    """Finds products of generators, which need not be closed. The longest piece comes first."""

    def partners(self, first: Piece, keys: Buffer) -> cython.int:
        if not self.shared.distinct:  # then pieces with the same keys make the same products
            hashed = hash_ints(keys.ints, keys.size)
            self.code.size = 0
            code = self.code.add(4)
            code[0], code[1], code[2], code[3] = -1, first.variables, hashed >> 32, hashed
            if (
                self.shared.claims.start(
                    self.shared.claims.on_stem(self.code), self.largest_piece()
                )
                != OPEN
            ):
                return 0
        return self.catalog.ends.ints[first.size]

    def largest_piece(self) -> cython.int:
        length: cython.int = self.product.literals.size // self.shared.alphabet.stride
        first: cython.int = self.product.literal_ends[1] // self.shared.alphabet.stride
        if self.product.variables < self.shared.max_vars and self.shared.room - length < first:
            self.shared.wants_literals = True
        if self.product.variables + self.catalog.most_variables > self.shared.max_vars:
            self.shared.wants_variables = True
        return self.shared.room - length

    def visit(self, projection: Projection, item: p_Item, before: cython.int) -> cython.int:
        if item.keys == before and not self.shared.distinct:
            return False
        self.list_keys(projection, item)
        room = self.shared.room - self.product.literals.size // self.shared.alphabet.stride
        if not self.keeper.enters(self.keys, self.product.literals, self.product.variables, room):
            return False
        self.keeper.offer(self.keys, self.product.literals, self.product.variables, False)
        return True
