"""Which queries of a result are worth showing: the reduced ones, or the maximal ones."""

from dataclasses import replace
from functools import partial

import numpy as np
from numpy.typing import NDArray

from mrdm.matching.containment import QueryIndex
from mrdm.matching.cores import CoreFinder
from mrdm.runtime.chunks import hire, in_chunks
from mrdm.storage.queries import QuerySet
from mrdm.views.covers import cover_edges
from mrdm.views.widening import widenings_of


def reduced(queries: QuerySet, among: NDArray[np.intp] | None = None) -> NDArray[np.bool_]:
    """For each query, or each index in `among`: whether no equivalent one has fewer variables."""
    among = np.arange(len(queries)) if among is None else among
    folded, strays = _fold(queries, among)
    mask = np.ones(len(among), bool)
    mask[folded] = False
    if strays:
        # A core that is not in the language is stood for by the least queries that have it.
        places = list(strays)
        rivals = among
        if len(among) < len(queries):
            rivals = np.flatnonzero(np.isin(queries.counts, queries.counts[among[places]]))
            strays = _fold(queries, rivals)[1]
        cores = {int(rivals[place]): core for place, core in strays.items()}
        fewest: dict[bytes, int] = {}
        for index, core in cores.items():
            fewest[core] = min(fewest.get(core, queries.variables[index]), queries.variables[index])
        mask[places] = [queries.variables[i] == fewest[cores[i]] for i in among[places].tolist()]
    return mask


def maximal(queries: QuerySet) -> NDArray[np.bool_]:
    """For each query: whether it is reduced, and contained in no other reduced query."""
    mask = reduced(queries)
    general, specific = cover_edges(queries).T
    contained = np.zeros(len(queries), bool)
    news = mask
    while news.any():
        reached = np.zeros(len(queries), bool)
        reached[general[news[specific]]] = True
        news = reached & ~contained & ~mask
        contained |= reached
    return mask & ~contained


def _fold(queries: QuerySet, among: NDArray[np.intp]) -> tuple[NDArray[np.int32], dict[int, bytes]]:
    part = _trimmed(queries.take(among))
    finders = hire(partial(CoreFinder, QueryIndex(part), part.members, widenings_of(part)))
    folded, strays = zip(*in_chunks(finders, 0, len(part)), strict=True)
    return np.concatenate(folded), {place: core for each in strays for place, core in each.items()}


def _trimmed(queries: QuerySet) -> QuerySet:
    """Without unused labels and literals, so that a few queries of a large result cost little."""
    used = np.bincount(queries.members, minlength=len(queries.literals)) > 0
    literals = queries.literals[used]
    labels, literals[:, 0] = np.unique(literals[:, 0], return_inverse=True)
    return replace(
        queries,
        labels=[queries.labels[label] for label in labels.tolist()],
        literals=literals,
        members=(np.cumsum(used, dtype=np.int32) - 1)[queries.members],
    )
