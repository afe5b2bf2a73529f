"""The facts of one label, as the objects that some slots can take, given those in others.

    sells(s1, p1). sells(s1, p2). sells(s2, p2).

With the first slot as its *context* and the second as its *target*, `sells` leads from s1 to
{p1, p2} and from s2 to {p2}. Each lookup is made when a search first asks for it.
"""

from __future__ import annotations

from threading import Lock

import cython
import numpy as np
from cython import Py_ssize_t, bint, cast, p_int, p_void, uint, ulonglong
from cython.cimports.libc.limits import INT_MAX
from cython.cimports.libc.string import memcpy
from cython.cimports.mrdm.queries.edges import SCOPE
from cython.cimports.mrdm.runtime.bits import ONE, bit_count, lowest_bit
from cython.cimports.mrdm.search.witnesses.lookups import Grid
from cython.cimports.mrdm.search.witnesses.sets import p_ObjectSet

if not cython.compiled:
    from mrdm.queries.graph import FactGraph
    from mrdm.runtime.buffers import Buffer, sort_words
    from mrdm.runtime.sequences import Sequences
    from mrdm.search.witnesses.sets import Words


class Lookup:
    """Set i has the words from `starts[i]` to `starts[i + 1]`.

    A context of up to two objects that lie close together gives i by its place in `grid`. For any
    other, the grid has no rows and `contexts` numbers them. `fanout` is the mean size of the set
    that a fact is in.
    """

    grid: Grid
    fanout: cython.double

    def __init__(
        self, facts: Buffer, arity: cython.int, context: ulonglong, target: ulonglong
    ) -> None:
        self.words, self.starts, self.contexts = Words(), Buffer(), Sequences()
        pairs: Buffer = Buffer(8)
        with cython.nogil:
            self._lay_grid(facts.ints, facts.size // arity, arity, context)
            for index in range(facts.size // arity):
                self._pair(facts.ints + index * arity, context, target, pairs)
        if pairs.size < 256:
            sort_words(pairs.words, pairs.size)
        else:
            pairs = Buffer.of(np.sort(pairs.to_array(np.uint64)), np.uint64)
        with cython.nogil:
            self._gather(pairs)

    def find(self, value: cython.int, slots: cython.int, objects: p_ObjectSet) -> cython.void:
        """The set of the context that has this object in each of its slots."""
        values = cython.declare("int[66]")
        values[1] = 0
        for slot in range(slots):
            values[slot] = value
        number: cython.int = -1
        row: uint = values[0] - self.grid.top
        column: uint = values[1] - self.grid.left
        if not self.grid.rows:
            number = self.contexts.find(values, slots)
        elif row < self.grid.rows and column < self.grid.columns:
            number = row * self.grid.columns + column
        objects.count = 0
        if number >= 0:
            objects.words = self.words.data + self.starts.ints[number]
            objects.count = self.starts.ints[number + 1] - self.starts.ints[number]

    def _lay_grid(
        self, facts: p_int, count: Py_ssize_t, arity: cython.int, context: ulonglong
    ) -> cython.int:
        lows = cython.declare("int[2]")
        highs = cython.declare("int[2]")
        if bit_count(context) > 2 or not count:
            return 0
        for side in range(2):
            lows[side], highs[side] = INT_MAX if context else 0, 0
            for index in range(count if context else 0):
                value = facts[index * arity + lowest_bit(context)]
                lows[side], highs[side] = min(lows[side], value), max(highs[side], value)
            context &= context - 1
        rows: Py_ssize_t = highs[0] - lows[0] + 1
        columns: Py_ssize_t = highs[1] - lows[1] + 1
        if rows * columns <= min(16 * count + 256, INT_MAX):
            self.grid.top, self.grid.left = lows[0], lows[1]
            self.grid.rows, self.grid.columns = rows, columns
        return 0

    def _pair(
        self, fact: p_int, context: ulonglong, target: ulonglong, pairs: Buffer
    ) -> cython.int:
        """Add the number of a fact's set above its object, if it has just one in the target."""
        values = cython.declare("int[66]")
        value = fact[lowest_bit(target)]
        while target := target & (target - 1):
            if fact[lowest_bit(target)] != value:
                return 0
        length: cython.int = 0
        values[0] = values[1] = 0
        while context:
            values[length] = fact[lowest_bit(context)]
            length += 1
            context &= context - 1
        row, column = values[0] - self.grid.top, values[1] - self.grid.left
        number: ulonglong = row * self.grid.columns + column
        if not self.grid.rows:
            number = self.contexts.intern(values, length)
        return pairs.push_word(number << 32 | value)

    def _gather(self, pairs: Buffer) -> cython.int:
        index: Py_ssize_t = 0
        total: cython.double = 0
        count: cython.int = self.grid.rows * self.grid.columns
        for number in range(count or self.contexts.size):
            first: Py_ssize_t = self.words.size
            size: cython.double = 0
            self.starts.push(first)
            while index < pairs.size and cast(cython.int, pairs.words[index] >> 32) == number:
                value = cast(cython.int, pairs.words[index])
                if not index or pairs.words[index] >> 6 != pairs.words[index - 1] >> 6:
                    self.words.pad(self.words.size + 1, 0)
                word = self.words.data + (self.words.size - 1)
                size += not word.bits >> (value & 63) & 1
                word.number, word.bits = value >> 6, word.bits | ONE << (value & 63)
                index += 1
            self.words.fill_gaps(first)
            self.fanout, total = self.fanout + size * size, total + size
        self.fanout /= max(total, 1)
        return self.starts.push(self.words.size)


class Lookups:
    """Those of one graph, for all threads and searches. The keys are the facts of `key_label`.

    Label i has the objects in `facts` from `ends[i]` to `ends[i + 1]`.
    """

    key_label: cython.int

    def __init__(self, graph: FactGraph) -> None:
        self.graph = graph
        self.key_label = graph.alphabet.arities.size
        self.facts, self.ends = Buffer(), Buffer(8)
        self.made: dict[tuple[int, int, int], Lookup] = {}
        self.lock = Lock()

    def get(self, label: cython.int, context: ulonglong, target: ulonglong) -> Lookup:
        with self.lock:
            if not self.ends.size:
                with cython.nogil:
                    self._list_facts(False)
                    self._list_facts(True)
            if (label, context, target) not in self.made:
                facts: Buffer = self.graph.keys
                arity: cython.int = self.graph.alphabet.key_arity
                if label != self.key_label:
                    first, end = self.ends.longs[label], self.ends.longs[label + 1]
                    facts, arity = Buffer(), self.graph.alphabet.arities.ints[label]
                    facts.extend(self.facts.ints + first, end - first)
                self.made[label, context, target] = Lookup(facts, arity, context, target)
            return self.made[label, context, target]

    def _list_facts(self, writes: bint) -> cython.int:
        """Count each label's objects, or write them. A fact is met at its scope or first object."""
        self.ends.pad(self.key_label + 2, 0)
        ends, stride = self.ends.longs, self.graph.alphabet.stride
        for anchor in range(self.graph.objects):
            vertex = self.graph.vertices.data + anchor
            for index in range(vertex.first, vertex.end):
                edge = self.graph.edges.data + index
                length = self.graph.edge_types.length(edge.edge_type) if edge.scope < 0 else 0
                for place in range(length // stride):
                    fact = self.graph.edge_types.at(edge.edge_type) + 1 + place * stride
                    arity = self.graph.alphabet.arities.ints[fact[0]]
                    is_met: bint = fact[1] == 0
                    for slot in range(1, 1 + arity):
                        is_met |= fact[slot] == SCOPE
                    for slot in range(arity if is_met and writes else 0):
                        position = fact[1 + slot]
                        value = self.graph.others(edge)[position - 1] if position > 0 else anchor
                        self.facts.ints[ends[fact[0] + 1] + slot] = value
                    ends[fact[0] + 2 - writes] += arity * is_met
        for label in range(0 if writes else self.key_label):
            ends[label + 2] += ends[label + 1]
        return self.facts.reserve(ends[self.key_label + 1])


class KnownLookups:
    """One thread's way to them, which needs no lock for those that it has used."""

    def __init__(self, lookups: Lookups) -> None:
        self.lookups = lookups
        self.codes = Sequences()
        self.addresses = Buffer(8)

    def get(self, label: cython.int, context: ulonglong, target: ulonglong) -> p_void:
        code = cython.declare("int[5]")
        code[0] = label
        memcpy(code + 1, cython.address(context), 8)
        memcpy(code + 3, cython.address(target), 8)
        number = self.codes.intern(code, 5)
        if number == self.addresses.size:
            with cython.gil:
                self._fetch(label, context, target)
        return cast(p_void, self.addresses.words[number])

    def _fetch(self, label: cython.int, context: ulonglong, target: ulonglong) -> cython.int:
        lookup: Lookup = self.lookups.get(label, context, target)
        return self.addresses.push_word(cast(ulonglong, cast(p_void, lookup)))


def all_objects(lookup: p_void, objects: p_ObjectSet) -> cython.void:
    """The one set of a lookup without a context, which is a *projection*."""
    objects.words, objects.count = cast(Lookup, lookup).words.data, cast(Lookup, lookup).words.size
