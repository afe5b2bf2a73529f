"""The merge operator: the closed queries of a union of partitions, from those of each.

They are the partitions' queries and the intersections of those. Only queries with the same
variables are intersected (Proposition 1), and never only those that every partition has
(Observation 1). The inputs must be complete at count 1, or answers to one request.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mrdm.logic.labels import Label, sort_labels, variable_types
from mrdm.partitions.counting import Merging
from mrdm.partitions.freezing import freeze
from mrdm.partitions.products import FrozenCombiner
from mrdm.partitions.union import Union
from mrdm.queries.alphabet import Alphabet
from mrdm.queries.batch import COUNT, FIRST_CLASS, KEY_SUM, Batch
from mrdm.search.run import Effort, Search
from mrdm.storage.header import Header
from mrdm.storage.queries import QuerySet
from mrdm.storage.stats import Pairs


class Pool(NamedTuple):
    """The different queries of some inputs, and for each query of each input: which it is.

    `found` has the same queries as `queries`, with the sums of their tallies.
    """

    queries: QuerySet
    found: Batch
    numbers: NDArray[np.int32]
    sites: NDArray[np.intp]
    tallies: NDArray[np.int64]


def pool(inputs: Sequence[QuerySet], header: Header) -> Pool:
    bias = header.language.bias
    labels = sort_labels(bias, (label for queries in inputs for label in queries.labels))
    aligned = [_aligned(queries, header, labels) for queries in inputs]
    union = Union(Alphabet(bias, labels), FIRST_CLASS + len(header.classes))
    numbers = np.concatenate([union.add(queries) for queries in aligned])
    sites = np.repeat(np.arange(len(inputs)), list(map(len, inputs)))
    tallies = np.concatenate([queries.tallies for queries in aligned])
    found = union.collector.batch()
    found.tallies[:] = 0
    np.add.at(found.tallies, numbers, tallies)
    return Pool(QuerySet.of(header, labels, found), found, numbers, sites, tallies)


def intersect(inputs: Sequence[QuerySet], header: Header, effort: Effort) -> tuple[QuerySet, Pairs]:
    """The closed queries of the union, with their counts, that reach the header's threshold."""
    knows_keys = all(queries.tallies[:, KEY_SUM].all() for queries in inputs)
    inputs = [queries for queries in inputs if len(queries)] or inputs[:1]
    pooled = pool(inputs, header)
    shared = np.bincount(pooled.numbers, minlength=len(pooled.queries)) >= len(inputs)
    batches = [pooled.found]
    for variables in np.unique(pooled.queries.variables[~shared]).tolist():
        batches += _intersect_partition(pooled, shared, variables, effort)
    frequent = [batch.where(batch.tallies[:, COUNT] >= header.min_count) for batch in batches]
    for batch in frequent:
        batch.tallies[:, KEY_SUM] *= knows_keys
    merged = QuerySet.gather(header, pooled.queries.labels, frequent)
    effort.budget.check_queries(len(merged))
    return merged, _count_pairs(pooled, shared)


def _aligned(queries: QuerySet, header: Header, labels: Sequence[Label]) -> QuerySet:
    """The queries with the labels and the classes of all inputs."""
    columns = [FIRST_CLASS + list(header.classes).index(name) for name in queries.header.classes]
    tallies = np.zeros((len(queries), FIRST_CLASS + len(header.classes)), np.int64)
    tallies[:, [COUNT, KEY_SUM, *columns]] = queries.tallies
    return replace(queries.relabelled(labels), tallies=tallies)


def _intersect_partition(
    pooled: Pool, shared: NDArray[np.bool_], variables: int, effort: Effort
) -> list[Batch]:
    """What is new inside a query of the diff-sets and has all its variables.

    The pool's own queries get their global tallies. The shared ones take part too, since a query's
    count at a site may be one of theirs.
    """
    here = pooled.queries.variables == variables
    keys = np.flatnonzero(here)
    keys = keys[np.lexsort([pooled.queries.sizes[keys], shared[keys]])]
    key_of = np.zeros(len(here), np.intp)
    key_of[keys] = np.arange(len(keys))
    rows = np.flatnonzero(here[pooled.numbers])
    owners = key_of[pooled.numbers[rows]]
    rows = rows[np.argsort(owners, kind="stable")]
    frozen = pooled.queries.take(keys)
    merging = Merging(frozen, int(np.count_nonzero(here & ~shared)))
    merging.set_tallies(
        np.cumulative_sum(np.bincount(owners), include_initial=True),
        pooled.sites[rows],
        pooled.tallies[rows],
    )
    language = replace(pooled.queries.header.language, max_vars=variables, distinct=True)
    found = Search(language.bias, freeze(frozen)).run(language, merging, effort, FrozenCombiner)
    pooled.found.tallies[keys] = merging.key_tallies()
    return found.batches


def _count_pairs(pooled: Pool, shared: NDArray[np.bool_]) -> Pairs:
    partitions = _variable_partitions(pooled.queries)[pooled.numbers]
    differs = ~shared[pooled.numbers]
    return Pairs(
        _pairs(pooled.sites, np.zeros_like(partitions)),
        _pairs(pooled.sites, partitions),
        _pairs(pooled.sites[differs], partitions[differs]),
    )


def _pairs(sites: NDArray[np.intp], groups: NDArray[np.intp]) -> int:
    """The number of pairs that are in one group and at two sites."""
    in_group = np.bincount(groups)
    at_site = np.bincount(groups * (sites.max(initial=0) + 1) + sites)
    return int(in_group @ in_group - at_site @ at_site) // 2


def _variable_partitions(queries: QuerySet) -> NDArray[np.intp]:
    """A number for each query, the same where they have as many variables of each type."""
    numbers: dict[str, int] = defaultdict(count(1).__next__)
    slots = np.zeros((len(queries.labels), queries.literals.shape[1] - 1), np.intp)
    for row, names in zip(slots, map(variable_types, queries.labels), strict=True):
        row[: len(names)] = [numbers[name] for name in names]
    literals = queries.literals[queries.members]
    owners = np.repeat(np.arange(len(queries)), queries.sizes)[:, None]
    types = np.zeros((len(queries), queries.variables.max(initial=0)), np.intp)
    types[owners, literals[:, 1:]] = slots[literals[:, 0]]
    partitions = np.zeros(len(queries), np.intp)
    for column in np.sort(types[:, len(queries.key_atom.args) :]).T:
        partitions = np.unique(partitions * (len(numbers) + 1) + column, return_inverse=True)[1]
    return partitions
