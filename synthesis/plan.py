"""What to search for, and the item order and threshold that follow from the sources' totals."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import ceil
from typing import NamedTuple

import numpy as np

from synthesis.amounts import MAX_UNITS, Int32s, Int64s, Number, check_sums, positive
from synthesis.errors import SynthesisError
from synthesis.items import Item, positions, unite, united_names
from synthesis.kernels.projection import Projector, Rows
from synthesis.kernels.totals import item_totals, magnitude
from synthesis.transactions import Transactions


@dataclass(frozen=True)
class Goal:
    """Exactly one of `utility`, `share` and `top_k` is set."""

    utility: Fraction | None = None
    share: Fraction | None = None
    top_k: int | None = None
    max_size: int | None = None

    @staticmethod
    def parse(min_utility: Number | None, top_k: int | None, max_size: int | None) -> "Goal":
        if (min_utility is None) == (top_k is None):
            raise SynthesisError("give either a minimum utility or a number of top itemsets")
        for what, count in (("the number of top itemsets", top_k), ("the maximum size", max_size)):
            if count is not None and (count < 1 or count != int(count)):
                raise SynthesisError(f"{what} must be a whole number from 1, not {count}")
        if min_utility is None:
            return Goal(top_k=top_k, max_size=max_size)
        if isinstance(min_utility, str) and min_utility.rstrip().endswith("%"):
            percent = positive(min_utility.rstrip()[:-1], "a percentage")
            if percent > 100:
                raise SynthesisError(f"a percentage must be at most 100, not {min_utility}")
            return Goal(share=percent / 100, max_size=max_size)
        return Goal(utility=positive(min_utility, "the minimum utility"), max_size=max_size)


class Summary(NamedTuple):
    """All that a source reveals before the search: sums for each item, and over all of them."""

    labels: Sequence[Item]
    utilities: Int64s
    weights: Int64s  # transaction-weighted utility
    positive: int
    magnitude: int
    scale: int
    names: Mapping[Item, str]

    @staticmethod
    def of(source: Transactions) -> "Summary":
        utilities, weights, total = item_totals(source)
        size = magnitude(source.utilities)
        return Summary(source.labels, utilities, weights, total, size, source.scale, source.names)


class Order(NamedTuple):
    """The items that can be in a high itemset, by falling weight, and the scale of all sums."""

    items: Sequence[Item]
    scale: int

    def project(self, source: Transactions) -> Rows:
        """The projection of the empty prefix."""
        (ranks,) = positions([source.labels], self.items)
        return Projector(len(self.items)).load(source, ranks, 10 ** (self.scale - source.scale))


class Plan(NamedTuple):
    order: Order
    labels: Sequence[Item]  # the same items, sorted
    codes: Int32s  # where each item of `order` is in `labels`
    names: Mapping[Item, str]
    threshold: int  # in units; a top-k search raises it
    top_k: int | None
    max_size: int


def make_plan(summaries: Sequence[Summary], goal: Goal) -> Plan:
    scale = max(summary.scale for summary in summaries)
    scaled = [(summary, 10 ** (scale - summary.scale)) for summary in summaries]
    check_sums(sum(each.magnitude * factor for each, factor in scaled), scale, "all the sources")
    items, utilities, weights = _added(scaled)
    threshold = _threshold(goal, scale, utilities, sum(s.positive * factor for s, factor in scaled))
    promising = np.flatnonzero(weights >= threshold)
    labels = [items[index] for index in promising.tolist()]
    codes = np.argsort(-weights[promising], kind="stable").astype(np.int32)
    order = Order([labels[code] for code in codes.tolist()], scale)
    names = united_names(summary.names for summary in summaries)
    max_size = int(min(goal.max_size or len(labels), len(labels)))
    return Plan(order, labels, codes, names, threshold, goal.top_k, max_size)


def _added(scaled: Sequence[tuple[Summary, int]]) -> tuple[Sequence[Item], Int64s, Int64s]:
    vocabularies = [summary.labels for summary, _ in scaled]
    items = unite(vocabularies)
    utilities, weights = np.zeros((2, len(items)), np.int64)
    for (summary, factor), places in zip(scaled, positions(vocabularies, items), strict=True):
        utilities[places] += summary.utilities * factor
        weights[places] += summary.weights * factor
    return items, utilities, weights


def _threshold(goal: Goal, scale: int, singles: Int64s, total: int) -> int:
    if goal.utility is not None:
        units = ceil(goal.utility * 10**scale)
    elif goal.share is not None:
        units = ceil(goal.share * total)
    else:
        units = kth_best(singles, goal.top_k or 1)
    return min(max(units, 1), MAX_UNITS)


def kth_best(units: Int64s, k: int) -> int:
    """0 if there are fewer than `k`."""
    return int(np.partition(units, -int(k))[-int(k)]) if len(units) >= k else 0
