"""Collects what a search finds, raises a top-k threshold, and holds the search to its budget."""

from typing import Any

import numpy as np

from mrdm.errors import LimitError
from mrdm.runtime.budget import Budget as ProcessBudget
from synthesis.budget import Budget
from synthesis.itemsets import Itemsets, starts_of
from synthesis.kernels.selection import Selector
from synthesis.plan import Plan, kth_best


class Collector:
    def __init__(self, plan: Plan, budget: Budget) -> None:
        self._threshold = plan.threshold
        advice = "Lower --top-k" if plan.top_k else "Raise --min-utility"
        advice += ", or narrow the search, as with --max-size"
        self.process_budget = ProcessBudget(gigabytes=budget.gigabytes, advice=advice)
        self._plan, self._budget = plan, budget
        self._candidates = self._count_when_trimmed = 0
        # Of items, sizes, utilities and counts. Huge results come from dense data, with few items.
        self._types = (
            np.uint8 if len(plan.labels) <= 256 else np.int32,
            np.int32,
            np.int64,
            np.int64,
        )
        self._columns = [bytearray() for _ in self._types]

    def __len__(self) -> int:
        return len(self._columns[1]) // 4

    def add(self, selector: Selector, candidates: int) -> None:
        """Take in what `selector` reported of that many prefixes, and share its threshold."""
        for column, array, kind in zip(self._columns, selector.take(), self._types, strict=True):
            column += array.astype(kind, copy=False).data
        self._threshold = max(self._threshold, selector.threshold)
        if len(self) > min(self._count_when_trimmed * 5 // 4, self._budget.itemsets):
            self._trim()
        selector.threshold = self._threshold
        self._candidates += candidates
        for noun, used in (("itemsets", len(self)), ("candidates", self._candidates)):
            if used > (most := getattr(self._budget, noun)):
                raise LimitError(
                    f"stopped: the search went past its budget of {most:,} {noun}. "
                    f"{self.process_budget.advice}; or raise --max-{noun}"
                )

    def result(self, threads: int) -> Itemsets:
        self._trim()
        (items, sizes, units, counts), plan = self._arrays(), self._plan
        scale = plan.order.scale
        found = Itemsets(
            starts_of(sizes), sizes, items, units, plan.labels, scale, plan.names, counts
        )
        return found.ranked(threads)

    def _arrays(self) -> list[Any]:
        return [np.frombuffer(*pair) for pair in zip(self._columns, self._types, strict=True)]

    def _trim(self) -> None:
        if self._plan.top_k is None:
            return
        items, sizes, units, counts = self._arrays()
        self._threshold = max(self._threshold, kth_best(units, self._plan.top_k))
        best = units >= self._threshold
        kept = (items[np.repeat(best, sizes)], sizes[best], units[best], counts[best])
        self._columns = [bytearray(array.data) for array in kept]
        self._count_when_trimmed = len(self)
