"""One thread's depth-first walk through the items of a stem.

    parent(A,B)                                   the stem
      + item male(B), closed with buys(A,pizza)
          + item tall(B)
      + item tall(B), which now does without male(B)

An item is *done* when every query with it is found, and a closure that adds one is not new.

The root has no variable to rename and no other stem that could meet its queries. There an item
counts as done for all later ones from the start, so it needs no claims: that is the
prefix-preserving closure of Uno et al., "LCM ver. 2", 2004.
"""

from __future__ import annotations

import cython
from cython import bint, cast, p_void
from cython.cimports.mrdm.search.claims import COMPLETE, OPEN
from cython.cimports.mrdm.search.items.arrays import p_Item

if not cython.compiled:
    from mrdm.queries.canonical import Canonizer
    from mrdm.runtime.buffers import Buffer
    from mrdm.search.items.packing import Packer
    from mrdm.search.items.projecting import Projector
    from mrdm.search.items.projection import Projection
    from mrdm.search.items.weighted import WeightedWalker
    from mrdm.search.nodes import Stack, add_literals
    from mrdm.search.objective import Counting
    from mrdm.search.reporter import Reporter, list_keys
    from mrdm.search.stems.matches import Matches
    from mrdm.search.stems.stem import RowPool, Stem


class ItemWalker:
    def __init__(self, reporter: Reporter, matches: Matches, pool: RowPool) -> None:
        self.shared, self.keeper, self.reporter = reporter.shared, reporter.keeper, reporter
        self.claims = self.shared.claims
        self.pool = pool
        self.packer = Packer(matches)
        self.projector = Projector(self.shared.objective.min_count)
        self.canonizer = Canonizer(self.shared.alphabet)
        self.projections = Stack(Projection)
        self.keys = Buffer()
        self.weighted = WeightedWalker(self.keeper)
        self.needs_keys = type(self.shared.objective) is not Counting or self.shared.prunes

    def pack(self, stem: Stem) -> cython.int:
        """Take the stem's items, before planning gives its candidates another status."""
        projection: p_void = self.projections.fresh(0)
        return self._pack(stem, cast(Projection, projection))

    def walk(self, stem: Stem) -> cython.int:
        """Add items to the stem that was packed. Returns whether all its queries are found."""
        projection: p_void = self.projections.fresh(0)
        return self._specialise(stem, cast(Projection, projection), 0)

    def steal(self, victim: ItemWalker) -> bool:
        parent: Projection
        for parent in victim.projections.nodes.copy():
            index: cython.int = parent.take(True)
            if index >= 0:
                stem: Stem = cast(Stem, parent.stem)
                child: Projection = cast(Projection, self.projections.fresh(0))
                with cython.nogil:
                    self._add_item(stem, parent, parent.items.data + index, child, 0)
                    self.pool.leave(stem)
                return True
        return self.weighted.steal(victim.weighted, self.pool)

    def _pack(self, stem: Stem, projection: Projection) -> cython.int:
        projection.literals.assign(stem.literals)
        projection.generator.assign(stem.generator)
        projection.variables, projection.room = stem.variables, stem.room
        projection.added.size = projection.items.size = 0
        if stem.room > self.shared.last_room:
            self.projector.index(projection, self.packer.pack(stem, projection), True)
        for index in range(projection.items.size):
            item = projection.items.data + index
            item.leaves = stem.item_leaves.ints[item.number]
        return 0

    def _specialise(self, stem: Stem, projection: Projection, depth: cython.int) -> cython.int:
        """Find the queries that add items of this projection, and no variable but leaves."""
        projection.stem = cast(p_void, stem)
        is_root: bint = self._is_root(stem)
        if is_root and not self.needs_keys and self.weighted.fits(projection):
            projection.canonize(self.canonizer)
            self.weighted.walk(projection, self.canonizer.code)
            return True
        projection.share(projection.items.size)
        while (index := projection.take(False)) >= 0:
            child: p_void = self.projections.fresh(depth + 1)
            item = projection.items.data + index
            self._add_item(stem, projection, item, cast(Projection, child), depth + 1)
        complete: bint = True
        for index in range(0 if is_root else projection.items.size):
            item = projection.items.data + index
            complete &= item.done or _must_wait(projection, item)
        return complete

    def _is_root(self, stem: Stem) -> bint:
        return stem.variables == self.shared.alphabet.key_arity

    def _add_item(
        self, stem: Stem, parent: Projection, item: p_Item, child: Projection, depth: cython.int
    ) -> cython.int:
        if item.done or _must_wait(parent, item):
            return 0
        passed: cython.int = item - parent.items.data if self._is_root(stem) else 0
        is_done: bint = True
        if self._meet(stem, parent, item, passed, child):
            is_done = self._explore(stem, parent, item, passed, child, depth)
        item.done = is_done and not self._is_root(stem)
        return 0

    def _meet(
        self, stem: Stem, parent: Projection, item: p_Item, passed: cython.int, child: Projection
    ) -> cython.int:
        """Make `child` the query with one more item. Returns whether it is wanted, and may be new.

        The parent's first `passed` items count as done.
        """
        child.variables = parent.variables + (item.leaves > 0)
        if child.variables > self.shared.max_vars:
            return False
        self.shared.check()
        literal = stem.items.ints + stem.item_ends.ints[item.number]
        child.generate(parent, literal, self.shared.alphabet.stride, self.shared.counts_literals)
        if self.shared.prunes:
            list_keys(stem, parent, item, self.keys)
            if not self.keeper.enters(self.keys, child.generator, child.variables, child.room):
                return False
        return self._close(stem, parent, item, passed, child)

    def _explore(
        self,
        stem: Stem,
        parent: Projection,
        item: p_Item,
        passed: cython.int,
        child: Projection,
        depth: cython.int,
    ) -> cython.int:
        """Report `child` and go on from it. Returns whether every query with it is found."""
        claim: cython.int = -1
        room = child.room
        if not (self._is_root(stem) and self.shared.counts_literals):
            child.canonize(self.canonizer)
        if not self._is_root(stem):
            claim = self.claims.on_query(self.claims.on_stem(self.canonizer.code))
            state = self.claims.start(claim, room)
            if state != OPEN:
                return 1 if state == COMPLETE else 0
        if not self.shared.prunes:
            list_keys(stem, parent, item, self.keys)
        self.reporter.report_item(stem, parent, item, child, self.keys, self.canonizer.code)
        child.items.size = 0
        keeps_done: bint = not self.shared.counts_literals
        has_room: bint = room > self.shared.last_room
        if has_room and self.projector.select(parent, parent.items.size, keeps_done, passed):
            extent = parent.extents.data + item.first
            self.projector.project(parent, extent, item.end - item.first, True, child)
        child.added.assign(parent.added)
        child.added.push(item.number)
        complete = self._specialise(stem, child, depth)
        if complete and claim >= 0:
            self.claims.finish(claim, room)
        return complete

    def _close(
        self, stem: Stem, parent: Projection, item: p_Item, passed: cython.int, child: Projection
    ) -> cython.int:
        """Give `child` the literals of the item's closure. Returns whether it may be new.

        It is not if one of those is done, unless the way through that one has less room.
        """
        stride = self.shared.alphabet.stride
        self.projector.find_common(parent, item)
        child.literals.assign(parent.literals)
        for place in range(self.projector.common.size):
            index = self.projector.common.ints[place]
            other = parent.items.data + index
            if (other.done or index < passed) and not self.shared.counts_literals:
                return False
            first, end = stem.item_ends.ints[other.number], stem.item_ends.ints[other.number + 1]
            literals = stem.items.ints + first
            add_literals(literals, end - first, stride, parent.variables, child.literals)
        return True


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _must_wait(projection: Projection, item: p_Item) -> bint:
    """A match's second leaf is added only below its first, and so on."""
    waits: bint = item.leaves > 1
    for index in range(projection.added.size if waits else 0):
        waits &= projection.added.ints[index] != item.number - 1
    return waits
