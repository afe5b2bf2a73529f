"""Read a pair of queries, one inside the other, as a rule.

    customer(A), parent(A,B)  =>  buys(A,pizza), male(B)

The conclusion, as a query of its own, is the added literals and the pieces that they touch.
"""

from typing import Any

import cython
from cython import ulonglong
from cython.cimports.mrdm.runtime.bits import bit_count, lowest_bit

if not cython.compiled:
    from mrdm.matching.containment import Probe, QueryIndex
    from mrdm.matching.instance import Instance
    from mrdm.matching.matcher import Matcher
    from mrdm.matching.pack import Pack
    from mrdm.matching.subqueries import Subqueries
    from mrdm.runtime.buffers import Buffer


class Extender:
    """`pairs` are (general, specific)."""

    def __init__(self, indexed: QueryIndex, pairs: Buffer) -> None:
        self.flat, self.pairs = indexed.flat, pairs
        self.probe = Probe(indexed)
        self.matchers = (self.probe.matcher,)
        self.parts = Subqueries(indexed.alphabet)

    def run(self, first: cython.int, end: cython.int) -> Any:
        """What `Conclusions.add` takes, and for each specific literal whether it was added."""
        self.conclusions, self.is_added = Buffer(), Buffer()
        with cython.nogil:
            for pair in range(first, end):
                self._conclude(self.pairs.ints[2 * pair], self.pairs.ints[2 * pair + 1])
        return self.conclusions, self.is_added.to_array().astype(bool)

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
        self.conclusions.push(self.flat.tally(specific)[0])
        self.conclusions.push(bit_count(key | touched))
        if self.parts.part.size == count:
            return self.conclusions.push(0)
        self.parts.canonize(key | touched)
        self.conclusions.push(self.parts.part.size)
        code = self.parts.canonizer.code.ints
        return self.conclusions.extend(code, self.parts.canonizer.code.size)


class Conclusions:
    """`packs` has the conclusions by their number of variables, and `numbers` that of each pair.

    One that is its whole rule is in no pack, and has the number -1.
    """

    size: cython.int

    def __init__(self, indexed: QueryIndex) -> None:
        self.indexed, self.numbers = indexed, Buffer()
        self.packs: dict[int, Pack] = {}
        self.seen = Buffer.of([0] * len(indexed.frequencies))

    def add(self, found: Buffer) -> None:
        """For each pair: the rule's count, and the conclusion's variables, size and literals."""
        own = found.ints
        while own < found.ints + found.size:
            number: cython.int = -1
            if own[2]:
                if own[1] not in self.packs:
                    self.packs[own[1]] = Pack(self.indexed.alphabet, self.indexed.frequencies)
                pack: Pack = self.packs[own[1]]
                signature = self.indexed.sign(own + 3, own[2], self.seen.ints)
                number = pack.add(own + 3, own[2], self.size, signature, own[0])
                self.size += number == self.size
            self.numbers.push(number)
            own += 3 + own[2] * self.indexed.alphabet.stride

    def seal(self) -> None:
        pack: Pack
        for pack in self.packs.values():
            pack.seal()


class ConclusionCounter:
    """A query's count is that of its closure: the commonest that has it, and no more variables.

    `counts` has the best so far for each conclusion, where that is more than its rule's.
    """

    def __init__(self, conclusions: Conclusions, variables: cython.int, queries: Buffer) -> None:
        self.indexed, self.queries = conclusions.indexed, queries
        self.matcher = Matcher(conclusions.packs[variables], Instance(self.indexed.alphabet), True)
        self.matchers = (self.matcher,)
        self.counts = Buffer()
        self.counts.pad(conclusions.size, 0)

    def run(self, first: cython.int, end: cython.int) -> Buffer:
        nodes, counts = self.matcher.pack.nodes.data, self.counts.ints
        with cython.nogil:
            for index in range(first, end):
                query = self.queries.ints[index]
                keys: cython.int = self.indexed.flat.tally(query)[0]
                self.matcher.most_keys = keys - 1
                longest = self.indexed.flat.count(query)
                for place in range(self.indexed.find_inside(query, longest, self.matcher)):
                    count = counts + nodes[self.matcher.found.ints[place]].query
                    count[0] = max(count[0], keys)
        return self.counts
