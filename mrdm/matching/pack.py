"""Queries as a tree of shared prefixes.

Blockeel et al., "Improving the Efficiency of Inductive Logic Programming Through the Use of Query
Packs", 2002.

    parent(A,B), male(B)        parent(A,B) -+- male(B)
    parent(A,B), female(B)                   +- female(B)
"""

from typing import Any

import cython
import numpy as np
from cython import cast, p_int, ulonglong
from cython.cimports.libc.string import memset
from cython.cimports.mrdm.matching.arrays import BOUND, FEW, LITERAL, PARENT
from cython.cimports.mrdm.runtime.bits import EVERY_BIT

if not cython.compiled:
    from mrdm.matching.arrays import Demands, PackNodes
    from mrdm.queries.alphabet import Alphabet
    from mrdm.runtime.buffers import Buffer, sort_words
    from mrdm.runtime.sequences import Sequences


class Pack:
    """Node 0 is the key atom. Variables are renumbered in the order in which steps bind them.

    After `seal`, a child is the bound variable whose facts it scans (6 bits), its column there as
    in an instance's postings (26 bits), and its node. The children of a node are sorted.
    """

    names: p_int
    bound: cython.int
    tip: cython.int
    bindings: cython.double

    def __init__(self, alphabet: Alphabet, frequencies: Any, fans: Any = ()) -> None:
        """Columns with low `fans`, as an instance has them, come first, then rare labels."""
        self.fans = Buffer.of(2 ** np.ceil(np.log2(np.clip(fans, FEW, 2**30))))
        self.alphabet = alphabet
        self.ranks = Buffer.of(np.argsort(np.argsort(frequencies, kind="stable")))
        self.steps = Sequences()
        self.nodes = PackNodes()
        self.demands, self.child_demands = Demands(), Demands()  # by node, and as in `children`
        self.children = Buffer(8)
        self.waiting = Buffer()
        self.tests = Buffer(8)
        self.clear()

    def clear(self) -> cython.int:
        no_parent: cython.int = -1
        self.steps.clear()
        self.nodes.size = self.demands.size = 0
        return self._enter(cython.address(no_parent), 1)

    def add(
        self,
        literals: p_int,
        count: cython.int,
        query: cython.int,
        signature: ulonglong = 0,
        keys: cython.int = 0,
    ) -> cython.int:
        """Returns `query`, or the number under which the same steps were added before.

        It ends at node `tip`, and the long lists on the way there make about `bindings` for a key.
        """
        stride = self.alphabet.stride
        known: ulonglong = EVERY_BIT >> (64 - self.alphabet.key_arity)
        key: ulonglong = known
        memset(self.names, -1, 64 * 4)
        self.tip, self.bound, self.bindings = 0, self.alphabet.key_arity, 1
        for variable in range(self.bound):
            self.names[variable] = variable
        self.waiting.size = 0
        waiting = self.waiting.add(count)
        for index in range(count):
            waiting[index] = index
        left: cython.int = count
        while left:
            # First every test, then the rarest literal that goes on with the current piece.
            # Going back to the key is better than a much longer list, though.
            best: ulonglong = EVERY_BIT
            least: ulonglong = EVERY_BIT
            kept: cython.int = 0
            self.tests.size = 0
            for index in range(left):
                literal = literals + waiting[index] * stride
                variables = self.alphabet.variables(literal)
                if not variables & ~known:
                    self.tests.push_word(self._priority(literal, waiting[index]))
                    continue
                if variables & known:
                    cost: ulonglong = self._fan(literal) * (1 if variables & known & ~key else 3)
                    priority = self._priority(literal, kept)
                    if cost < least or (cost == least and priority < best):
                        least, best = cost, priority
                waiting[kept] = waiting[index]
                kept += 1
            sort_words(self.tests.words, self.tests.size)
            for index in range(self.tests.size):
                self._descend(literals + (self.tests.words[index] & 0xFFFFF) * stride)
            if best == EVERY_BIT:
                break
            literal = literals + waiting[best & 0xFFFFF] * stride
            left = kept - 1
            waiting[best & 0xFFFFF] = waiting[left]
            self.bindings *= self._fan(literal) if self._fan(literal) > FEW else 1
            self._descend(literal)
            known |= self.alphabet.variables(literal)
        nodes = self.nodes.data
        node: cython.int = self.tip
        while node >= 0:
            demand = self.demands.data + node
            demand.signature &= signature
            demand.length = min(demand.length, count)
            demand.least_keys = min(demand.least_keys, keys)
            demand.most_keys = max(demand.most_keys, keys)
            node = self.steps.at(node)[PARENT]
        if nodes[self.tip].query < 0:
            nodes[self.tip].query = query
        number: cython.int = nodes[self.tip].query
        return number

    def seal(self) -> cython.int:
        nodes = self.nodes.data
        for node in range(self.nodes.size):
            nodes[node].end = 0
        for node in range(self.nodes.size - 1, 0, -1):
            step = self.steps.at(node)
            nodes[step[PARENT]].end += 1
        place: cython.int = 0
        for node in range(self.nodes.size):
            nodes[node].first = place
            place += nodes[node].end
            nodes[node].end = nodes[node].first
        self.children.size = 0
        self.children.add(place)
        for node in range(1, self.nodes.size):
            step = self.steps.at(node)
            literal = step + LITERAL
            anchor: cython.int = -1
            column: ulonglong = 0
            for slot in range(1, self.alphabet.arities.ints[literal[0]] + 1):
                if anchor < literal[slot] < step[BOUND]:
                    anchor, column = literal[slot], literal[0] * self.alphabet.stride + slot
            parent = nodes + step[PARENT]
            self.children.words[parent.end] = cast(ulonglong, anchor) << 58 | column << 32 | node
            parent.end += 1
        for node in range(self.nodes.size):
            sort_words(self.children.words + nodes[node].first, nodes[node].end - nodes[node].first)
        self.child_demands.reserve(place)
        for index in range(place):
            child = cast(cython.int, self.children.words[index])
            self.child_demands.data[index] = self.demands.data[child]
        return 0

    def hold(self, literals: p_int, count: cython.int) -> cython.int:
        """Be the pack of this one query."""
        self.clear()
        self.add(literals, count, 0)
        return self.seal()

    def _priority(self, literal: p_int, index: cython.int) -> ulonglong:
        """Depends little on how variables are numbered, so that like queries share a prefix."""
        names: ulonglong = 0
        for slot in range(1, self.alphabet.arities.ints[literal[0]] + 1):
            names = names << 6 | self.names[literal[slot]] & 63
        return cast(ulonglong, self.ranks.ints[literal[0]]) << 38 | (names & 0x3FFFF) << 20 | index

    def _fan(self, literal: p_int) -> ulonglong:
        """About how many facts must be tried to match this literal next."""
        fan: cython.int = 1 << 30 if self.fans.size else FEW
        for slot in range(1, self.alphabet.arities.ints[literal[0]] + 1):
            if self.fans.size and self.names[literal[slot]] >= 0:
                fan = min(fan, self.fans.ints[literal[0] * self.alphabet.stride + slot])
        return fan

    def _descend(self, literal: p_int) -> cython.int:
        step = cython.declare("int[68]")
        arity = self.alphabet.arities.ints[literal[0]]
        step[PARENT], step[BOUND], step[LITERAL] = self.tip, self.bound, literal[0]
        for slot in range(1, arity + 1):
            if self.names[literal[slot]] < 0:
                self.names[literal[slot]] = self.bound
                self.bound += 1
            step[LITERAL + slot] = self.names[literal[slot]]
        return self._enter(step, LITERAL + 1 + arity)

    def _enter(self, step: p_int, length: cython.int) -> cython.int:
        self.tip = self.steps.intern(step, length)
        if self.tip == self.nodes.size:
            self.nodes.add(1)
            node = self.nodes.data + self.tip
            node.first = node.end = 0
            node.query = -1
            self.demands.add(1)
            demand = self.demands.data + self.tip
            demand.signature, demand.most_keys = EVERY_BIT, 0
            demand.length = demand.least_keys = (1 << 31) - 1
        return 0
