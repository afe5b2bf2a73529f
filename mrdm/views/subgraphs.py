"""Queries on graphs as the subgraphs that they are: in gSpan's format, and as SMARTS."""

from collections.abc import Iterator
from importlib.util import find_spec
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mrdm.errors import MrdmError
from mrdm.logic.constants import to_python
from mrdm.logic.graphs import MOLECULES
from mrdm.logic.labels import variable_types
from mrdm.logic.language import Language
from mrdm.logic.modes import Role
from mrdm.storage.queries import QuerySet

# Others stand as any bond: a dative one has a direction, which a subgraph lacks.
_BONDS = {kind: kind.upper() for kind in ("single", "double", "triple", "aromatic")}


class Subgraph(NamedTuple):
    """The label of each vertex, and each edge with its label. A label is 0 if the data has none."""

    vertices: list[str]
    edges: list[tuple[int, int, str]]


def is_of_graphs(language: Language) -> bool:
    """Whether the one mode is like `edge(+graph, -vertex, -vertex, #label, #label, #label)`."""
    bias = language.bias
    if len(bias.modes) != 1 or len(bias.key.slots) != 1 or not language.distinct:
        return False
    roles = "".join(slot.role.value for slot in bias.modes[0].slots)
    return roles.rstrip("#") == "+--" and len(bias.modes[0].positions(Role.CONSTANT)) <= 3


def has_smarts(language: Language) -> bool:
    if not is_of_graphs(language):
        return False
    (mode,) = language.bias.modes
    types = [*variable_types(mode)[:1], *(slot.name for slot in mode.slots[3:])]
    wanted = [MOLECULES.graph, MOLECULES.label, MOLECULES.label, MOLECULES.edge_label]
    return types == wanted and find_spec("rdkit") is not None


def subgraphs(queries: QuerySet, indexes: NDArray[np.intp]) -> Iterator[Subgraph]:
    """An edge that stands in both directions is listed once."""
    literals = queries.literal_objects
    names = {
        arg: "_".join(str(to_python(arg)).split())
        for literal in literals
        for arg in literal.args[3:]
        if isinstance(arg, str)
    }
    for index in indexes.tolist():
        vertices = ["0"] * (int(queries.variables[index]) - 1)
        edges: dict[tuple[int, int, str], None] = {}
        for row in queries.members_of(index):
            one, other = (variable - 1 for variable in queries.literals[row, 2:4].tolist())
            labels = [names[str(arg)] for arg in literals[row].args[3:]]
            if len(labels) >= 2:
                vertices[one], vertices[other] = labels[:2]
            kind = labels[-1] if len(labels) % 2 else "0"
            if (other, one, kind) not in edges:
                edges[one, other, kind] = None
        yield Subgraph(vertices, list(edges))


def lg_lines(queries: QuerySet, indexes: NDArray[np.intp]) -> Iterator[str]:
    """Each subgraph under `t # ID * COUNT`, as gSpan writes it. The key alone is no subgraph."""
    if not is_of_graphs(queries.header.language):
        raise MrdmError("--format lg writes subgraphs, so it needs a result of mining graphs")
    for index, (vertices, edges) in zip(indexes.tolist(), subgraphs(queries, indexes), strict=True):
        if edges:
            yield f"t # {index} * {queries.tallies[index, 0]}\n"
            yield "".join([f"v {at} {label}\n" for at, label in enumerate(vertices)])
            yield "".join([f"e {one} {other} {label}\n" for one, other, label in edges])


def smarts(queries: QuerySet, indexes: NDArray[np.intp]) -> list[str]:
    """Patterns that match the molecules that the queries cover, and others only by a `~`."""
    from rdkit import Chem

    patterns, wildcard = [], Chem.MolFromSmarts("*~*")
    for vertices, edges in subgraphs(queries, indexes):
        molecule = Chem.RWMol()
        for element in vertices:
            molecule.AddAtom(Chem.Atom(element.capitalize()))
        for one, other, kind in edges:
            size = molecule.AddBond(one, other, Chem.BondType.names[_BONDS.get(kind, "SINGLE")])
            if kind not in _BONDS:
                molecule.ReplaceBond(size - 1, wildcard.GetBondWithIdx(0))
        patterns.append(Chem.MolToSmarts(molecule))
    return patterns
