"""The few neighbours of a hub that stand for all of them as a query's last variable.

A last variable shows only its own properties and its edges to the other variables. So it is enough
to take the neighbours that the rest of the answer touches, and one of each kind besides.

    sells(shop, p1) ... sells(shop, p9999). cheap(p1) ... cheap(p5000). bought(ann, p7).

For the answer {ann, shop}, the last variable of `sells(S, P)` takes only p7, p1 and p5001.
"""

import cython
from cython import Py_ssize_t, cast, p_int, p_ulonglong, ulonglong
from cython.cimports.mrdm.queries.edges import p_Edge

if not cython.compiled:
    from mrdm.queries.graph import FactGraph
    from mrdm.runtime.buffers import Buffer, sort_words


class HubSampler:
    mark: ulonglong

    def __init__(self, graph: FactGraph) -> None:
        self.graph = graph
        self.objects = Buffer()
        self.marks = Buffer(8)
        self.sorted = Buffer(8)
        self.places = Buffer()

    def sample(self, run: p_Edge, answer: p_int, variables: cython.int) -> cython.int:
        """Fill `objects` from a long run, or return False if that costs more than taking all."""
        vertices = self.graph.vertices.data
        index: Py_ssize_t = run - self.graph.edges.data
        others: ulonglong = 0
        edges: Py_ssize_t = 0
        for variable in range(variables):
            vertex = vertices + answer[variable]
            if not vertex.first <= index < vertex.end:
                others |= cast(ulonglong, 1) << variable
                edges += vertex.end - vertex.first
        if edges > run.run:
            return False
        self.marks.pad(self.graph.objects, 0)
        self.mark += 1
        self.objects.size = 0
        for variable in range(variables):
            if others >> variable & 1:
                self._add_neighbours(run, answer[variable], answer[0])
        members: p_ulonglong = self._by_kind(run)
        end = members + run.run
        while members < end:
            size = members[run.run]
            for place in range(cast(Py_ssize_t, size)):
                if self._add(cast(cython.int, members[place])):
                    break
            members += size
        return True

    def _add_neighbours(self, run: p_Edge, anchor: cython.int, scope: cython.int) -> cython.int:
        bounds = cython.declare("int[4]")
        if self.graph.in_run(run, anchor):
            self._add(anchor)
        for part in range(self.graph.ranges(anchor, scope, bounds)):
            for index in range(bounds[2 * part], bounds[2 * part + 1]):
                edge = self.graph.edges.data + index
                others = self.graph.others(edge)
                for position in range(edge.width):
                    if self.graph.in_run(run, others[position]):
                        self._add(others[position])
        return 0

    def _add(self, value: cython.int) -> cython.int:
        """Returns whether the object is new."""
        if self.marks.words[value] == self.mark:
            return False
        self.marks.words[value] = self.mark
        self.objects.push(value)
        return True

    def _by_kind(self, run: p_Edge) -> p_ulonglong:
        """The run's objects, each below the edge type of its properties, sorted on first use.

        They are followed by as many words that say how many more are of the same kind.
        """
        edges, count = self.graph.edges.data, run.run
        self.places.pad(self.graph.edges.size, -1)
        place = self.places.ints + (run - edges)
        if place[0] < 0:
            place[0] = self.sorted.size
            members = cast(p_ulonglong, self.sorted.add(2 * count))
            for index in range(count):
                vertex = self.graph.vertices.data + run[index].other
                kind: ulonglong = vertex.kind + 1
                members[index] = kind << 32 | run[index].other
            sort_words(members, count)
            members[2 * count - 1] = 1
            for index in range(count - 2, -1, -1):
                same: cython.bint = members[index] >> 32 == members[index + 1] >> 32
                members[count + index] = 1 + same * members[count + index + 1]
        start: Py_ssize_t = place[0]
        return self.sorted.words + start
