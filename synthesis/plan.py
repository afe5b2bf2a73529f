"""The item order and the threshold that follow from the goal and the sources' totals."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from synthesis.amounts import MAX_UNITS, Int32s, Int64s, check_sums
from synthesis.goal import Goal
from synthesis.items import Item, positions, unite, united_names
from synthesis.kernels.projection import Projector, Rows
from synthesis.kernels.totals import item_totals, magnitude
from synthesis.transactions import Transactions

_MOST_ITEMS = 2**30


class Summary(NamedTuple):
    """All that a source reveals before the search: sums for each item, and over all of them."""

    labels: Sequence[Item]
    totals: Int64s  # see `item_totals`
    magnitude: int
    scale: int
    names: Mapping[Item, str]
    notes: Sequence[str]

    @staticmethod
    def of(source: Transactions) -> Summary:
        totals, size = item_totals(source), magnitude(source.utilities)
        return Summary(source.labels, totals, size, source.scale, source.names, source.notes)


class Order(NamedTuple):
    """All that a source is told before the search."""

    required: Sequence[Item]  # the first prefix
    items: Sequence[Item]  # those that may join it, by falling weight
    scale: int  # of all sums
    min_size: int
    closed: bool

    def project(self, source: Transactions) -> Rows:
        (ranks,) = positions([source.labels], [*self.required, *self.items])
        factor, projector = 10 ** (self.scale - source.scale), Projector(0, self.closed)
        return projector.load(source, ranks, factor, len(self.required), self.min_size)


class Plan(NamedTuple):
    order: Order
    labels: Sequence[Item]  # the same items, sorted
    required: Int32s  # where each of `order.required` is in `labels`
    codes: Int32s  # and each of `order.items`
    names: Mapping[Item, str]
    threshold: int  # in units; a top-k search raises it
    top_k: int | None
    min_count: int
    max_size: int


def make_plan(summaries: Sequence[Summary], goal: Goal) -> Plan:
    items, totals, scale = _added(summaries)
    names = {**united_names(summary.names for summary in summaries), **goal.names}
    excluded, required = goal.chosen(items, names)
    totals[positions([items], list(excluded))[0] >= 0] = 0
    utilities, gains, weights, counts = totals.T
    threshold = goal.threshold(scale, int(gains.sum()))
    if goal.top_k and not (required or goal.closed or goal.min_size > 1):
        threshold = kth_best(utilities[counts >= goal.min_count], goal.top_k)  # of single items
    threshold = min(max(threshold, 1), MAX_UNITS)
    promising = np.flatnonzero((weights >= threshold) & (counts >= goal.min_count))
    by_weight = promising[np.argsort(-weights[promising], kind="stable")].tolist()
    free = [items[index] for index in by_weight if items[index] not in required]
    min_size = min(int(goal.min_size), _MOST_ITEMS)
    order = Order(unite([required]), free, scale, min_size, bool(goal.closed))
    labels = unite([required, free])
    first, codes = positions([order.required, free], labels)
    min_count = min(int(goal.min_count), MAX_UNITS)
    max_size = int(min(goal.max_size or _MOST_ITEMS, _MOST_ITEMS))
    return Plan(order, labels, first, codes, names, threshold, goal.top_k, min_count, max_size)


def _added(summaries: Sequence[Summary]) -> tuple[Sequence[Item], Int64s, int]:
    scale = max(summary.scale for summary in summaries)
    scaled = [(summary, 10 ** (scale - summary.scale)) for summary in summaries]
    check_sums(sum(each.magnitude * factor for each, factor in scaled), scale, "all the sources")
    vocabularies = [summary.labels for summary in summaries]
    items = unite(vocabularies)
    totals = np.zeros((len(items), 4), np.int64)
    for (summary, factor), places in zip(scaled, positions(vocabularies, items), strict=True):
        totals[places] += summary.totals * [factor, factor, factor, 1]
    return items, totals, scale


def kth_best(units: Int64s, k: int) -> int:
    """0 if there are fewer than `k`."""
    return int(np.partition(units, -int(k))[-int(k)]) if len(units) >= k else 0
