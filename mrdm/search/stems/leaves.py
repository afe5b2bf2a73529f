"""Variables that can only be leaves, such as a molecule's hydrogens.

A *leaf type* is an edge type that always leads to an object with no other edge, and shares its
labels with no other type but its own reverse. Under `distinct` and `connected`, a variable at its
far end takes part in nothing else and competes with no other variable, so it matters only how many
such objects are free. The search treats "has n of them" as an item, and lists no answers for it.

    bond(c1, h1, ch). bond(c1, h2, ch).    The row {c1} has the items "a first ch" and "a second".
"""

import cython
from cython import bint
from cython.cimports.mrdm.queries.edges import LONG_RUN

if not cython.compiled:
    from mrdm.queries.graph import FactGraph
    from mrdm.runtime.buffers import Buffer


class Leaves:
    """`most[edge type]` is the longest run of a leaf type, else 0, and `labels` marks their labels.

    With `never_link`, each literal is linked by the key alone, so no leaf is needed to link others.
    """

    never_link: bint

    def __init__(self, graph: FactGraph) -> None:
        self.most = Buffer()
        self.most.pad(graph.edge_types.size, 0)
        self.labels = Buffer()
        self.labels.pad(graph.alphabet.arities.size, 0)

    def find(self, graph: FactGraph) -> cython.int:
        edge_types: Buffer = Buffer()
        self._measure_runs(graph)
        self._count_types(graph, edge_types)
        stride, most, reverses = graph.alphabet.stride, self.most.ints, graph.reverses
        for edge_type in range(self.most.size):
            if most[edge_type] > 0 and most[reverses.ints[edge_type]] > 0:
                most[edge_type] = most[reverses.ints[edge_type]] = 0  # both ends are leaves
            facts, count = (
                graph.edge_types.at(edge_type) + 1,
                graph.edge_types.length(edge_type) // stride,
            )
            for index in range(count):
                if most[edge_type] < 0 or edge_types.ints[facts[index * stride]] != 2:
                    most[edge_type] = 0
            for index in range(count if most[edge_type] else 0):
                self.labels.ints[facts[index * stride]] = True
        self.never_link = True
        starts = graph.alphabet.mode_starts.ints
        for label in range(self.labels.size):
            scope = graph.scope_slots.words[label]
            by_key: bint = False
            for mode in range(starts[label], starts[label + 1]):
                by_key |= scope != 0 and not graph.alphabet.mode_inputs.words[mode] & ~scope
            self.never_link &= by_key
        return 0

    def _measure_runs(self, graph: FactGraph) -> cython.int:
        """Leave -1 in `most` for an edge type that somewhere leads to more than a leaf."""
        edges, vertices = graph.edges.data, graph.vertices.data
        is_key: Buffer = Buffer()
        is_key.pad(graph.objects, 0)
        for index in range(graph.keys.size):
            is_key.ints[graph.keys.ints[index]] = True
        for index in range(graph.edges.size):
            edge, most = edges + index, self.most.ints + edges[index].edge_type
            if (
                edge.width != 1
                or edge.run > LONG_RUN
                or is_key.ints[edge.other]
                or vertices[edge.other].end - vertices[edge.other].first != 1
                or edges[vertices[edge.other].first].width != 1
            ):
                most[0] = -1
            elif most[0] >= 0:
                most[0] = max(most[0], edge.run)
        return 0

    def _count_types(self, graph: FactGraph, edge_types: Buffer) -> cython.int:
        """For each label, the edge types that have it, other than those of the scope's edges."""
        stride, arities = graph.alphabet.stride, graph.alphabet.arities.ints
        last: Buffer = Buffer()
        last.pad(self.labels.size, -1)
        edge_types.pad(self.labels.size, 0)
        counts = edge_types.ints
        for edge_type in range(self.most.size):
            for index in range(graph.edge_types.length(edge_type) // stride):
                fact = graph.edge_types.at(edge_type) + 1 + index * stride
                for slot in range(1, arities[fact[0]] + 1):
                    if fact[slot] == 0 and last.ints[fact[0]] != edge_type:
                        last.ints[fact[0]] = edge_type
                        counts[fact[0]] += 1
        return 0
