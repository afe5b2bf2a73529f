"""The facts as a graph on their objects.

The facts on one set of objects make an *edge* at each of those. Its *edge type* is the facts with
positions in place of objects: 0 for the edge's own, then the others, or SCOPE for a key that only
says whose facts they are.

    parent(ann, bob). likes(bob, ann).    at ann: an edge to bob, of type {parent(0,1), likes(1,0)}
    male(bob).                            at bob: an edge to ann, and one of type {male(0)}

An edge type is stored as its width and then, for each fact, the label and the positions.
"""

import cython
from cython import Py_ssize_t, bint, cast, p_int
from cython.cimports.libc.stdlib import qsort
from cython.cimports.libc.string import memcmp
from cython.cimports.mrdm.queries.edges import LONG_RUN, MIXED, SCOPE, Edge, p_Edge

from mrdm.queries.encoding import Encoding

if not cython.compiled:
    from mrdm.queries.alphabet import Alphabet
    from mrdm.queries.edges import Edges, Vertices
    from mrdm.queries.groups import FactGroups
    from mrdm.runtime.buffers import Buffer
    from mrdm.runtime.sequences import Sequences


class FactGraph:
    """An object's edges are sorted by scope, edge type and other object."""

    objects: cython.int

    def __init__(self, alphabet: Alphabet, encoding: Encoding) -> None:
        self.alphabet = alphabet
        self.objects = encoding.objects
        self.keys = Buffer.of(encoding.keys)
        self.groups = FactGroups(alphabet, encoding)
        self.edge_types = Sequences()
        self.reverses = Buffer()  # of a type of width 1: that from the other end, or -1
        self.starts = Buffer()
        self.wide_others = Buffer()
        self.run_others = Buffer()  # each edge's `other` again, packed for binary search
        self.vertices = Vertices()
        self.edges = Edges()
        edge_type: Buffer = Buffer()
        with cython.nogil:
            self._make_room()
            for group in range(self.groups.objects.size):
                self._add_edges(group, edge_type)
            self._sort()
        self._summarise(Sequences(), Buffer(), Buffer())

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
        values: p_int = self.run_others.ints + (edge - edges)
        count: cython.int = edge.run
        while count > 1:
            half: cython.int = count >> 1
            values += half * (values[half] <= other)
            count -= half
        found: bint = values[0] == other
        return found

    def _make_room(self) -> cython.int:
        """Leave each object's start one place further on, until `_add_edges` moves it along."""
        self.starts.pad(self.objects + 2, 0)
        starts = self.starts.ints
        for number in range(self.groups.objects.size):
            group = self.groups.objects.at(number)
            for index in range(0 if group[0] >= 0 else 1, self.groups.objects.length(number)):
                starts[group[index] + 2] += 1
        for index in range(self.objects):
            starts[index + 2] += starts[index + 1]
        self.edges.add(starts[self.objects + 1])
        return 0

    def _add_edges(self, number: cython.int, edge_type: Buffer) -> cython.int:
        view = cython.declare("int[66]")
        edge_types = cython.declare("int[66]")
        group, length = self.groups.objects.at(number), self.groups.objects.length(number)
        starts = self.starts.ints
        for anchor in range(0 if group[0] >= 0 else 1, length):
            view[0] = group[anchor]
            width: cython.int = 0
            for index in range(1, length):
                if index != anchor:
                    width += 1
                    view[width] = group[index]
            edge = self.edges.data + starts[view[0] + 1]
            starts[view[0] + 1] += 1
            edge.scope = group[0] if anchor else -1
            edge.edge_type = edge_types[anchor] = self._type_of(number, view, width, edge_type)
            edge.width, edge.run = width, 1
            edge.other = view[width] if width <= 1 else self.wide_others.size
            if width > 1:
                self.wide_others.extend(view + 1, width)
        if self.reverses.size < self.edge_types.size:
            self.reverses.pad(self.edge_types.size, -1)
            if length == 3:
                self.reverses.ints[edge_types[1]] = edge_types[2]
                self.reverses.ints[edge_types[2]] = edge_types[1]
        return 0

    def _type_of(
        self, group: cython.int, objects: p_int, count: cython.int, edge_type: Buffer
    ) -> cython.int:
        stride = self.alphabet.stride
        first, end = self.groups.ends.ints[group], self.groups.ends.ints[group + 1]
        edge_type.size = 0
        target = edge_type.add(1 + cast(Py_ssize_t, end - first) * stride)
        target[0] = count
        target += 1
        for member in range(first, end):
            fact = self.groups.fact(member)
            target[0] = fact[0]
            for slot in range(1, stride):
                position: cython.int = 0
                if self.groups.scope_slots.words[fact[0]] >> (slot - 1) & 1:
                    position = SCOPE
                elif slot <= self.alphabet.arities.ints[fact[0]]:
                    while objects[position] != fact[slot]:
                        position += 1
                target[slot] = position
            _settle(edge_type.ints + 1, target, stride)
            target += stride
        return self.edge_types.intern(edge_type.ints, edge_type.size)

    def _sort(self) -> cython.void:
        for anchor in range(self.objects):
            edges = self.edges.data + self.starts.ints[anchor]
            count = self.starts.ints[anchor + 1] - self.starts.ints[anchor]
            qsort(edges, count, cython.sizeof(Edge), _compare_edges)
            for index in range(count - 2, -1, -1):
                edge, after = edges + index, edges + index + 1
                if (
                    edge.width == 1
                    and edge.edge_type == after.edge_type
                    and edge.scope == after.scope
                ):
                    edge.run = after.run + 1

    def _summarise(self, outlines: Sequences, outline: Buffer, lasts: Buffer) -> cython.int:
        """Fill `vertices`. Twins have the same edges, so swapping them changes no fact or key."""
        self.vertices.pad(self.objects, 0)
        outlines.expect(self.objects)
        vertices = self.vertices.data
        for index in range(self.keys.size):
            vertices[self.keys.ints[index]].twin = -1
        for anchor in range(self.objects):
            vertex = vertices + anchor
            vertex.first, vertex.end = self.starts.ints[anchor], self.starts.ints[anchor + 1]
            vertex.scope = vertex.kind = -1
            outline.size = 0
            for index in range(vertex.first, vertex.end):
                edge = self.edges.data + index
                self.run_others.push(edge.other)
                is_plain: bint = edge.width <= 1 and edge.run <= LONG_RUN
                vertex.scope = (
                    edge.scope if is_plain and vertex.scope in (-1, edge.scope) else MIXED
                )
                if edge.width == 0 and edge.scope < 0:
                    vertex.kind = edge.edge_type
                fields = outline.add(3)
                fields[0], fields[1] = edge.scope, edge.edge_type
                fields[2] = edge.other if edge.width else -1
            if vertex.twin == 0:
                number = outlines.intern(outline.ints, outline.size)
                lasts.pad(outlines.size, -1)
                vertex.twin, lasts.ints[number] = lasts.ints[number], anchor
        return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _settle(first: p_int, last: p_int, stride: cython.int) -> cython.void:
    """Sort the last fact in among those of its label, so that the files' order does not matter."""
    while first < last and (last - stride)[0] == last[0]:
        before = last - stride
        if memcmp(before, last, stride * 4) < 0:
            break
        for slot in range(1, stride):
            before[slot], last[slot] = last[slot], before[slot]
        last = before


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


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _compare_edges(first: cython.p_const_void, second: cython.p_const_void) -> cython.int:
    one, two = cast(p_Edge, first), cast(p_Edge, second)
    order: cython.int = (
        one.scope - two.scope or one.edge_type - two.edge_type or one.other - two.other
    )
    return order
