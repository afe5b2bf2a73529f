"""Files of graphs."""

from collections.abc import Sequence
from pathlib import Path

from mrdm.logic.program import Program
from mrdm.readers.graphs.dortmund import edge_file, read_dortmund
from mrdm.readers.graphs.encoding import add_graphs
from mrdm.readers.graphs.lg import read_lg


def read(files: Sequence[Path], program: Program) -> None:
    sets = [
        (read_dortmund if edge_file(path) else read_lg)(path, program)
        for path in files
        if program.log.add_file(edge_file(path) or path)
    ]
    add_graphs(sets, program)
