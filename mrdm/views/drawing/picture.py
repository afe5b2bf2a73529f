"""What a picture of the lattice shows: its most frequent queries, as lines of text in boxes."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mrdm.storage.queries import QuerySet
from mrdm.views.covers import cover_edges
from mrdm.views.display import shown_literals

FILL, BORDER, INK, ACCENT = "#eef5fd", "#6f9bd1", "#1f2328", "#0a56b3"
GREY = "#7a828e"
"""For what is drawn straight on the page, which may be light or dark."""

_LINE_WIDTH = 30
_LONGEST_LINE = 60
_MOST_LINES = 12


class Box(NamedTuple):
    """`lines` are the query, cut short if it is very long, and `text` is all of it."""

    query: int
    text: str
    lines: list[str]
    counts: list[str]


class Picture(NamedTuple):
    """Each of `edges` is the position in `boxes` of a query and of a more specific neighbour."""

    boxes: list[Box]
    edges: list[tuple[int, int]]
    caption: str

    @classmethod
    def of(cls, queries: QuerySet, is_reduced: NDArray[np.bool_] | None, size: int) -> "Picture":
        """With `is_reduced`, only those queries are drawn."""
        # In this order each query follows all that are more general, so none is cut from above.
        order = np.lexsort((queries.sizes, queries.variables, -queries.counts))
        kept = np.arange(len(order)) if is_reduced is None else np.flatnonzero(is_reduced[order])
        drawn = kept[:size]
        boxes = [_box(queries, index) for index in order[drawn].tolist()]
        head = queries.take(order[: drawn.max(initial=-1) + 1])
        caption = _caption(len(drawn), len(kept), len(queries))
        return cls(boxes, _edges_among(head, drawn.tolist()), caption)


def _edges_among(head: QuerySet, drawn: list[int]) -> list[tuple[int, int]]:
    """The pairs of drawn queries with no drawn one between them, by their positions in `drawn`."""
    bits = {query: 1 << position for position, query in enumerate(drawn)}
    above, far_above = [0] * len(head), [0] * len(head)
    for general, specific in cover_edges(head).tolist():
        above[specific] |= above[general] | bits.get(general, 0)
        far_above[specific] |= above[general] if general in bits else far_above[general]
    nearest = [above[query] & ~far_above[query] for query in drawn]
    return [
        (general, specific)
        for specific, mask in enumerate(nearest)
        for general in range(mask.bit_length())
        if mask >> general & 1
    ]


def _caption(drawn: int, kept: int, total: int) -> str:
    if not total:
        return "No query is frequent"
    if drawn < kept:
        kind = "reduced" if kept < total else "closed"
        return f"The {drawn:,} most frequent of {kept:,} {kind} queries"
    return f"{kept:,} reduced of {total:,} closed queries" if kept < total else ""


def _box(queries: QuerySet, index: int) -> Box:
    literals = list(map(str, shown_literals(queries, index)))
    header = queries.header
    classes = zip(header.classes, queries.class_counts[index].tolist(), strict=True)
    counts = [f"{queries.counts[index]:,} of {header.keys:,}"]
    counts += _wrapped(f"{name}: {count:,}" for name, count in classes)
    return Box(index, ", ".join(literals), _wrapped(literals), counts)


def _wrapped(items: Iterable[str]) -> list[str]:
    """
    >>> _wrapped(["customer(A)", "parent(A,B)", "buys(A,pizza)"])
    ['customer(A), parent(A,B),', 'buys(A,pizza)']
    """
    rows: list[list[str]] = []
    for item in items:
        if rows and len(", ".join([*rows[-1], item])) <= _LINE_WIDTH:
            rows[-1].append(item)
        else:
            rows.append([item if len(item) <= _LONGEST_LINE else f"{item[: _LONGEST_LINE - 1]}…"])
    if len(rows) > _MOST_LINES:
        rows[_MOST_LINES - 1 :] = [[f"… {sum(map(len, rows[_MOST_LINES - 1 :]))} more"]]
    lines = list(map(", ".join, rows))
    return [f"{line}," for line in lines[:-1]] + lines[-1:]
