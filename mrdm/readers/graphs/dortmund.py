"""TU Dortmund's graph data sets: `NAME_A.txt`, and the files beside it."""

import re
from pathlib import Path

import numpy as np

from mrdm.errors import MrdmError
from mrdm.logic.program import Program
from mrdm.logic.relations import Table
from mrdm.readers.graphs.encoding import GraphSet
from mrdm.readers.lines import WHOLE_LINE, Lines, read_lines

_FILE = re.compile(r"(.+?)_(A|graph_indicator|(graph|node|edge)_(labels|attributes))\.txt")


def edge_file(path: Path) -> Path | None:
    """`NAME_A.txt`, if this is a file of such a data set."""
    match = _FILE.fullmatch(path.name)
    edges = path.with_name(f"{match[1]}_A.txt") if match else None
    return edges if edges and edges.is_file() else None


def read_dortmund(path: Path, program: Program) -> GraphSet:
    stem = str(edge_file(path)).removesuffix("A.txt")

    def lines(part: str, separator: str) -> Lines:
        program.log.add_file(file := Path(f"{stem}{part}.txt"))
        return read_lines(file, program, separator)

    def labels(part: str, count: int, things: str) -> Table | None:
        if not Path(f"{stem}{part}.txt").exists():
            return None
        own = lines(part, WHOLE_LINE)
        if len(own.sizes) != count:
            raise MrdmError(f"{own.file} has {len(own.sizes):,} lines, for {count:,} {things}")
        return own.constants(own.cells, program.facts)

    pairs = lines("A", ",")
    edges = _ids(pairs, 2, "two vertices, as in 1, 2")
    graphs = _ids(lines("graph_indicator", ","), 1, "the number of a graph")[:, 0]
    ids, owners = np.unique(graphs + 1, return_inverse=True)
    pairs.refuse(
        edges.max(axis=1) >= len(owners),
        f"{stem}graph_indicator.txt has only {len(owners):,} vertices",
    )
    pairs.refuse(owners[edges[:, 0]] != owners[edges[:, 1]], "this edge joins two graphs")
    unused = [Path(f"{stem}{thing}_attributes.txt") for thing in ("graph", "node", "edge")]
    if names := ", ".join(file.name for file in unused if file.exists()):
        program.log.note(f"Subgraphs have labels, not measurements, so these are not used: {names}")
    return GraphSet(
        program.facts.number(map(str, ids.tolist())),
        labels("graph_labels", len(ids), "graphs"),
        owners.astype(np.int32),
        labels("node_labels", len(owners), "vertices"),
        edges,
        labels("edge_labels", len(edges), "edges"),
    )


def _ids(lines: Lines, width: int, what: str) -> Table:
    """The file counts from 1, and the result from 0."""
    problem = f"each line of this file holds {what}, counted from 1"
    lines.refuse(lines.sizes != width, problem)
    values = [int(text) if text.isdecimal() and len(text) < 10 else 0 for text in lines.texts]
    ids = np.array(values, np.int32)[lines.cells].reshape(-1, width) - 1
    lines.refuse(ids.min(axis=1) < 0, problem)
    return ids
