"""The centre's side of exact mining: it walks the pooled search tree on the sources' sums.

Utility and both bounds are sums over transactions, so the sum of the sources' sums prunes as the
pooled data would. One round serves a whole level of prefixes. A level whose projections would be
too large is taken in batches, depth first, which bounds the sources' memory.
"""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from synthesis import sites
from synthesis.amounts import Int32s
from synthesis.budget import Budget
from synthesis.harvest import Harvest
from synthesis.itemsets import Itemsets
from synthesis.kernels.levels import add_up
from synthesis.plan import Goal, Plan, make_plan
from synthesis.readers import Layout, Source, warn_of_empty
from synthesis.sites import Site, Step, Sums

BATCH_CELLS = 2**20  # or more on large data, so that forking a node again never dominates
BATCH_CODES = 2**22


class Executor(Protocol):
    """A `concurrent.futures.Executor`, a Dask client, or anything else that submits like them."""

    def submit(self, function: Callable[..., Any], /, *args: Any) -> Any: ...


@dataclass
class _Frontier:
    """One level: its prefixes, the items that may join each, and which of those are yet to grow."""

    prefixes: Int32s  # one row of codes for each node
    kept: Sums
    waiting: Any  # indexes into `kept`

    def grown(self, entries: Sums, codes: Int32s) -> Int32s:
        return np.column_stack([self.prefixes[entries["node"]], codes[entries["item"]]])

    def step(self, number: int, batch: Any, threshold: int) -> Step:
        """The step that grows `batch`, and lists what its nodes keep."""
        nodes = self.kept["node"]
        growing = np.zeros(len(self.prefixes), bool)
        growing[nodes[batch]] = True
        listed = np.flatnonzero(growing[nodes] & (self.kept["local"] >= threshold))
        grows = np.zeros(len(nodes), bool)
        grows[batch] = True
        return Step(number, nodes[listed], self.kept["item"][listed], grows[listed])


def mine_sources(
    sources: Sequence[Source],
    layout: Layout,
    goal: Goal,
    executors: Sequence[Executor],
    budget: Budget,
) -> Itemsets:
    """Deal the sources out to `executors`, and mine them as if they were pooled."""
    search = os.urandom(16).hex()
    hosts = [
        (executor, Site(f"{search}-{index}", sources[index :: len(executors)], layout))
        for index, executor in enumerate(executors[: len(sources)])
    ]
    try:
        tasks = [executor.submit(sites.summarize, site) for executor, site in hosts]
        by_site = [task.result() for task in tasks]
        summaries = [by_site[n % len(hosts)][n // len(hosts)] for n in range(len(sources))]
        warn_of_empty(sources, [len(summary.labels) for summary in summaries], "transactions")
        plan = make_plan(summaries, goal)
        harvest = Harvest(plan, budget)
        _walk(hosts, plan, harvest)
        for task in [executor.submit(sites.forget, site.key) for executor, site in hosts]:
            task.result()
    finally:
        for _, site in hosts:
            sites.forget(site.key)  # in case the executors are threads of this process
    return harvest.result(len(hosts))


def _walk(hosts: Sequence[tuple[Executor, Site]], plan: Plan, harvest: Harvest) -> None:
    root = _enter(np.empty((1, 0), np.int32), _ask(hosts, plan, []), plan, harvest)
    cells = max(BATCH_CELLS, 4 * int(root.kept["cells"].max(initial=0)))
    stack = [root]
    steps: list[Step] = []
    rounds = 0
    while stack:
        level = stack[-1]
        level.waiting = level.waiting[level.kept["subtree"][level.waiting] >= harvest.threshold]
        if not len(level.waiting):
            stack.pop()
            continue
        rounds += 1
        # A top-k search starts narrow, to raise its threshold before it spreads.
        width = min(BATCH_CODES // len(stack), 8 + rounds**2 if plan.top_k else BATCH_CODES)
        count = int(level.kept["cells"][level.waiting[:width]].cumsum().searchsorted(cells)) + 1
        batch, level.waiting = np.split(level.waiting, [min(count, width)])
        steps[len(stack) - 1 :] = [level.step(rounds, batch, harvest.threshold)]
        prefixes = level.grown(level.kept[batch], plan.codes)
        stack.append(_enter(prefixes, _ask(hosts, plan, steps), plan, harvest))
        harvest.charge(len(batch), sum(each.kept.nbytes + each.prefixes.nbytes for each in stack))


def _ask(hosts: Sequence[tuple[Executor, Site]], plan: Plan, steps: list[Step]) -> list[Sums]:
    """One round. Only a worker that missed an earlier round is sent the whole path."""
    reports: list[Any] = [None] * len(hosts)
    if steps:
        last = (len(steps) - 1, steps[-2].number if len(steps) > 1 else 0, steps[-1])
        tasks = [executor.submit(sites.report_next, site.key, *last) for executor, site in hosts]
        reports = [task.result() for task in tasks]
    again = {
        index: executor.submit(sites.report, site, plan.order, steps)
        for index, (executor, site) in enumerate(hosts)
        if reports[index] is None
    }
    return [again[index].result() if index in again else sums for index, sums in enumerate(reports)]


def _enter(prefixes: Int32s, reports: list[Sums], plan: Plan, harvest: Harvest) -> _Frontier:
    """Harvest the high itemsets among a level's sums, and note which items are to grow."""
    kept = add_up(reports, len(plan.codes), harvest.threshold)
    if plan.top_k:  # early items first, as in the pooled search
        kept = kept[np.lexsort([kept["item"], kept["node"]])]
    size = prefixes.shape[1] + 1
    level = _Frontier(prefixes, kept, np.arange(len(kept) if size < plan.max_size else 0))
    high = kept[kept["utility"] >= harvest.threshold]
    items = np.sort(level.grown(high, plan.codes)).ravel()
    harvest.add(items, np.full(len(high), size, np.int32), high["utility"].copy())
    return level
