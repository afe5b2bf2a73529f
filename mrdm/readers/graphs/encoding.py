"""Graphs as facts: `graph(G)`, and `edge(G, From, To, FromLabel, ToLabel, EdgeLabel)`.

With the labels of its ends in each edge, a connected query with distinct variables is a connected
subgraph. Labels that the graphs do not have are left out.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mrdm.errors import MrdmError
from mrdm.logic.facts import unique_rows
from mrdm.logic.graphs import GRAPHS, Vocabulary
from mrdm.logic.language import MAX_VARS
from mrdm.logic.program import Program
from mrdm.logic.relations import Table
from mrdm.readers.defaults import mode, offer_classes, offer_language
from mrdm.runtime.wording import counted

_FEW = 10


class GraphSet(NamedTuple):
    """Vertices and graphs count from 0. Names, classes and labels are numbers of constants."""

    names: Table
    classes: Table | None
    owners: Table
    """The graph of each vertex."""
    vertex_labels: Table | None
    edges: Table
    """Two vertices a row."""
    edge_labels: Table | None
    is_directed: bool = False


def add_graphs(sets: Sequence[GraphSet], program: Program, words: Vocabulary = GRAPHS) -> None:
    graphs, facts = _joined(sets), program.facts
    names = graphs.names
    if len(unique_rows(names[:, None])) < len(names):
        program.log.note(f"Some {words.graph}s share a name, so all are numbered from 1, in order")
        names = facts.number(map(str, range(1, len(names) + 1)))
    rows = _arcs(graphs)
    edges = rows[:, :2]

    vertices = facts.number([f"v{number}" for number in range(1, len(graphs.owners) + 1)])
    columns = [names[graphs.owners[edges[:, 0]]], vertices[edges]]
    slots = [f"+{words.graph}", f"-{words.vertex}", f"-{words.vertex}"]
    if graphs.vertex_labels is not None:
        columns.append(graphs.vertex_labels[edges])
        slots += [f"#{words.label}"] * 2
    if graphs.edge_labels is not None:
        columns.append(rows[:, 2])
        slots.append(f"#{words.edge_label}")
    facts.add_table(words.graph, names[:, None])
    facts.add_table(words.edge, np.column_stack(columns).astype(np.int32, copy=False))

    summary = f"Found {counted(len(names), words.graph)}"
    if alone := np.count_nonzero(np.bincount(edges.ravel(), minlength=len(vertices)) == 0):
        summary += f"; vertices without an edge are in no subgraph ({alone:,})"
    program.log.note(summary)
    if offer_language(program, mode(words.graph, slots[0]), [mode(words.edge, *slots)]):
        declared = program.declared
        declared.distinct = declared.connected = True
        # Among so few graphs every subgraph is frequent, and a large one has no end of them.
        if len(names) > _FEW or np.bincount(graphs.owners).max(initial=0) < MAX_VARS:
            declared.max_vars = declared.max_vars or MAX_VARS
        if graphs.classes is not None:
            offer_classes(program, names, graphs.classes)


def _arcs(graphs: GraphSet) -> Table:
    """Each different edge with any label, in both directions unless the graphs have one."""
    one, other = graphs.edges.T
    labels = [] if graphs.edge_labels is None else [graphs.edge_labels]
    if graphs.is_directed:
        return unique_rows(np.column_stack([one, other, *labels]))
    rows = unique_rows(np.column_stack([np.minimum(one, other), np.maximum(one, other), *labels]))
    back = rows.compress(rows[:, 0] != rows[:, 1], axis=0)
    return np.concatenate([rows, np.column_stack([back[:, 1], back[:, 0], back[:, 2:]])])


def _joined(sets: Sequence[GraphSet]) -> GraphSet:
    def optional(what: str, parts: list[Table | None]) -> Table | None:
        present = [part for part in parts if part is not None]
        if 0 < len(present) < len(parts):
            raise MrdmError(f"some of the files of graphs have {what}, and some have none")
        return np.concatenate(present) if present else None

    graph_starts = np.cumsum([0, *(len(one.names) for one in sets)]).tolist()
    vertex_starts = np.cumsum([0, *(len(one.owners) for one in sets)]).tolist()
    return GraphSet(
        np.concatenate([one.names for one in sets]),
        optional("classes", [one.classes for one in sets]),
        np.concatenate([one.owners + at for one, at in zip(sets, graph_starts, strict=False)]),
        optional("labels on vertices", [one.vertex_labels for one in sets]),
        np.concatenate([one.edges + at for one, at in zip(sets, vertex_starts, strict=False)]),
        optional("labels on edges", [one.edge_labels for one in sets if len(one.edges)]),
        sets[0].is_directed,
    )
