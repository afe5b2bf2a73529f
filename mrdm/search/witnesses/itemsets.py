"""One thread's depth-first walk through the items of an unlisted stem, as `items.walking` does it.

    before(B,C), before(B,D)              the stem
      + item before(C,D)
          + item kind(B,start)
      + item kind(B,start), which now does without before(C,D)

An item is a live candidate, and is DEAD once every query with it is found.
"""

from __future__ import annotations

import cython
from cython import bint, cast, p_void, ulonglong
from cython.cimports.mrdm.runtime.bits import bit_count
from cython.cimports.mrdm.search.claims import COMPLETE, OPEN
from cython.cimports.mrdm.search.stems.arrays import DEAD, LIVE, NEW

if not cython.compiled:
    from mrdm.queries.canonical import Canonizer
    from mrdm.runtime.buffers import Buffer, sort_words
    from mrdm.search.nodes import Stack, add_literals
    from mrdm.search.reporter import Reporter
    from mrdm.search.stems.stem import Counted, Stem
    from mrdm.search.witnesses.sifting import Sifter


class ItemsetWalker:
    def __init__(self, reporter: Reporter, sifter: Sifter) -> None:
        self.shared, self.reporter, self.sifter = reporter.shared, reporter, sifter
        self.claims = self.shared.claims
        self.canonizer = Canonizer(self.shared.alphabet)
        self.queries = Stack(Counted)
        self.order = Buffer(8)

    def pack(self, stem: Stem) -> cython.int:
        """Take the stem's items, before planning gives its candidates another status."""
        query: p_void = self.queries.fresh(0)
        return self._pack(stem, cast(Counted, query))

    def walk(self) -> cython.int:
        """Add items to the stem that was packed. Returns whether all its queries are found."""
        query: p_void = self.queries.fresh(0)
        return self._specialise(cast(Counted, query), 0)

    def steal(self, victim: ItemsetWalker) -> bool:
        parent: Counted
        for parent in victim.queries.nodes.copy():
            number: cython.int = parent.take(True)
            if number >= 0:
                child: Counted = cast(Counted, self.queries.fresh(0))
                with cython.nogil:
                    self._add_item(parent, number, child, 0)
                return True
        return False

    def _pack(self, stem: Stem, query: Counted) -> cython.int:
        """Items that tie variables together come first. What they rule out takes long to prove,
        and is then not proved again for each choice of the others."""
        query.literals.assign(stem.literals)
        query.generator.assign(stem.generator)
        query.keys.assign(stem.keys)
        query.variables, query.room = stem.variables, stem.room
        self.sifter.begin(query)
        self.order.size = 0
        for number in range(stem.candidates.size):
            candidate = stem.candidates.data + number
            is_leaf: bint = candidate.traits.is_leaf and candidate.traits.is_forward
            if candidate.status == LIVE and (is_leaf or not candidate.traits.fresh):
                literal = stem.spellings.ints + number * self.shared.alphabet.stride
                own: ulonglong = 0
                for slot in range(1, self.shared.alphabet.stride):
                    own |= cast(ulonglong, literal[slot] < NEW) << (literal[slot] & 63)
                rank: ulonglong = 2 - min(2, bit_count(own >> self.shared.alphabet.key_arity))
                self.order.push_word((rank << 31 | candidate.keys) << 31 | number)
        sort_words(self.order.words, self.order.size)
        for index in range(self.order.size):
            self.sifter.pass_on(stem, self.order.words[index] & 0x7FFFFFFF, query)
        return 0

    def _specialise(self, query: Counted, depth: cython.int) -> cython.int:
        query.share(query.candidates.size)
        while (number := query.take(False)) >= 0:
            child: p_void = self.queries.fresh(depth + 1)
            self._add_item(query, number, cast(Counted, child), depth + 1)
        complete: bint = True
        for number in range(query.candidates.size):
            complete &= query.candidates.data[number].status != LIVE
        return complete

    def _add_item(
        self, parent: Counted, number: cython.int, child: Counted, depth: cython.int
    ) -> cython.int:
        item, stride = parent.candidates.data + number, self.shared.alphabet.stride
        if item.status != LIVE:
            return 0
        self.shared.check()
        literal = parent.spellings.ints + number * stride
        child.variables = parent.variables + item.traits.fresh
        child.generate(parent, literal, stride, self.shared.counts_literals)
        self.sifter.list_keys(parent, number, child.keys)
        room = child.room
        if self.shared.prunes and not self.reporter.keeper.enters(
            child.keys, child.generator, child.variables, room
        ):
            item.status = DEAD
            return 0
        child.literals.assign(parent.literals)
        add_literals(literal, stride, stride, parent.variables, child.literals)
        self.sifter.closer.close(child.literals, child.variables, child.keys)
        child.canonize(self.canonizer)
        claim = self.claims.on_query(self.claims.on_stem(self.canonizer.code))
        state = self.claims.start(claim, room)
        if state != OPEN:
            item.status = DEAD if state == COMPLETE else LIVE
            return 0
        self.reporter.report_unlisted(child, self.canonizer.code)
        self.sifter.begin(child)
        for other in range(parent.candidates.size if room > self.shared.last_room else 0):
            if parent.candidates.data[other].status == LIVE:
                self.sifter.pass_on(parent, other, child)
        if not self.shared.is_on_key(literal):
            self.sifter.count(child)
        if self._specialise(child, depth):
            self.claims.finish(claim, room)
            item.status = DEAD
        return 0
