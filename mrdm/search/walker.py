"""One thread's depth-first walk.

Each method that explores returns whether everything below is now known to be found. Later
siblings then do without that literal, as gSpan drops an edge that it has finished.
"""

from __future__ import annotations

import cython
from cython import Py_ssize_t, bint, cast, p_int, p_void
from cython.cimports.mrdm.runtime.bits import leading_zeros, lowest_bit
from cython.cimports.mrdm.search.structs import (
    COMPLETE,
    NEW,
    OPEN,
    STARTED,
    p_Bits,
    p_Block,
    p_Item,
    p_Step,
)

if not cython.compiled:
    from mrdm.queries.canonical import Canonizer
    from mrdm.search.blocks import Projector
    from mrdm.search.census import Census
    from mrdm.search.frames import Depot, Fork, Stack, Stem, Table
    from mrdm.search.job import Job
    from mrdm.search.packing import Packer
    from mrdm.search.pieces import Catalog
    from mrdm.search.reporter import Reporter
    from mrdm.search.rows import RowBuilder
    from mrdm.search.steps import Planner


class Walker:
    def __init__(self, job: Job, catalog: Catalog) -> None:
        self.job = job
        census: Census = Census(job)
        self.builder = RowBuilder(job, census)
        self.planner = Planner(census)
        self.packer = Packer(census)
        self.projector = Projector(job.min_count)
        self.canonizer = Canonizer(job.alphabet)
        self.reporter = Reporter(job, catalog)
        self.stems = Stack(Stem)
        self.tables = Stack(Table)
        self.depot = Depot()

    def walk(self) -> None:
        """Search from the key atom."""
        with cython.nogil:
            root: p_void = self.stems.fresh(0)
            self.depot.equip(cast(Stem, root), 0)
            self.builder.build_root(cast(Stem, root))
            self._visit(cast(Stem, root), cython.NULL, 0)

    def steal(self, victim: Walker) -> bool:
        """Explore one child that another walker has not reached, from as high up as possible."""
        fork: Fork
        for fork in victim.stems.frames + victim.tables.frames:
            index: cython.int = fork.take(True)
            if index < 0:
                continue
            stem: Stem = cast(Stem, fork.stem)
            if fork is stem:
                with cython.nogil:
                    self._step(stem, index, 0)
            else:
                with cython.nogil:
                    table: p_void = self.tables.fresh(0)
                    self._add_item(stem, cast(Table, fork), index, cast(Table, table), 0)
                    self.depot.leave(stem)
            return True
        return False

    def _step(self, parent: Stem, index: cython.int, depth: cython.int) -> cython.int:
        step = cast(p_Step, parent.steps.ints) + index
        if step.claim >= 0 and self.job.claims.advance(step.claim, STARTED) != OPEN:
            return self.depot.leave(parent)
        stem: p_void = self.stems.fresh(depth)
        self.depot.equip(cast(Stem, stem), (step.end - step.first) * (2 + parent.variables))
        self.builder.build_child(parent, step, cast(Stem, stem))
        self.depot.leave(parent)
        step.complete = self._visit(cast(Stem, stem), step, depth)
        if step.complete and step.claim >= 0:
            self.job.claims.advance(step.claim, COMPLETE)
        return 0

    def _visit(self, stem: Stem, step: p_Step, depth: cython.int) -> cython.int:
        """Close a stem that was just built, and explore it unless its closure is known."""
        keys, count = stem.keys.ints, stem.keys.size
        if not count or not self.job.wants(keys[0], keys[count - 1], count):
            self.depot.leave(stem)
            return True
        self.planner.close(stem)
        if stem.goal >= 0:
            return self._explore(stem, -1, depth)
        claim = self._claim(stem.literals.ints, stem.literals.size, stem.variables)
        if not step or claim != step.claim:
            state = self.job.claims.advance(claim, STARTED)
            if state != OPEN:
                self.depot.leave(stem)
                return 1 if state == COMPLETE else 0
        complete = self._explore(stem, self.job.claims.on_query(claim), depth)
        if complete:
            self.job.claims.advance(claim, COMPLETE)
        return complete

    def _explore(self, stem: Stem, claim: cython.int, depth: cython.int) -> cython.int:
        """Specialise the stem, if it is settled and has not been met as a query; then grow it."""
        state = self.job.claims.advance(claim, STARTED) if claim >= 0 else COMPLETE
        complete: bint = state == COMPLETE
        table: p_void = self.tables.fresh(0)
        if state == OPEN:
            self._tabulate(stem, cast(Table, table))
        self.planner.plan(stem)
        stem.count_users(stem.steps.size)
        stem.offer(stem.steps.size)
        if state == OPEN:
            self.reporter.report_stem(stem, self.canonizer.code)
            complete = self._specialise(stem, cast(Table, table), 0)
            if complete:
                self.job.claims.advance(claim, COMPLETE)
        self.depot.leave(stem)
        while (index := stem.take(False)) >= 0:
            self._step(stem, index, depth + 1)
        for index in range(stem.steps.size):
            step = cast(p_Step, stem.steps.ints) + index
            if not step.complete:
                complete &= (
                    step.claim >= 0 and self.job.claims.advance(step.claim, OPEN) == COMPLETE
                )
        return complete

    def _tabulate(self, stem: Stem, table: Table) -> cython.int:
        items = self.packer.pack(stem, table)
        table.literals.assign(stem.literals)
        table.variables, table.added.size = stem.variables, 0
        self.projector.index(table, items, True)
        for index in range(table.items.size):
            item = cast(p_Item, table.items.ints) + index
            item.leaves = stem.item_leaves.ints[item.number]
        return 0

    def _specialise(self, stem: Stem, table: Table, depth: cython.int) -> cython.int:
        """Find the closed queries that add items of this table, and no variable but leaves."""
        table.stem = cast(p_void, stem)
        table.offer(table.items.size)
        while (index := table.take(False)) >= 0:
            deeper: p_void = self.tables.fresh(depth + 1)
            self._add_item(stem, table, index, cast(Table, deeper), depth + 1)
        complete: bint = True
        for index in range(table.items.size):
            item = cast(p_Item, table.items.ints) + index
            complete &= item.done or _must_wait(table, item)
        return complete

    def _add_item(
        self, stem: Stem, parent: Table, index: cython.int, table: Table, depth: cython.int
    ) -> cython.int:
        item = cast(p_Item, parent.items.ints) + index
        if _must_wait(parent, item):
            return 0
        table.variables = parent.variables + (item.leaves > 0)
        if item.done or table.variables > self.job.max_vars or not self._wants(stem, parent, item):
            item.done = True
            return 0
        self.job.check()
        self._close(stem, parent, item, table)
        claim: cython.int = -1
        if not item.done:
            claim = self._claim(table.literals.ints, table.literals.size, table.variables)
            claim = self.job.claims.on_query(claim)
        state = self.job.claims.advance(claim, STARTED) if claim >= 0 else COMPLETE
        if state != OPEN:
            item.done = state == COMPLETE
            return 0
        self.reporter.report_item(stem, parent, item, table, self.canonizer.code)
        table.items.size = 0
        if self.projector.select(parent, parent.items.size, True):
            extent = cast(p_Bits, parent.extents.ints) + item.first
            self.projector.project(parent, extent, item.end - item.first, table)
        table.added.assign(parent.added)
        table.added.push(item.number)
        if self._specialise(stem, table, depth):
            self.job.claims.advance(claim, COMPLETE)
            item.done = True
        return 0

    def _close(self, stem: Stem, parent: Table, item: p_Item, table: Table) -> cython.int:
        """Give `table` the literals of the item's closure. The item is done if one of those is."""
        stride = self.job.alphabet.stride
        self.projector.find_common(parent, item)
        table.literals.assign(parent.literals)
        for place in range(self.projector.common.size):
            other = cast(p_Item, parent.items.ints) + self.projector.common.ints[place]
            item.done |= other.done
            first, end = stem.item_ends.ints[other.number], stem.item_ends.ints[other.number + 1]
            added = table.literals.add(end - first)
            for index in range(end - first):
                value = stem.items.ints[first + index]
                added[index] = parent.variables if value == NEW and index % stride else value
        return 0

    def _wants(self, stem: Stem, table: Table, item: p_Item) -> bint:
        extents, blocks = cast(p_Bits, table.extents.ints), cast(p_Block, table.blocks.ints)
        first, last = extents + item.first, extents + (item.end - 1)
        return self.job.wants(
            stem.key_at(blocks[first.owner].number, lowest_bit(first.rows)),
            stem.key_at(blocks[last.owner].number, 63 - leading_zeros(last.rows)),
            item.keys,
        )

    def _claim(self, literals: p_int, length: Py_ssize_t, variables: cython.int) -> cython.int:
        self.canonizer.canonize(literals, length // self.job.alphabet.stride, variables)
        return self.job.claims.on_stem(self.canonizer.code)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _must_wait(table: Table, item: p_Item) -> bint:
    """A cell's second leaf is added only below its first, and so on."""
    waits: bint = item.leaves > 1
    for index in range(table.added.size):
        waits &= table.added.ints[index] != item.number - 1
    return waits
