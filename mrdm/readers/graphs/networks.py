"""Graphs of networkx. Vertices and edges have a `label`, and graphs a `class`, or none has."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import networkx as nx
import numpy as np

from mrdm.errors import MrdmError
from mrdm.logic.constants import from_python
from mrdm.logic.program import Program
from mrdm.logic.relations import Table
from mrdm.readers.graphs.encoding import GraphSet, add_graphs

type Graphs = Iterable[nx.Graph[Any]] | Mapping[Any, nx.Graph[Any]]


def read_networks(given: Graphs, program: Program) -> None:
    named = dict(given if isinstance(given, Mapping) else enumerate(given))
    graphs = list(named.values())
    if not graphs or not all(isinstance(graph, nx.Graph) for graph in graphs):
        raise MrdmError("graphs= takes a list of networkx graphs, or a dict of them by their names")
    if len({graph.is_directed() for graph in graphs}) > 1:
        raise MrdmError("some of the graphs are directed, and some are not")
    vertices: list[Mapping[str, Any]] = []
    edges, ends = [], []
    for graph in graphs:
        numbers = {vertex: at for at, vertex in enumerate(graph, len(vertices))}
        vertices += graph.nodes.values()
        for one, other, attributes in graph.edges(data=True):
            ends.append((numbers[one], numbers[other]))
            edges.append(attributes)
    whole = GraphSet(
        _constants(named, "a graph's name", program),
        _attribute([graph.graph for graph in graphs], "class", "graphs", program),
        np.arange(len(graphs), dtype=np.int32).repeat(list(map(len, graphs))),
        _attribute(vertices, "label", "vertices", program),
        np.array(ends, np.int32).reshape(-1, 2),
        _attribute(edges, "label", "edges", program),
        graphs[0].is_directed(),
    )
    add_graphs([whole], program)


def _attribute(
    things: Sequence[Mapping[str, Any]], name: str, noun: str, program: Program
) -> Table | None:
    values = [thing[name] for thing in things if name in thing]
    if 0 < len(values) < len(things):
        raise MrdmError(f"only {len(values):,} of the {len(things):,} {noun} have a {name!r}")
    if others := ", ".join(sorted(map(repr, set().union(*things) - {name, "name"}))):
        tell = program.log.note if values else program.log.warn_once
        tell(f"Of the attributes of {noun}, only {name!r} is used, and not {others}")
    return _constants(values, f"the {name} of {noun}", program) if values else None


def _constants(values: Iterable[Any], what: str, program: Program) -> Table:
    try:
        plain = (one.item() if isinstance(one, np.generic) else one for one in values)
        return program.facts.number(map(from_python, plain))
    except (TypeError, ValueError) as error:
        raise MrdmError(f"in {what}: {error}") from None
