"""Where boxes and edges go, by Graphviz's layered layout. It is given sizes, and never text."""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

from mrdm.runtime.extras import needs_extra

Point: TypeAlias = tuple[float, float]

_POINTS_PER_INCH = 72
_SCREEN_WIDTH = 1400


class Layout(NamedTuple):
    """Measured from the top left. A curve is a start, then three points for each cubic piece."""

    width: float
    height: float
    centres: list[Point]
    curves: list[list[Point]]


def lay_out(sizes: Sequence[Point], edges: Sequence[tuple[int, int]]) -> Layout:
    """Edges run downwards or, where that would be too wide for a screen, to the right."""
    downwards = _lay_out(sizes, edges, sideways=False)
    if downwards.width <= max(_SCREEN_WIDTH, downwards.height):
        return downwards
    return _lay_out(sizes, edges, sideways=True)


def _lay_out(sizes: Sequence[Point], edges: Sequence[tuple[int, int]], *, sideways: bool) -> Layout:
    with needs_extra("plot"):  # only where it has no wheel
        from pygraphviz import AGraph

    # The two limits bound the search for good positions, which is slow in a dense lattice.
    graph = AGraph(directed=True, nodesep=0.25, ranksep=0.55, nslimit=4, mclimit=0.5)
    if sideways:
        graph.graph_attr.update(rankdir="LR", nodesep=0.15, ranksep=2.2, splines="polyline")
        graph.edge_attr.update(tailport="e", headport="w")
    graph.node_attr.update(shape="box", label="", fixedsize=True)
    graph.edge_attr.update(dir="none")
    for node, (width, height) in enumerate(sizes):
        graph.add_node(node, width=width / _POINTS_PER_INCH, height=height / _POINTS_PER_INCH)
    graph.add_edges_from(edges)
    graph.layout("dot")
    _, _, width, height = map(float, graph.graph_attr["bb"].split(","))

    def point(text: str) -> Point:
        x, y = map(float, text.split(","))
        return x, height - y

    centres = [point(graph.get_node(node).attr["pos"]) for node in range(len(sizes))]
    curves = [list(map(point, graph.get_edge(*edge).attr["pos"].split())) for edge in edges]
    return Layout(width, height, centres, curves)
