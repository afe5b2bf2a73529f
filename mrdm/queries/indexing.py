"""From facts to the edges of a `FactGraph`, in the memory of the edges alone.

    parent(ann, bob). male(bob). likes(bob, ann).

Each fact is first filed at each of its objects, as an edge of its own. At bob that gives
`parent(1,0)` to ann, `male(0)`, and `likes(0,1)` to ann. Those to the same objects then merge.
"""

from collections.abc import Sequence

import cython
import numpy as np
from cython import Py_ssize_t, bint, p_int, p_longlong, ulonglong
from cython.cimports.libc.string import memcmp, memcpy, memset
from cython.cimports.mrdm.queries.edges import SCOPE, Edge, p_Edge
from cython.cimports.mrdm.queries.indexing import AHEAD
from cython.cimports.mrdm.runtime.bits import lowest_bit, prefetch

from mrdm.logic.relations import Table
from mrdm.runtime.memory import expect

if not cython.compiled:
    from mrdm.queries.alphabet import Alphabet
    from mrdm.queries.edges import Edges
    from mrdm.runtime.buffers import Buffer, data_of
    from mrdm.runtime.sequences import Sequences


class Indexer:
    """Until it is merged, an edge has its fact's label for a type, and its positions for a run.

    Those are numbered in `positions`. `singles` remembers, for a few of them with each label, the
    edge type of just that fact.
    """

    last_positions: p_int

    def __init__(self, alphabet: Alphabet, scope_slots: Buffer, objects: cython.int) -> None:
        self.alphabet, self.scope_slots, self.objects = alphabet, scope_slots, objects
        self.edges, self.spare = Edges(), Edges()
        self.edge_types, self.positions = Sequences(), Sequences()
        self.starts, self.wide_others, self.edge_type = Buffer(), Buffer(), Buffer()
        self.singles = Buffer()
        self.singles.pad(8 * alphabet.arities.size, -1)
        memset(self.last_positions, -1, 64 * 4)

    def index(self, tables: Sequence[Table]) -> None:
        """Object i gets the `edges` from `starts[i]` to `starts[i + 1]`."""
        self.starts.pad(self.objects + 2, 0)
        for table in tables:
            self._read(table, False)
        for index in range(self.objects):
            self.starts.ints[index + 2] += self.starts.ints[index + 1]
        expect(self.starts.ints[self.objects + 1] * cython.sizeof(Edge))
        self.edges.add(self.starts.ints[self.objects + 1])
        for table in tables:
            self._read(table, True)
        with cython.nogil:
            self._merge_all()

    def reverses(self) -> Buffer:
        """For each edge type between two objects, that from the other end. Otherwise -1."""
        reverses: Buffer = Buffer()
        reverses.pad(self.edge_types.size, -1)
        stride = self.alphabet.stride
        for number in range(self.edge_types.size):
            if self.edge_types.at(number)[0] != 1:
                continue
            self.edge_type.size = 0
            self.edge_type.extend(self.edge_types.at(number), self.edge_types.length(number))
            has_own: bint = False
            for index in range(self.edge_type.size // stride):
                fact = self.edge_type.ints + 1 + index * stride
                for slot in range(1, self.alphabet.arities.ints[fact[0]] + 1):
                    has_own |= fact[slot] == 0
                    fact[slot] = SCOPE if fact[slot] == SCOPE else 1 - fact[slot]
                _settle(self.edge_type.ints + 1, fact, stride)
            if has_own:
                reverses.ints[number] = self.edge_types.find(
                    self.edge_type.ints, self.edge_type.size
                )
        return reverses

    def _read(self, table: Table, files: bint) -> None:
        """Count each object's facts one place further on; filing then moves its start along."""
        rows = np.ascontiguousarray(table, np.int32)
        fact: p_int = cython.cast(p_int, data_of(rows))
        width: Py_ssize_t = table.shape[1]
        starts, arities = self.starts.ints, self.alphabet.arities.ints
        count: Py_ssize_t = len(table)
        with cython.nogil:
            for left in range(count, 0, -1):
                if files and left > AHEAD:
                    ahead = fact + AHEAD * width
                    prefetch(self.edges.data + starts[ahead[arities[ahead[0]]] + 1])
                scope = scope_of(fact + 1, self.scope_slots.words[fact[0]])
                for slot in range(arities[fact[0]] if scope >= -1 else 0):
                    first: cython.int = 0
                    while fact[1 + first] != fact[1 + slot]:
                        first += 1
                    if first < slot:
                        continue
                    if files:
                        self._file(fact, slot, scope)
                    else:
                        starts[fact[1 + slot] + 2] += 1
                fact += width

    def _file(self, fact: p_int, own: cython.int, scope: cython.int) -> cython.int:
        """Add the fact as an edge of the object in one of its slots."""
        others = cython.declare("int[64]")
        positions = cython.declare("int[64]")
        anchor, arity = fact[1 + own], self.alphabet.arities.ints[fact[0]]
        width: cython.int = seen_from(anchor, scope, fact + 1, arity, others, positions)
        number: cython.int = self.last_positions[own]
        ends: p_longlong = self.positions.starts.longs + number
        if (
            number < 0
            or ends[1] != ends[0] + arity
            or compare_ints(self.positions.pool.ints + ends[0], positions, arity)
        ):
            number = self.last_positions[own] = self.positions.intern(positions, arity)
        start = self.starts.ints + anchor + 1
        edge = self.edges.data + start[0]
        start[0] += 1
        edge.scope = -1 if anchor == scope else scope
        edge.edge_type, edge.run, edge.width = fact[0], number, width
        edge.other = self.wide_others.size if width > 1 else others[0] if width else anchor
        return self.wide_others.extend(others, width) if width > 1 else 0

    def _merge_all(self) -> cython.int:
        edges, starts = self.edges.data, self.starts.ints
        end: cython.int = 0
        kept: cython.int = 0
        for anchor in range(self.objects):
            first, end = end, starts[anchor + 1]
            self._sort(edges + first, end - first, False)
            while first < end:
                count: cython.int = 1
                while first + count < end and self._are_parallel(edges + first, count):
                    count += 1
                edge_type = self._type_of(edges + first, count)
                edges[kept] = edges[first]
                edges[kept].edge_type, edges[kept].run = edge_type, 1
                kept += 1
                first += count
            starts[anchor + 1] = kept
            self._sort(edges + starts[anchor], kept - starts[anchor], True)
            for index in range(kept - 2, starts[anchor] - 1, -1):
                edge, after = edges + index, edges + index + 1
                is_alike: bint = edge.edge_type == after.edge_type and edge.scope == after.scope
                if is_alike and edge.width == 1:
                    edge.run = after.run + 1
        self.edges.size = kept
        return self.edges.trim()

    def _are_parallel(self, edge: p_Edge, distance: cython.int) -> bint:
        """Whether the edge that far on leads to the same objects, in the same scope."""
        same_scope: bint = edge.scope == edge[distance].scope
        return same_scope and self._compare(edge, edge + distance) == 0

    def _type_of(self, edges: p_Edge, count: cython.int) -> cython.int:
        single = self.singles.ints + 8 * cython.cast(Py_ssize_t, edges.edge_type)
        single += 2 * (edges.run & 3)
        if count == 1 and single[0] == edges.run:
            known: cython.int = single[1]
            return known
        stride: Py_ssize_t = self.alphabet.stride
        self.edge_type.reserve(1 + stride)
        self.edge_type.ints[0] = edges.width
        size: Py_ssize_t = 1
        for index in range(count):
            edge = edges + index
            if index and edge.edge_type == (edge - 1).edge_type and edge.run == (edge - 1).run:
                continue  # a projection can repeat a fact very many times
            if size + stride > self.edge_type.capacity:
                self.edge_type.reserve(size + stride)
            fact = self.edge_type.ints + size
            positions = self.positions.pool.ints + self.positions.starts.longs[edge.run]
            fact[0], arity = edge.edge_type, self.alphabet.arities.ints[edge.edge_type]
            for slot in range(stride - 1):
                fact[1 + slot] = positions[slot] if slot < arity else 0
            _settle(self.edge_type.ints + 1, fact, stride)
            size += stride
        number = self.edge_types.intern(self.edge_type.ints, size)
        if count == 1:
            single[0], single[1] = edges.run, number
        return number

    def _compare(self, one: p_Edge, two: p_Edge) -> cython.int:
        """The order of two edges by their other objects."""
        if one.width <= 1 or one.width != two.width:
            order: cython.int = one.width - two.width or one.other - two.other
            return order
        others = self.wide_others.ints
        return compare_ints(others + one.other, others + two.other, one.width)

    def _precedes(self, one: p_Edge, two: p_Edge, by_type: bint) -> bint:
        types: cython.int = one.edge_type - two.edge_type
        order: cython.int = (
            one.scope - two.scope
            or types * by_type
            or self._compare(one, two)
            or types
            or one.run - two.run
        )
        return order < 0

    def _sort(self, edges: p_Edge, count: cython.int, by_type: bint) -> cython.int:
        """Merge sort, since long lists mostly come as a few sorted parts."""
        if count <= 12:
            for index in range(1, count):
                edge: Edge = edges[index]
                place = edges + index
                while place > edges and self._precedes(cython.address(edge), place - 1, by_type):
                    place[0] = (place - 1)[0]
                    place -= 1
                place[0] = edge
            return 0
        half: cython.int = count // 2
        self._sort(edges, half, by_type)
        self._sort(edges + half, count - half, by_type)
        right, end = edges + half, edges + count
        if self._precedes(right, right - 1, by_type):
            self.spare.reserve(half)
            left = self.spare.data
            memcpy(left, edges, half * cython.sizeof(Edge))
            while edges < right:
                takes_right: bint = right < end and self._precedes(right, left, by_type)
                edges[0] = (right if takes_right else left)[0]
                edges, left, right = edges + 1, left + (1 - takes_right), right + takes_right
        return 0


@cython.cfunc
@cython.inline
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


def scope_of(objects: p_int, slots: ulonglong) -> cython.int:
    """The object in these slots: -1 for none, and -2 for two, which no variable can stand for."""
    scope: cython.int = -1
    while slots:
        if scope >= 0 and scope != objects[lowest_bit(slots)]:
            return -2
        scope = objects[lowest_bit(slots)]
        slots &= slots - 1
    return scope


def seen_from(
    anchor: cython.int,
    scope: cython.int,
    objects: p_int,
    arity: cython.int,
    others: p_int,
    positions: p_int,
) -> cython.int:
    """Write a fact as an edge of one of its objects has it, and return that edge's width."""
    width: cython.int = 0
    for slot in range(arity):
        if objects[slot] != anchor and objects[slot] != scope:
            width = _add_to_set(others, width, objects[slot])
    for slot in range(arity):
        positions[slot] = SCOPE if objects[slot] == scope else 0
        for index in range(width):
            positions[slot] += (index + 1) * (others[index] == objects[slot])
    return width


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _add_to_set(items: p_int, count: cython.int, item: cython.int) -> cython.int:
    """Add to a sorted set, and return its size."""
    place: cython.int = 0
    while place < count and items[place] < item:
        place += 1
    if place < count and items[place] == item:
        return count
    for index in range(count, place, -1):
        items[index] = items[index - 1]
    items[place] = item
    return count + 1


def compare_ints(first: p_int, second: p_int, count: cython.int) -> cython.int:
    for index in range(count):
        if first[index] != second[index]:
            return first[index] - second[index]
    return 0
