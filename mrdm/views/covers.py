"""The iceberg lattice: closed frequent queries, ordered by inclusion up to renaming."""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from mrdm.matching.containment import QueryIndex
from mrdm.matching.neighbours import CoverFinder, Diagram
from mrdm.runtime.chunks import hire, in_chunks, parts
from mrdm.storage.queries import QuerySet


def cover_edges(queries: QuerySet, confidence: Fraction = Fraction(0)) -> NDArray[np.intp]:
    """Rows (more general, more specific) of indexes, for the pairs with no query between them.

    They are sorted by the second column. Any subset of a result will do, but a whole one is faster.
    Only those are sought in which the specific query keeps a share `confidence` of the keys.
    """
    order = np.lexsort((_likeness(queries), queries.sizes, queries.variables))
    ordered = queries.take(order)
    indexed = QueryIndex(ordered)
    most_keys = _most_keys(ordered.counts, confidence)
    diagram = Diagram(indexed, True, most_keys)
    _fill(diagram, ordered)
    if diagram.lacks_restriction:
        diagram = Diagram(indexed, False, most_keys)
        _fill(diagram, ordered)
    lower, sizes = diagram.lower.to_array(), np.diff(diagram.starts.to_array())
    is_near = ordered.counts[lower] <= np.repeat(most_keys, sizes)
    general, specific = order[lower[is_near]], np.repeat(order, sizes)[is_near]
    by_specific = np.argsort(specific * len(queries) + general)
    return np.asarray(np.column_stack([general, specific])[by_specific], np.intp)


def _most_keys(counts: NDArray[np.int64], confidence: Fraction) -> NDArray[np.int64]:
    """Exactly: 7 keys are 70% of 10."""
    different, places = np.unique(counts, return_inverse=True)
    most = [
        min(count // confidence, 2**62) if confidence else 2**62 for count in different.tolist()
    ]
    return np.array(most, np.int64)[places]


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
