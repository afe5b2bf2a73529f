"""A picture in Graphviz's language, for those who want to restyle it or lay it out themselves."""

from collections.abc import Iterator

from mrdm.views.drawing.markup import writable
from mrdm.views.drawing.picture import BORDER, FILL, GREY, INK, Picture


def dot_lines(picture: Picture) -> Iterator[str]:
    yield "digraph lattice {\n"
    yield f'  graph [label="{picture.caption}", fontname="sans-serif", fontcolor="{GREY}"];\n'
    yield '  node [shape=box, style="rounded,filled", fontname="monospace", fontsize=11,\n'
    yield f'        color="{BORDER}", fillcolor="{FILL}", fontcolor="{INK}"];\n'
    yield f'  edge [color="{GREY}", arrowsize=0.7];\n'
    for box in picture.boxes:
        label = r"\n".join(map(_escaped, box.lines + box.counts))
        yield f'  {box.query} [label="{label}"];\n'
    for general, specific in picture.edges:
        yield f"  {picture.boxes[general].query} -> {picture.boxes[specific].query};\n"
    yield "}\n"


def _escaped(text: str) -> str:
    r"""Graphviz expands both \N and &lt; in a label."""
    return writable(text).replace("\\", r"\\").replace('"', r"\"").replace("&", "&amp;")
