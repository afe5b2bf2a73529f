"""What a picture of the lattice shows: the queries that tell most, as lines of text in boxes."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mrdm.storage.queries import QuerySet
from mrdm.views.covers import cover_edges
from mrdm.views.display import shown_literals, without_trivial
from mrdm.views.ranking import default_measure, has_contrast, scores, varied

FILL, BORDER, INK, ACCENT = "#eef5fd", "#6f9bd1", "#1f2328", "#0a56b3"
GREY = "#7a828e"
"""For what is drawn straight on the page, which may be light or dark."""

BOXES = 30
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
    def of(cls, queries: QuerySet, is_reduced: NDArray[np.bool_] | None, size: int) -> Picture:
        """With `is_reduced`, only those queries are drawn."""
        kept = np.arange(len(queries)) if is_reduced is None else np.flatnonzero(is_reduced)
        drawn = _telling(queries, kept)[:size]
        # In this order each query follows all that are more general.
        drawn = drawn[np.lexsort((drawn, -queries.counts[drawn]))]
        boxes = [_box(queries, index) for index in drawn.tolist()]
        edges = [(general, specific) for general, specific in cover_edges(queries.take(drawn))]
        return cls(boxes, edges, _caption(queries, len(drawn), len(kept)))


def _telling(queries: QuerySet, kept: NDArray[np.intp]) -> NDArray[np.intp]:
    """The best first, and last those that cover the same keys as a shorter one.

    The queries that part classes best are alike, and too long to include each other, so the sizes
    take turns.
    """
    repeats = ~varied(queries)[kept]
    order = np.lexsort((-scores(queries, default_measure(queries), kept), repeats))
    kept, repeats = kept[order], repeats[order]
    if not has_contrast(queries):
        return kept
    sizes = without_trivial(queries).sizes[kept]
    by_size = np.argsort(sizes, kind="stable")
    turns = np.empty_like(kept)
    turns[by_size] = np.arange(len(kept)) - np.searchsorted(sizes[by_size], sizes[by_size])
    return kept[np.lexsort((turns, repeats))]


def _caption(queries: QuerySet, drawn: int, kept: int) -> str:
    if not (total := len(queries)):
        return "No query is frequent"
    if drawn < kept:
        kind = "reduced" if kept < total else "closed"
        best = "of each size, those that part the classes best"
        best = best if has_contrast(queries) else "the most frequent that differ in their keys"
        return f"{drawn:,} of {kept:,} {kind} queries: {best}"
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
            half = _LONGEST_LINE // 2  # the end has the constants, which tell literals apart
            rows.append([item if len(item) <= 2 * half else f"{item[: half - 1]}…{item[-half:]}"])
    if len(rows) > _MOST_LINES:
        rows[_MOST_LINES - 1 :] = [[f"… {sum(map(len, rows[_MOST_LINES - 1 :]))} more"]]
    lines = list(map(", ".join, rows))
    return [f"{line}," for line in lines[:-1]] + lines[-1:]
