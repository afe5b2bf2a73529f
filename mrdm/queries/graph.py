"""The facts as a graph on their objects.

The facts on one set of objects make an *edge* at each of those. Its *edge type* is the facts with
positions in place of objects: 0 for the edge's own, then the others, or SCOPE for a key that only
says whose facts they are.

    parent(ann, bob). likes(bob, ann).    at ann: an edge to bob, of type {parent(0,1), likes(1,0)}
    male(bob).                            at bob: an edge to ann, and one of type {male(0)}

An edge type is stored as its width and then, for each fact, the label and the positions.
"""

import cython
import numpy as np
from cython import bint, cast, p_int, p_ulonglong, uint, ulonglong
from cython.cimports.mrdm.queries.edges import LONG_RUN, MIXED, p_Edge
from cython.cimports.mrdm.runtime.bits import EVERY_BIT, SPREAD

from mrdm.queries.encoding import Encoding

if not cython.compiled:
    from mrdm.queries.alphabet import Alphabet
    from mrdm.queries.edges import Vertices
    from mrdm.queries.indexing import Indexer, compare_ints, scope_of, seen_from
    from mrdm.runtime.buffers import Buffer, data_of


class FactGraph:
    """An object's edges are sorted by scope, edge type and other objects."""

    objects: cython.int

    def __init__(self, alphabet: Alphabet, encoding: Encoding) -> None:
        self.alphabet = alphabet
        self.objects = encoding.objects
        self.keys = Buffer.of(encoding.keys)
        self.scope_slots = Buffer.of(encoding.scope_slots, np.uint64)
        indexer: Indexer = Indexer(alphabet, self.scope_slots, self.objects)
        indexer.index(encoding.facts)
        self.edges, self.starts, self.edge_types = indexer.edges, indexer.starts, indexer.edge_types
        self.wide_others = indexer.wide_others
        self.reverses = indexer.reverses()  # of a type of width 1: that from the other end, or -1
        self.vertices = Vertices()
        digests = np.empty(self.objects, np.uint64)
        self._summarise(cast(p_ulonglong, data_of(digests)))
        digests.sort()
        self._find_twins(cast(p_ulonglong, data_of(digests)))

    def ranges(self, anchor: cython.int, scope: cython.int, bounds: p_int) -> cython.int:
        """Write the ranges of the object's edges that a key sees, and return how many there are."""
        edges = self.edges.data
        first, end = self.starts.ints[anchor], self.starts.ints[anchor + 1]
        bounds[0], bounds[1] = first, end
        if first == end or edges[end - 1].scope < 0:
            return 1
        if edges[first].scope == scope and edges[end - 1].scope == scope:
            return 1
        bounds[1] = _first_in_scope(edges, first, end, 0)
        bounds[2] = _first_in_scope(edges, bounds[1], end, scope)
        bounds[3] = _first_in_scope(edges, bounds[2], end, scope + 1)
        return 2

    def others(self, edge: p_Edge) -> p_int:
        return cython.address(edge.other) if edge.width == 1 else self.wide_others.ints + edge.other

    def in_run(self, edge: p_Edge, other: cython.int) -> bint:
        """Whether the run that starts at `edge` has the object. Looks from the smaller end."""
        if not edge.other <= other <= edge[edge.run - 1].other:
            return False
        edges, starts = self.edges.data, self.starts.ints
        reverse = self.reverses.ints[edge.edge_type]
        if reverse >= 0 and starts[other + 1] - starts[other] <= LONG_RUN:
            for index in range(starts[other], starts[other + 1]):
                back = edges + index
                is_reverse: bint = back.edge_type == reverse and back.scope == edge.scope
                if is_reverse and starts[back.other] <= edge - edges < starts[back.other + 1]:
                    return True
            return False
        found: bint = _find_in_run(edge, other).other == other
        return found

    def holds(self, fact: p_int) -> bint:
        """Looks from the object that has the fewest edges."""
        others = cython.declare("int[64]")
        wanted = cython.declare("int[65]")
        starts, arity = self.starts.ints, self.alphabet.arities.ints[fact[0]]
        anchor, scope = fact[1], scope_of(fact + 1, self.scope_slots.words[fact[0]])
        for slot in range(2, arity + 1):
            if starts[fact[slot] + 1] - starts[fact[slot]] < starts[anchor + 1] - starts[anchor]:
                anchor = fact[slot]
        wanted[0], width = fact[0], seen_from(anchor, scope, fact + 1, arity, others, wanted + 1)
        scope = -1 if anchor == scope else scope
        first = _first_in_scope(self.edges.data, starts[anchor], starts[anchor + 1], scope)
        edge, end = self.edges.data + first, self.edges.data + starts[anchor + 1]
        while edge < end and edge.scope == scope:
            is_near: bint = edge.width == width
            count: cython.int = edge.run
            if edge.width > 1:
                count = self._count_up_to(edge, end, cython.NULL)
                if is_near:
                    last = edge + max(0, self._count_up_to(edge, edge + count, others) - 1)
                    is_near = not compare_ints(self.others(last), others, width)
            elif is_near and width:
                is_near = _find_in_run(edge, others[0]).other == others[0]
            if is_near and self._has_fact(edge.edge_type, wanted, 1 + arity):
                return True
            edge += count
        return False

    def _count_up_to(self, edge: p_Edge, end: p_Edge, others: p_int) -> cython.int:
        """How many wide edges from here on have this one's scope and type, and at most `others`."""
        first = edge
        while first < end:
            middle = first + (end - first) // 2
            is_in: bint = middle.scope == edge.scope and middle.edge_type == edge.edge_type
            if is_in and not (others and compare_ints(self.others(middle), others, edge.width) > 0):
                first = middle + 1
            else:
                end = middle
        count: cython.int = first - edge
        return count

    def _has_fact(self, edge_type: cython.int, fact: p_int, length: cython.int) -> bint:
        own, end = self.edge_types.at(edge_type) + 1, self.edge_types.at(edge_type + 1)
        while own < end and own[0] <= fact[0]:
            if own[0] == fact[0] and not compare_ints(own, fact, length):
                return True
            own += self.alphabet.stride
        return False

    def _summarise(self, digests: p_ulonglong) -> cython.int:
        """Fill `vertices` but for their twins, and put a hash of its edges above each object."""
        self.vertices.add(self.objects)
        for anchor in range(self.objects):
            vertex = self.vertices.data + anchor
            vertex.first, vertex.end = self.starts.ints[anchor], self.starts.ints[anchor + 1]
            vertex.scope = vertex.twin = -1
            code: ulonglong = 1
            for index in range(vertex.first, vertex.end):
                edge = self.edges.data + index
                is_plain: bint = edge.width <= 1 and edge.run <= LONG_RUN
                vertex.scope = (
                    edge.scope if is_plain and vertex.scope in (-1, edge.scope) else MIXED
                )
                target: ulonglong = _target(edge)
                code = (code ^ code >> 29) + (target << 32) + edge.edge_type + edge.scope * SPREAD
                code *= SPREAD
            digests[anchor] = code >> 32 << 32 | anchor
        for index in range(self.keys.size):
            digests[self.keys.ints[index]] = EVERY_BIT
        return 0

    def _find_twins(self, digests: p_ulonglong) -> cython.void:
        """Twins have the same edges, so swapping them changes no fact or key."""
        for index in range(1, self.objects):
            if digests[index] == EVERY_BIT or (digests[index - 1] ^ digests[index]) >> 32:
                continue
            one = self.vertices.data + cast(uint, digests[index - 1])
            two = self.vertices.data + cast(uint, digests[index])
            is_twin: bint = one.end - one.first == two.end - two.first
            for place in range(one.end - one.first if is_twin else 0):
                own, other = (
                    self.edges.data + one.first + place,
                    self.edges.data + two.first + place,
                )
                is_twin &= own.scope == other.scope and own.edge_type == other.edge_type
                is_twin &= _target(own) == _target(other)
            if is_twin:
                two.twin = cast(uint, digests[index - 1])


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _target(edge: p_Edge) -> cython.int:
    other: cython.int = edge.other if edge.width else -1
    return other


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _find_in_run(edge: p_Edge, other: cython.int) -> p_Edge:
    """The edge of a run that leads to the object, if any does."""
    count: cython.int = edge.run
    while count > 1:
        half: cython.int = count >> 1
        edge += half * (edge[half].other <= other)
        count -= half
    return edge


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _first_in_scope(
    edges: p_Edge, first: cython.int, end: cython.int, scope: cython.int
) -> cython.int:
    while first < end:
        middle: cython.int = first + (end - first) // 2
        if edges[middle].scope < scope:
            first = middle + 1
        else:
            end = middle
    return first
