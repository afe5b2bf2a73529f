"""TU Dortmund's graph data sets: `NAME_A.txt`, and the files beside it."""

import re
from pathlib import Path

import numpy as np

from mrdm.errors import MrdmError
from mrdm.logic.program import Program
from mrdm.logic.relations import Table
from mrdm.logic.sheets import count_cells
from mrdm.readers.graphs.encoding import GraphSet
from mrdm.readers.lines import WHOLE_LINE, Lines, read_lines, read_numbers

_FILE = re.compile(r"(.+?)_(A|graph_indicator|(graph|node|edge)_(labels|attributes))\.txt")


def edge_file(path: Path) -> Path | None:
    """`NAME_A.txt`, if this is a file of such a data set."""
    match = _FILE.fullmatch(path.name)
    edges = path.with_name(f"{match[1]}_A.txt") if match else None
    return edges if edges and edges.is_file() else None


def read_dortmund(path: Path, program: Program) -> GraphSet:
    stem = str(edge_file(path)).removesuffix("A.txt")

    def file_of(part: str) -> Path:
        program.log.add_file(file := Path(f"{stem}{part}.txt"))
        return file

    def labels(part: str, count: int, things: str) -> Table | None:
        if not Path(f"{stem}{part}.txt").exists():
            return None
        own = read_lines(file_of(part), program, WHOLE_LINE)
        if len(own.sizes) != count:
            raise MrdmError(f"{own.file} has {len(own.sizes):,} lines, for {count:,} {things}")
        return own.constants(own.cells, program.facts)

    pairs, edges = _read_ids(file_of("A"), program, 2, "two vertices, as in 1, 2")
    _, graphs = _read_ids(file_of("graph_indicator"), program, 1, "the number of a graph")
    ids = count_cells(graphs[:, 0])[0]
    owners = ids.searchsorted(graphs[:, 0])
    pairs.refuse(
        np.maximum(*edges.T) >= len(owners),
        f"{stem}graph_indicator.txt has only {len(owners):,} vertices",
    )
    pairs.refuse(owners[edges[:, 0]] != owners[edges[:, 1]], "this edge joins two graphs")
    unused = [Path(f"{stem}{thing}_attributes.txt") for thing in ("graph", "node", "edge")]
    if names := ", ".join(file.name for file in unused if file.exists()):
        program.log.note(f"Subgraphs have labels, not measurements, so these are not used: {names}")
    return GraphSet(
        program.facts.number(map(str, (ids + 1).tolist())),
        labels("graph_labels", len(ids), "graphs"),
        owners.astype(np.int32),
        labels("node_labels", len(owners), "vertices"),
        edges,
        labels("edge_labels", len(edges), "edges"),
    )


def _read_ids(path: Path, program: Program, width: int, what: str) -> tuple[Lines, Table]:
    """The file counts from 1, and the result from 0."""
    lines, values = read_numbers(path, program, ",")
    problem = f"each line of this file holds {what}, counted from 1"
    lines.refuse(lines.sizes != width, problem)
    is_id = (values == values.round()) & (values > 0) & (values < 2**31)
    ids = np.where(is_id, values - 1, -1).astype(np.int32).take(lines.cells).reshape(-1, width)
    lines.refuse(np.minimum(ids[:, 0], ids[:, -1]) < 0, problem)
    return lines, ids
