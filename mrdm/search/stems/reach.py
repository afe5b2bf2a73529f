"""The objects that a key can link within a number of literals.

Under `parent(+p, -p)`, the facts `parent(ann, bob). parent(bob, eve).` let the key ann reach
{ann, bob} with one literal and {ann, bob, eve} with two.
"""

import cython
from cython import bint, p_int, ulonglong
from cython.cimports.mrdm.queries.edges import SCOPE
from cython.cimports.mrdm.runtime.bits import EVERY_BIT, ONE, lowest_bit

if not cython.compiled:
    from mrdm.queries.graph import FactGraph
    from mrdm.runtime.buffers import Buffer


class Reach:
    """A literal with several inputs counts as linked by any of them, so `objects` errs upwards."""

    mark: ulonglong
    key: cython.int
    depth: cython.int

    def __init__(self, graph: FactGraph) -> None:
        self.graph = graph
        self.objects = Buffer()
        self.marks = Buffer(8)
        self.leads = Buffer(8)

    def find(self, key: cython.int, depth: cython.int) -> cython.int:
        """Fill `objects`, and return how many it had to visit."""
        if self.mark and key == self.key and depth == self.depth:
            return 0
        self.key, self.depth = key, depth
        self.marks.pad(self.graph.objects, 0)
        for edge_type in range(self.leads.size, self.graph.edge_types.size):
            length = self.graph.edge_types.length(edge_type)
            self.leads.push_word(self._leads(self.graph.edge_types.at(edge_type), length))
        self.mark += 1
        self.objects.size = 0
        arity = self.graph.alphabet.key_arity
        values = self.graph.keys.ints + key * arity
        for index in range(arity):
            self._add(values[index])
        end: cython.Py_ssize_t = 0
        for _ in range(depth):
            first, end = end, self.objects.size
            for place in range(first, end):
                self._follow(self.objects.ints[place], values[0])
        return self.objects.size

    def has(self, value: cython.int) -> bint:
        return self.marks.words[value] == self.mark

    def _add(self, value: cython.int) -> cython.int:
        if not self.has(value):
            self.marks.words[value] = self.mark
            self.objects.push(value)
        return 0

    def _follow(self, anchor: cython.int, scope: cython.int) -> cython.int:
        bounds = cython.declare("int[4]")
        for part in range(self.graph.ranges(anchor, scope, bounds)):
            index: cython.int = bounds[2 * part]
            while index < bounds[2 * part + 1]:
                edge = self.graph.edges.data + index
                leads = self.leads.words[edge.edge_type]
                index += 1 if leads else edge.run
                while leads:
                    self._add(self.graph.others(edge)[lowest_bit(leads)])
                    leads &= leads - 1
        return 0

    def _leads(self, edge_type: p_int, length: cython.int) -> ulonglong:
        """The other objects of an edge type that its own object helps to link."""
        stride = self.graph.alphabet.stride
        starts = self.graph.alphabet.mode_starts.ints
        leads: ulonglong = 0
        for index in range(length // stride):
            fact = edge_type + 1 + index * stride
            for mode in range(starts[fact[0]], starts[fact[0] + 1]):
                slots = self.graph.alphabet.mode_inputs.words[mode]
                inputs: ulonglong = 0
                while slots:
                    if fact[1 + lowest_bit(slots)] != SCOPE:
                        inputs |= ONE << fact[1 + lowest_bit(slots)]
                    slots &= slots - 1
                if not inputs or inputs & 1:
                    leads |= ~inputs >> 1
        leads &= ~(EVERY_BIT << edge_type[0])
        return leads
