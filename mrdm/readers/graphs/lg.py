"""The files of gSpan and Gaston: `t # ID [CLASS]`, then `v ID LABEL` and `e FROM TO LABEL`."""

from pathlib import Path

import numpy as np

from mrdm.errors import MrdmError
from mrdm.logic.program import Program
from mrdm.logic.relations import Table
from mrdm.readers.graphs.encoding import GraphSet
from mrdm.readers.lines import Lines, read_lines

# gSpan lists the graphs that hold a subgraph on a line that opens with x.
_COMMENT = r"(#|%|//).*|x:?"


def read_lg(path: Path, program: Program) -> GraphSet:
    lines = read_lines(path, program)
    lines = lines.only(~lines.opens_with(_COMMENT))
    is_title, is_vertex, is_edge = map(lines.opens_with, "tve")
    lines.refuse(
        ~(is_title | is_vertex | is_edge),
        "each line of a graph opens with t, v or e, as in `t # 0`, `v 0 C` and `e 0 1 1`",
    )
    if not is_vertex.any():
        raise MrdmError(f"{path} has no graph, such as the lines `t # 0` and `v 0 C`")
    graph_of = is_title.cumsum(dtype=np.int32) - 1
    lines.refuse(graph_of < 0, "a line such as `t # 0` must open the graph")
    vertices, edges = lines.only(is_vertex), lines.only(is_edge)
    vertex_labels = _labels(vertices, 2, "a vertex is `v ID LABEL`", program)
    edge_labels = _labels(edges, 3, "an edge is `e FROM TO LABEL`", program)
    owners = graph_of[is_vertex]
    ends = _ends(vertices, owners, edges, graph_of[is_edge])
    titles = _unmarked(lines.only(is_title))
    is_graph = ~titles.matches(titles.column(1), "-1")  # which ends a file, or each of several
    is_graph[owners] = True
    names, classes = _names(titles.only(is_graph), program)
    owners = (is_graph.cumsum(dtype=np.int32) - 1)[owners]
    return GraphSet(names, classes, owners, vertex_labels, ends, edge_labels)


def _labels(lines: Lines, position: int, form: str, program: Program) -> Table | None:
    if (lines.sizes == position).all():
        return None
    lines.refuse(lines.sizes != position + 1, f"{form}, with one word as its label")
    return lines.constants(lines.column(position), program.facts)


def _ends(vertices: Lines, owners: Table, edges: Lines, edge_owners: Table) -> Table:
    """The position among all vertices of both ends of each edge."""
    stride = len(vertices.texts)
    codes = owners * stride + vertices.column(1)
    order = np.argsort(codes, kind="stable")
    codes = codes[order]
    is_repeat = np.zeros(len(codes), bool)
    is_repeat[order[1:]] = codes[1:] == codes[:-1]
    vertices.refuse(is_repeat, "the graph has a vertex with this id already")
    wanted = np.column_stack([edge_owners * stride + edges.column(end) for end in (1, 2)])
    found = np.minimum(codes.searchsorted(wanted), len(codes) - 1)
    edges.refuse((codes[found] != wanted).any(axis=1), "the graph has no vertex with such an id")
    return order[found].astype(np.int32)


def _unmarked(titles: Lines) -> Lines:
    """With or without a `#`, the id is then field 1."""
    is_marked = titles.matches(titles.cells[titles.firsts + (titles.sizes > 1)], "#")
    titles = titles._replace(firsts=titles.firsts + is_marked, sizes=titles.sizes - is_marked)
    titles.refuse(titles.sizes < 2, "a graph needs an id, as in `t # 0`")
    return titles


def _names(titles: Lines, program: Program) -> tuple[Table, Table | None]:
    """The names and the classes."""
    names = titles.constants(titles.column(1), program.facts)
    if (titles.sizes == 2).all():
        return names, None
    if (titles.sizes == 4).all() and titles.matches(titles.column(2), r"\*").all():
        return names, None  # subgraphs, each with its count
    titles.refuse(titles.sizes != 3, "all graphs open with `t # ID`, or all with `t # ID CLASS`")
    return names, titles.constants(titles.column(2), program.facts)
