"""Read a pair of queries, one inside the other, as a rule.

    customer(A), parent(A,B)  =>  buys(A,pizza), male(B)

The conclusion, as a query of its own, is the added literals and the pieces that they touch.
"""

from typing import Any

import cython
from cython import ulonglong
from cython.cimports.mrdm.runtime.bits import lowest_bit

if not cython.compiled:
    from mrdm.matching.containment import Probe, QueryIndex
    from mrdm.matching.subqueries import Subqueries
    from mrdm.runtime.buffers import Buffer
    from mrdm.runtime.sequences import Sequences


class Extender:
    """Query i is just above `lower[starts[i]:starts[i + 1]]`. `pairs` are (general, specific)."""

    def __init__(self, indexed: QueryIndex, starts: Buffer, lower: Buffer, pairs: Buffer) -> None:
        self.flat, self.starts, self.lower, self.pairs = indexed.flat, starts, lower, pairs
        self.probe = Probe(indexed)
        self.matchers = (self.probe.matcher,)
        self.parts = Subqueries(indexed.alphabet)
        self.conclusions = Sequences()
        self.closures = Buffer()

    def run(self, first: cython.int, end: cython.int) -> Any:
        """The closure of each conclusion, and for each specific literal whether it was added."""
        closures: Buffer = Buffer()
        self.is_added = Buffer()
        with cython.nogil:
            for pair in range(first, end):
                closures.push(
                    self._conclude(self.pairs.ints[2 * pair], self.pairs.ints[2 * pair + 1])
                )
        return closures.to_array(), self.is_added.to_array().astype(bool)

    def _conclude(self, general: cython.int, specific: cython.int) -> cython.int:
        literals, count = self.flat.at(specific), self.flat.count(specific)
        self.probe.hold(self.flat.at(general), self.flat.count(general))
        is_added = self.is_added.add(count)
        for index in range(count):
            is_added[index] = True
        if self.probe.is_in(specific):
            for step in range(self.flat.count(general)):
                is_added[self.probe.matcher.chosen.ints[step]] = False
        self.parts.load(literals, count)
        masks, key = self.parts.masks.words, self.parts.key
        touched: ulonglong = 0
        for index in range(count):
            if is_added[index] and masks[index] & ~key & ~touched:
                touched |= self.parts.piece(lowest_bit(masks[index] & ~key), self.parts.every)
        self.parts.restrict_to_piece(touched)
        for index in range(count):
            if is_added[index] and not masks[index] & ~key:
                self.parts.part.extend(literals + index * self.flat.stride, 1)
        if self.parts.part.size == count:
            return specific
        self.parts.canonize(key | touched)
        number = self.conclusions.intern(
            self.parts.canonizer.code.ints, self.parts.canonizer.code.size
        )
        if number == self.closures.size:
            self.probe.hold(self.parts.part.ints, self.parts.part.size)
            self.closures.push(self._closure(specific))
        return self.closures.ints[number]

    def _closure(self, query: cython.int) -> cython.int:
        """Go down from a query that contains the held one. Every way ends at its closure."""
        edge: cython.int = self.starts.ints[query]
        while edge < self.starts.ints[query + 1]:
            if self.probe.is_in(self.lower.ints[edge]):
                query = self.lower.ints[edge]
                edge = self.starts.ints[query]
            else:
                edge += 1
        return query
