"""The iceberg lattice as a file: a graph, a picture, or a page to browse."""

from collections.abc import Iterable
from pathlib import Path
from typing import Literal

from mrdm.errors import LimitError, MrdmError
from mrdm.runtime.files import PathLike, replacing
from mrdm.storage.queries import QuerySet
from mrdm.views.drawing.dot import dot_lines
from mrdm.views.drawing.graphml import graphml_lines
from mrdm.views.drawing.page import lattice_page
from mrdm.views.drawing.picture import BOXES, Picture
from mrdm.views.drawing.svg import svg_text
from mrdm.views.ranking import check_choice
from mrdm.views.selection import reduced

type Drawn = Literal["reduced", "all"]

MOST_NODES = {".svg": 200, ".html": 200, ".dot": 2000}
"""A larger picture cannot be read."""


def write_lattice(
    queries: QuerySet,
    path: PathLike,
    *,
    keep: Drawn = "reduced",
    max_nodes: int = BOXES,
) -> None:
    """Write the lattice in the format that the name ends in: .graphml, .dot, .svg or .html.

    GraphML and the page hold every query. A picture holds `max_nodes` telling ones of those
    that `keep` names, and says so where it leaves some out.
    """
    suffix = Path(path).suffix.lower()
    if suffix not in (".graphml", ".dot", ".svg", ".html"):
        raise MrdmError(f"cannot write {path}: the name must end in .graphml, .dot, .svg or .html")
    check_choice("--keep", keep, Drawn)
    if max_nodes < 1:
        raise MrdmError(f"--max-nodes is {max_nodes}, and must be at least 1")
    if suffix in MOST_NODES and min(max_nodes, len(queries)) > MOST_NODES[suffix]:
        raise LimitError(
            f"--max-nodes is {max_nodes}, and the limit for a picture is {MOST_NODES[suffix]}; "
            "a .graphml or .html file holds every query without it"
        )
    parts = _parts(queries, suffix, keep == "reduced", max_nodes)
    with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(parts)


def _parts(queries: QuerySet, suffix: str, reduced_only: bool, max_nodes: int) -> Iterable[str]:
    if suffix == ".graphml":
        return graphml_lines(queries)
    if suffix == ".html":
        return [lattice_page(queries, None, reduced_only, max_nodes)]
    picture = Picture.of(queries, reduced(queries) if reduced_only else None, max_nodes)
    return dot_lines(picture) if suffix == ".dot" else [svg_text(picture)]
