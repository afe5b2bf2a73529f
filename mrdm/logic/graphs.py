"""The names under which graphs stand as facts."""

from typing import NamedTuple


class Vocabulary(NamedTuple):
    """`graph` and `edge` are predicates, and all but `edge` are types."""

    graph: str
    edge: str
    vertex: str
    label: str
    edge_label: str


GRAPHS = Vocabulary("graph", "edge", "vertex", "label", "edge_label")
MOLECULES = Vocabulary("molecule", "bond", "atom", "element", "bond_type")
