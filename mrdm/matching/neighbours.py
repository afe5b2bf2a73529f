"""The queries just below each closed query Q in the iceberg lattice.

    parent(A,B), male(B), tall(B)    is above    parent(A,B), male(B)    and the key atom alone

One that has all of Q's variables is a *peer*, and a pack of the peers finds it. Any other lies in a
restriction of Q to fewer variables. Restrictions of closed queries are closed, and are looked up.
"""

from typing import Any

import cython
from cython import Py_ssize_t, ulonglong
from cython.cimports.mrdm.runtime.bits import ONE, lowest_bit

if not cython.compiled:
    from mrdm.matching.containment import Probe, QueryIndex
    from mrdm.matching.instance import Instance
    from mrdm.matching.matcher import Matcher
    from mrdm.matching.pack import Pack
    from mrdm.matching.subqueries import Subqueries
    from mrdm.runtime.buffers import Buffer, sort_words
    from mrdm.runtime.sequences import Sequences


class Diagram:
    """The lattice so far: query i is just above `lower[starts[i]:starts[i + 1]]`.

    The index is sorted by variables and then by size, and queries are settled in that order.
    Without `uses_restrictions`, every smaller query must be among the peers. Below query i, only
    those with a count of at most `most_keys[i]` are sure to be right.
    """

    lacks_restriction: cython.bint

    def __init__(self, indexed: QueryIndex, uses_restrictions: cython.bint, most_keys: Any) -> None:
        self.most_keys = Buffer.of(most_keys, "i8")
        self.indexed, self.uses_restrictions = indexed, uses_restrictions
        self.peers = Pack(indexed.alphabet, indexed.frequencies)
        self.parts = Subqueries(indexed.alphabet)
        self.codes = Sequences()
        self.owners = Buffer()
        self.starts = Buffer.of([0])
        self.lower = Buffer()

    def add_peers(self, first: cython.int, end: cython.int) -> None:
        flat, signatures = self.indexed.flat, self.indexed.signatures.words
        for query in range(first, end):
            keys = flat.tally(query)[0]
            self.peers.add(flat.at(query), flat.count(query), query, signatures[query], keys)

    def seal_peers(self) -> None:
        self.peers.seal()

    def clear_peers(self) -> None:
        self.peers.clear()

    def add_codes(self, first: cython.int, end: cython.int) -> None:
        """Make these queries known as restrictions."""
        flat, canonizer = self.indexed.flat, self.parts.canonizer
        for query in range(first, end):
            canonizer.canonize(flat.at(query), flat.count(query), flat.variables.ints[query])
            if self.codes.intern(canonizer.code.ints, canonizer.code.size) == self.owners.size:
                self.owners.push(query)

    def settle(self, lower: Buffer, sizes: Buffer) -> None:
        self.lower.extend(lower.ints, lower.size)
        for index in range(sizes.size):
            self.starts.push(self.starts.ints[self.starts.size - 1] + sizes.ints[index])


class CoverFinder:
    def __init__(self, diagram: Diagram) -> None:
        self.diagram, self.flat = diagram, diagram.indexed.flat
        self.matcher = Matcher(diagram.peers, Instance(diagram.indexed.alphabet), True)
        self.probe = Probe(diagram.indexed)
        self.matchers = self.matcher, self.probe.matcher
        self.parts = Subqueries(diagram.indexed.alphabet)
        self.beaten = Buffer()
        self.beaten.pad(self.flat.size, -1)
        self.subsets = Buffer(8)
        self.restrictions = Buffer(8)

    def run(self, first: cython.int, end: cython.int) -> Any:
        """What `Diagram.settle` takes for these queries. All smaller ones must be settled."""
        self.lower, self.sizes = Buffer(), Buffer()
        with cython.nogil:
            for query in range(first, end):
                start = self.lower.size
                self._add_peers(query)
                if self.diagram.uses_restrictions:
                    self._add_restrictions(query, start)
                self.sizes.push(self.lower.size - start)
        return self.lower, self.sizes

    def _add_peers(self, query: cython.int) -> cython.int:
        """Of the peers inside the query, those that are not just below another."""
        count = self.flat.count(query)
        self.matcher.least_keys = self.flat.tally(query)[0]
        self.matcher.most_keys = self.diagram.most_keys.longs[query]
        self.diagram.indexed.find_inside(query, count - 1, self.matcher)
        nodes, found = self.diagram.peers.nodes.data, self.matcher.found.ints
        starts, lower = self.diagram.starts.ints, self.diagram.lower.ints
        peers: cython.int = 0
        for index in range(self.matcher.found.size):
            peer: cython.int = nodes[found[index]].query
            if self.flat.count(peer) < count:
                found[peers] = peer
                peers += 1
                for edge in range(starts[peer], starts[peer + 1]):
                    self.beaten.ints[lower[edge]] = query
        for index in range(peers):
            if self.beaten.ints[found[index]] != query:
                self.lower.push(found[index])
        return 0

    def _add_restrictions(self, query: cython.int, first: Py_ssize_t) -> cython.int:
        """The restrictions that lie in no peer and no other restriction, largest first."""
        self.parts.load(self.flat.at(query), self.flat.count(query))
        self._list_subsets()
        self.restrictions.size = 0
        for index in range(self.subsets.size):
            self.parts.restrict(self.subsets.words[index])
            self.parts.canonize(self.subsets.words[index])
            number = self.diagram.codes.find(
                self.parts.canonizer.code.ints, self.parts.canonizer.code.size
            )
            if number >= 0:
                self.restrictions.push_word(self.diagram.owners.ints[number])
            else:
                self.diagram.lacks_restriction = True
        sort_words(self.restrictions.words, self.restrictions.size)
        for index in range(self.restrictions.size - 1, -1, -1):
            restriction: cython.int = self.restrictions.words[index]
            if self.beaten.ints[restriction] != query and not self._is_below(restriction, first):
                self.lower.push(restriction)
            self.beaten.ints[restriction] = query
        return 0

    def _list_subsets(self) -> cython.int:
        """The largest proper subsets of the variables whose restrictions are in the language."""
        key, every = self.parts.key, self.parts.every
        self.subsets.size = 0
        others: ulonglong = every & ~key
        while others:
            linked = self.parts.linked(every & ~(ONE << lowest_bit(others)))
            others &= others - 1
            if not self.diagram.indexed.connected or linked == key:
                self._add_subset(linked)
                continue
            left: ulonglong = linked & ~key
            while left:
                piece = self.parts.piece(lowest_bit(left), linked)
                self._add_subset(key | piece)
                left &= ~piece
        return 0

    def _add_subset(self, variables: ulonglong) -> cython.int:
        subsets = self.subsets.words
        for index in range(self.subsets.size - 1, -1, -1):
            if not variables & ~subsets[index]:
                return 0
            if not subsets[index] & ~variables:
                self.subsets.size -= 1
                subsets[index] = subsets[self.subsets.size]
        return self.subsets.push_word(variables)

    def _is_below(self, restriction: cython.int, first: Py_ssize_t) -> cython.int:
        held: cython.bint = False
        for index in range(self.lower.size - 1, first - 1, -1):
            if self.flat.count(restriction) < self.flat.count(self.lower.ints[index]):
                if not held:
                    self.probe.hold(self.flat.at(restriction), self.flat.count(restriction))
                    held = True
                if self.probe.is_in(self.lower.ints[index]):
                    return True
        return False
