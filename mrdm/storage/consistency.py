"""What no search can produce, although each line of a file may look right by itself."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from mrdm.logic.labels import variable_types
from mrdm.storage.queries import QuerySet

Indexes = NDArray[np.intp]


def flaws(queries: QuerySet) -> Iterator[tuple[Indexes, str]]:
    """For each kind of flaw, the queries that have it and the words for it."""
    header = queries.header
    if header.kind != "request":  # which has no counts
        least = header.min_count if header.kind == "result" else 1
        yield np.flatnonzero(queries.counts < least), f"has a count below {least}"
    if header.classes:
        counts = queries.class_counts
        wrong = (counts.sum(1) != queries.counts) | (counts > list(header.classes.values())).any(1)
        yield np.flatnonzero(wrong), "has class counts that do not add up"
    owners = np.repeat(np.arange(len(queries)), queries.sizes)
    yield owners[_repeats(owners << 32 | queries.members)], "has a literal twice"
    yield _repeats(_digests(queries)), "is in the file twice"
    yield _mistyped(queries, owners), "has a variable of two types"


def _repeats(values: NDArray[np.integer]) -> Indexes:
    order = np.argsort(values, kind="stable")
    later: Indexes = order[1:][np.diff(values[order]) == 0]
    return later


def _digests(queries: QuerySet) -> NDArray[np.int64]:
    """Equal for queries with the same literals, in whatever order."""
    salts = np.random.default_rng(0).integers(2**63, size=len(queries.literals))
    return np.diff(np.cumulative_sum(salts[queries.members], include_initial=True)[queries.starts])


def _mistyped(queries: QuerySet, owners: Indexes) -> Indexes:
    """Give each variable the type of one of its places, and see whether another disagrees."""
    numbers: dict[str, int] = {}
    key, *labels = (
        [numbers.setdefault(name, len(numbers)) for name in variable_types(mode)]
        for mode in (queries.header.language.bias.key, *queries.labels)
    )
    slots = np.full((len(labels), queries.literals.shape[1] - 1), -1, np.int32)
    for row, own in zip(slots, labels, strict=True):
        row[: len(own)] = own
    offsets = np.cumsum(queries.variables) - queries.variables
    wanted = slots[queries.literals[:, 0]][queries.members]
    places = (offsets[owners, None] + queries.literals[queries.members, 1:])[wanted >= 0]
    wanted = wanted[wanted >= 0]
    types = np.empty(queries.variables.sum(), np.int32)
    types[places] = wanted
    types[offsets[:, None] + np.arange(len(key))] = key
    mistyped: Indexes = np.searchsorted(offsets, places[types[places] != wanted], "right") - 1
    return mistyped
