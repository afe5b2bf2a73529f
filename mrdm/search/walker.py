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
from cython import bint, cast, p_void
from cython.cimports.mrdm.search.claims import COMPLETE, OPEN
from cython.cimports.mrdm.search.stems.arrays import p_Step

if not cython.compiled:
    from mrdm.queries.canonical import Canonizer
    from mrdm.runtime.buffers import Buffer
    from mrdm.search.items.walking import ItemWalker
    from mrdm.search.nodes import Stack
    from mrdm.search.pieces.combiner import Combiner
    from mrdm.search.reporter import Reporter
    from mrdm.search.stems.matches import Matches
    from mrdm.search.stems.rows import RowBuilder
    from mrdm.search.stems.stem import RowPool, Stem
    from mrdm.search.stems.steps import Planner
    from mrdm.search.witnesses.itemsets import ItemsetWalker
    from mrdm.search.witnesses.sifting import Sifter
    from mrdm.search.witnesses.unlisted import UnlistedBuilder


class Walker:
    def __init__(self, combiner: Combiner) -> None:
        self.shared, self.keeper = combiner.shared, combiner.keeper
        self.claims = self.shared.claims
        matches: Matches = Matches(self.shared)
        self.builder = RowBuilder(self.shared, matches)
        self.planner = Planner(self.shared, matches)
        self.canonizer = Canonizer(self.shared.alphabet)
        self.reporter = Reporter(combiner)
        self.stems = Stack(Stem)
        self.pool = RowPool()
        self.items = ItemWalker(self.reporter, matches, self.pool)
        self.sifter = Sifter(combiner.product.closer)
        self.unlisted = UnlistedBuilder(self.sifter, matches)
        self.itemsets = ItemsetWalker(self.reporter, self.sifter)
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
        stem: Stem
        for stem in victim.stems.nodes.copy():
            index: cython.int = stem.take(True)
            if index >= 0:
                own: Stem = cast(Stem, self.stems.fresh(0))
                with cython.nogil:
                    self._step(stem, stem.steps.data + index, own, 0)
                return True
        return self.items.steal(victim.items) or self.itemsets.steal(victim.itemsets)

    def _step(self, parent: Stem, step: p_Step, stem: Stem, depth: cython.int) -> cython.int:
        """Make `stem` the child of this step, and explore it."""
        literal = parent.codes.ints + step.literal
        stem.generate(parent, literal, self.shared.alphabet.stride, self.shared.counts_literals)
        room = stem.room
        if self.shared.prunes and not self._enters_step(parent, step, stem):
            self.pool.leave(parent)
            step.complete = True
        elif step.claim >= 0 and self.claims.start(step.claim, room) != OPEN:
            self.pool.leave(parent)
        else:
            self.pool.equip(stem, (step.end - step.first) * (2 + parent.variables))
            if not (parent.is_listed and self.builder.build_child(parent, step, stem)):
                self._list_keys(parent, step, stem.keys)
                self.unlisted.build_child(parent, step, stem)
            self.pool.leave(parent)
            step.complete = self._visit(stem, step, depth)
        if step.complete and step.claim >= 0:
            self.claims.finish(step.claim, room)
        return 0

    def _enters_step(self, parent: Stem, step: p_Step, stem: Stem) -> cython.int:
        """Only a forward child has just these keys. Any other must be built to be offered."""
        self.shared.check()
        self._list_keys(parent, step, self.keys)
        variables = parent.variables + step.fresh
        if step.is_forward:
            return self.keeper.enters(self.keys, stem.generator, variables, stem.room)
        room = stem.room + self.shared.counts_literals
        return self.shared.enters(self.keys, room, variables, self.keeper.tally)

    def _list_keys(self, parent: Stem, step: p_Step, keys: Buffer) -> cython.int:
        if parent.is_listed:
            return self.builder.list_keys(parent, step, keys)
        return self.sifter.list_keys(parent, step.candidate, keys)

    def _visit(self, stem: Stem, step: p_Step, depth: cython.int) -> cython.int:
        """Close a stem that was just built, and explore it unless its closure is known."""
        self.planner.close(stem)
        wanted: bint = stem.keys.size >= self.shared.objective.min_count
        if wanted and stem.unlinked >= 0:
            return self._explore(stem, -1, depth)
        if wanted and self.shared.prunes and not (step and step.is_forward):
            wanted = self.keeper.enters(stem.keys, stem.generator, stem.variables, stem.room)
        if not wanted:
            self.pool.leave(stem)
            return True
        stem.canonize(self.canonizer)
        claim, room = self.claims.on_stem(self.canonizer.code), stem.room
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
        if not stem.is_listed and stem.unlinked < 0:
            self.sifter.count(stem)
        if state == OPEN:
            self.items.pack(stem) if stem.is_listed else self.itemsets.pack(stem)
        self.planner.plan(stem)
        stem.count_users(stem.steps.size)
        stem.share(stem.steps.size)
        if state == OPEN:
            self.reporter.report_stem(stem, self.canonizer.code)
            complete = self.items.walk(stem) if stem.is_listed else self.itemsets.walk()
            if complete:
                self.claims.finish(claim, stem.room)
        self.pool.leave(stem)
        while (index := stem.take(False)) >= 0:
            child: p_void = self.stems.fresh(depth + 1)
            self._step(stem, stem.steps.data + index, cast(Stem, child), depth + 1)
        room = stem.room - self.shared.counts_literals
        for index in range(stem.steps.size):
            step = stem.steps.data + index
            if not step.complete:
                complete &= step.claim >= 0 and self.claims.is_complete(step.claim, room)
        return complete
