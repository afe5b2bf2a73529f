"""One thread's depth-first walk, from stem to stem and through the items of each.

    customer(A)                                   the root
      + item buys(A,cake)
      + step parent(A,NEW)                        a stem
          + item male(B), closed with buys(A,pizza)

Each method that explores returns whether everything below is now known to be found. Later
siblings then do without that literal, as gSpan drops an edge that it has finished.
"""

from __future__ import annotations

import cython
from cython import bint, cast, p_int, p_void
from cython.cimports.libc.string import memcmp
from cython.cimports.mrdm.search.claims import COMPLETE, OPEN
from cython.cimports.mrdm.search.items.arrays import p_Item
from cython.cimports.mrdm.search.stems.arrays import NEW, p_Step

if not cython.compiled:
    from mrdm.queries.canonical import Canonizer
    from mrdm.runtime.buffers import Buffer
    from mrdm.search.items.packing import Packer
    from mrdm.search.items.projecting import Projector
    from mrdm.search.items.projection import Projection
    from mrdm.search.nodes import Node, Stack
    from mrdm.search.pieces.combiner import Combiner
    from mrdm.search.reporter import Reporter, list_keys
    from mrdm.search.stems.matches import Matches
    from mrdm.search.stems.rows import RowBuilder
    from mrdm.search.stems.stem import RowPool, Stem
    from mrdm.search.stems.steps import Planner


