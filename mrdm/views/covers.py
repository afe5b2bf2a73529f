"""The iceberg lattice: closed frequent queries, ordered by inclusion up to renaming."""

from collections.abc import Iterator
from functools import partial
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from mrdm.matching.containment import QueryIndex
from mrdm.matching.neighbours import CoverFinder, Diagram
from mrdm.runtime.chunks import hire, in_chunks, parts
from mrdm.storage.queries import QuerySet


def cover_edges(queries: QuerySet) -> NDArray[np.intp]:
    """Rows (more general, more specific) of indexes, for the pairs with no query between them.

    They are sorted by the second column. Any subset of a result will do, but a whole one is faster.
    """
    order = np.lexsort((_likeness(queries), queries.sizes, queries.variables))
    ordered = queries.take(order)
    indexed = QueryIndex(ordered)
    diagram = Diagram(indexed, True)
    _fill(diagram, ordered)
    if diagram.lacks_restriction:
        diagram = Diagram(indexed, False)
        _fill(diagram, ordered)
    general = order[diagram.lower.to_array()]
    specific = np.repeat(order, np.diff(diagram.starts.to_array()))
    return np.column_stack([general, specific])[np.argsort(specific * len(queries) + general)]


def _fill(diagram: Diagram, queries: QuerySet) -> None:
    sizes = queries.sizes
    finders = hire(partial(CoverFinder, diagram))
    for first, end in _runs(queries.variables):
        if diagram.uses_restrictions:
            diagram.clear_peers()
        for part in parts(first, end):
            diagram.add_peers(*part)
        diagram.seal_peers()
        for low, high in _runs(sizes[first:end]):
            for found in in_chunks(finders, first + low, first + high):
                diagram.settle(*found)
            if diagram.lacks_restriction:
                return
        for part in parts(first, end if end < len(queries) else first):
            diagram.add_codes(*part)


def _likeness(queries: QuerySet) -> NDArray[np.number]:
    """Close for queries with the same rare labels. In that order, they find the pack in cache."""
    labels = queries.literals[queries.members, 0]
    uses = np.bincount(labels)
    ranks = np.lexsort((uses, uses == 0)).argsort()
    owners = np.repeat(np.arange(len(queries)), queries.sizes)
    return np.bincount(owners, (0.25**ranks)[labels], len(queries))


def _runs(values: NDArray[np.integer]) -> Iterator[tuple[int, int]]:
    return pairwise([*np.flatnonzero(np.diff(values, prepend=-1)).tolist(), len(values)])
