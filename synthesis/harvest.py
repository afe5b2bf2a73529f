"""Collects what a search finds, raises a top-k threshold, and holds the search to its budget."""

import numpy as np

from synthesis.amounts import Int32s, Int64s
from synthesis.budget import Budget
from synthesis.errors import BudgetError
from synthesis.itemsets import Itemsets, starts_of
from synthesis.plan import Plan, kth_best

BYTES_PER_ITEMSET = 64  # besides its items, at the peak of sorting


class Harvest:
    def __init__(self, plan: Plan, budget: Budget) -> None:
        self.threshold = plan.threshold
        self._plan = plan
        self._budget = budget
        self._candidates = 0
        self._items, self._sizes, self._units = bytearray(), bytearray(), bytearray()
        self._count_when_trimmed = 0

    def __len__(self) -> int:
        return len(self._sizes) // 4

    def add(self, items: Int32s, sizes: Int32s, units: Int64s) -> None:
        self._items += items.data
        self._sizes += sizes.data
        self._units += units.data
        if len(self) > min(self._count_when_trimmed * 5 // 4, self._budget.itemsets):
            self._trim()
        if len(self) > self._budget.itemsets:
            raise self._over(f"{self._budget.itemsets:,} itemsets", "--max-itemsets")

    def charge(self, candidates: int, working_memory: int) -> None:
        """Count more prefixes as searched, at a time when the search holds this many bytes."""
        self._candidates += candidates
        if self._candidates > self._budget.candidates:
            raise self._over(f"{self._budget.candidates:,} candidates", "--max-candidates")
        memory = working_memory + len(self._items) + BYTES_PER_ITEMSET * len(self)
        if memory > self._budget.gigabytes * 2**30:
            raise self._over(f"{self._budget.gigabytes:g} GiB of memory", "--max-memory")

    def result(self, threads: int) -> Itemsets:
        self._trim()
        held = self._held()
        return held[held.ranking(held.units, threads)]

    def _held(self) -> Itemsets:
        sizes = np.frombuffer(self._sizes, np.int32)
        items, units = np.frombuffer(self._items, np.int32), np.frombuffer(self._units, np.int64)
        plan = self._plan
        return Itemsets(
            starts_of(sizes), sizes, items, units, plan.labels, plan.order.scale, plan.names
        )

    def _trim(self) -> None:
        if self._plan.top_k is None:
            return
        held = self._held()
        self.threshold = max(self.threshold, kth_best(held.units, self._plan.top_k))
        best = held.units >= self.threshold
        self._items = bytearray(held.items[np.repeat(best, held.sizes)].data)
        self._sizes = bytearray(held.sizes[best].data)
        self._units = bytearray(held.units[best].data)
        self._count_when_trimmed = len(self)

    def _over(self, budget: str, option: str) -> BudgetError:
        advice = "lower --top-k" if self._plan.top_k else "raise --min-utility"
        return BudgetError(
            f"the search went past its budget of {budget}; {advice}, set --max-size, "
            f"or allow more with {option}"
        )