class Walker:
    def __init__(self, combiner: Combiner) -> None:
        self.shared, self.keeper = combiner.shared, combiner.keeper
        self.claims = self.shared.claims
        matches: Matches = Matches(self.shared)
        self.builder = RowBuilder(self.shared, matches)
        self.planner = Planner(self.shared, matches)
        self.packer = Packer(matches)
        self.projector = Projector(self.shared.objective.min_count)
        self.canonizer = Canonizer(self.shared.alphabet)
        self.reporter = Reporter(combiner)
        self.stems = Stack(Stem)
        self.projections = Stack(Projection)
        self.pool = RowPool()
        self.keys = Buffer()

    def walk(self) -> None:
        """Search from the key atom."""
        root: Stem = cast(Stem, self.stems.fresh(0))
        with cython.nogil:
            self.pool.equip(root, 0)
            self.builder.build_root(root)
            self._visit(root, cython.NULL, 0)

    def steal(self, victim: Walker) -> bool:
        """Explore one child that another walker has not reached, from as high up as possible."""
        node: Node
        for node in victim.stems.nodes + victim.projections.nodes:
            index: cython.int = node.take(True)
            if index < 0:
                continue
            stem: Stem = cast(Stem, node.stem)
            if node is stem:
                own: Stem = cast(Stem, self.stems.fresh(0))
                with cython.nogil:
                    self._step(stem, stem.steps.data + index, own, 0)
            else:
                parent: Projection = cast(Projection, node)
                child: Projection = cast(Projection, self.projections.fresh(0))
                with cython.nogil:
                    self._add_item(stem, parent, parent.items.data + index, child, 0)
                    self.pool.leave(stem)
            return True
        return False

    def _step(self, parent: Stem, step: p_Step, stem: Stem, depth: cython.int) -> cython.int:
        """Make `stem` the child of this step, and explore it."""
        self._generate(parent, parent.codes.ints + step.literal, stem)
        room = stem.room
        if self.shared.prunes and not self._enters_step(parent, step, stem):
            self.pool.leave(parent)
            step.complete = True
        elif step.claim >= 0 and self.claims.start(step.claim, room) != OPEN:
            self.pool.leave(parent)
        else:
            self.pool.equip(stem, (step.end - step.first) * (2 + parent.variables))
            self.builder.build_child(parent, step, stem)
            self.pool.leave(parent)
            step.complete = self._visit(stem, step, depth)
        if step.complete and step.claim >= 0:
            self.claims.finish(step.claim, room)
        return 0

    def _enters_step(self, parent: Stem, step: p_Step, stem: Stem) -> cython.int:
        """Only a forward child has just these keys. Any other must be built to be offered."""
        self.shared.check()
        self.builder.list_keys(parent, step, self.keys)
        variables = parent.variables + step.fresh
        if step.is_forward:
            return self.keeper.enters(self.keys, stem.generator, variables, stem.room)
        room = stem.room + self.shared.cost
        return self.shared.enters(self.keys, room, variables, self.keeper.tally)

    def _visit(self, stem: Stem, step: p_Step, depth: cython.int) -> cython.int:
        """Close a stem that was just built, and explore it unless its closure is known."""
        self.planner.close(stem)
        wanted: bint = stem.keys.size >= self.shared.objective.min_count
        if wanted and stem.goal >= 0:
            return self._explore(stem, -1, depth)
        if wanted and self.shared.prunes and not (step and step.is_forward):
            wanted = self.keeper.enters(stem.keys, stem.generator, stem.variables, stem.room)
        if not wanted:
            self.pool.leave(stem)
            return True
        claim, room = self._claim(stem), stem.room
        if not step or claim != step.claim:
            state = self.claims.start(claim, room)
            if state != OPEN:
                self.pool.leave(stem)
                return 1 if state == COMPLETE else 0
        complete = self._explore(stem, self.claims.on_query(claim), depth)
        if complete:
            self.claims.finish(claim, room)
        return complete

    def _explore(self, stem: Stem, claim: cython.int, depth: cython.int) -> cython.int:
        """Add items to the stem, if it is settled and has not been met as a query; then steps."""
        state = self.claims.start(claim, stem.room) if claim >= 0 else COMPLETE
        complete: bint = state == COMPLETE
        projection: p_void = self.projections.fresh(0)
        if state == OPEN:
            self._pack(stem, cast(Projection, projection))
        self.planner.plan(stem)
        stem.count_users(stem.steps.size)
        stem.offer(stem.steps.size)
        if state == OPEN:
            self.reporter.report_stem(stem, self.canonizer.code)
            complete = self._specialise(stem, cast(Projection, projection), 0)
            if complete:
                self.claims.finish(claim, stem.room)
        self.pool.leave(stem)
        while (index := stem.take(False)) >= 0:
            child: p_void = self.stems.fresh(depth + 1)
            self._step(stem, stem.steps.data + index, cast(Stem, child), depth + 1)
        room = stem.room - self.shared.cost
        for index in range(stem.steps.size):
            step = stem.steps.data + index
            if not step.complete:
                complete &= step.claim >= 0 and self.claims.is_complete(step.claim, room)
        return complete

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
        projection.offer(projection.items.size)
        while (index := projection.take(False)) >= 0:
            child: p_void = self.projections.fresh(depth + 1)
            item = projection.items.data + index
            self._add_item(stem, projection, item, cast(Projection, child), depth + 1)
        complete: bint = True
        for index in range(projection.items.size):
            item = projection.items.data + index
            complete &= item.done or _must_wait(projection, item)
        return complete

    def _add_item(
        self, stem: Stem, parent: Projection, item: p_Item, child: Projection, depth: cython.int
    ) -> cython.int:
        if _must_wait(parent, item):
            return 0
        child.variables = parent.variables + (item.leaves > 0)
        if item.done or child.variables > self.shared.max_vars:
            item.done = True
            return 0
        self.shared.check()
        self._generate(parent, stem.items.ints + stem.item_ends.ints[item.number], child)
        room = child.room
        if self.shared.prunes:
            list_keys(stem, parent, item, self.keys)
            if not self.keeper.enters(self.keys, child.generator, child.variables, room):
                item.done = True
                return 0
        if not self._close(stem, parent, item, child):
            item.done = True
            return 0
        claim = self.claims.on_query(self._claim(child))
        state = self.claims.start(claim, room)
        if state != OPEN:
            item.done = state == COMPLETE
            return 0
        if not self.shared.prunes:
            list_keys(stem, parent, item, self.keys)
        self.reporter.report_item(stem, parent, item, child, self.keys, self.canonizer.code)
        child.items.size = 0
        keeps_done: bint = not self.shared.cost
        has_room: bint = room > self.shared.last_room
        if has_room and self.projector.select(parent, parent.items.size, keeps_done):
            extent = parent.extents.data + item.first
            self.projector.project(parent, extent, item.end - item.first, True, child)
        child.added.assign(parent.added)
        child.added.push(item.number)
        if self._specialise(stem, child, depth):
            self.claims.finish(claim, room)
            item.done = True
        return 0

    def _close(self, stem: Stem, parent: Projection, item: p_Item, child: Projection) -> cython.int:
        """Give `child` the literals of the item's closure. Returns whether it may be new.

        It is not if one of those is done, unless the way through that one has less room.
        """
        stride = self.shared.alphabet.stride
        self.projector.find_common(parent, item)
        child.literals.assign(parent.literals)
        for place in range(self.projector.common.size):
            other = parent.items.data + self.projector.common.ints[place]
            if other.done and not self.shared.cost:
                return False
            first, end = stem.item_ends.ints[other.number], stem.item_ends.ints[other.number + 1]
            _copy(stem.items.ints + first, end - first, stride, parent.variables, child.literals)
        return True

    def _generate(self, parent: Node, literal: p_int, child: Node) -> cython.int:
        """Give `child` its generator and its room. A backward step may repeat a literal."""
        child.room = parent.room
        if not self.shared.cost:
            return 0
        stride = self.shared.alphabet.stride
        child.generator.assign(parent.generator)
        for index in range(parent.generator.size // stride):
            if not memcmp(parent.generator.ints + index * stride, literal, stride * 4):
                return 0
        child.room -= 1
        return _copy(literal, stride, stride, parent.variables, child.generator)

    def _claim(self, node: Node) -> cython.int:
        length = node.literals.size // self.shared.alphabet.stride
        self.canonizer.canonize(node.literals.ints, length, node.variables)
        return self.claims.on_stem(self.canonizer.code)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(-1)
def _copy(
    literals: p_int, size: cython.int, stride: cython.int, leaf: cython.int, query: Buffer
) -> cython.int:
    """Add literals to a query, with the variable `leaf` in place of NEW."""
    added = query.add(size)
    for index in range(size):
        added[index] = leaf if literals[index] == NEW and index % stride else literals[index]
    return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _must_wait(projection: Projection, item: p_Item) -> bint:
    """A match's second leaf is added only below its first, and so on."""
    waits: bint = item.leaves > 1
    for index in range(projection.added.size if waits else 0):
        waits &= projection.added.ints[index] != item.number - 1
    return waits
