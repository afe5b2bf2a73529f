"""The centre's side of exact mining: it walks the pooled search tree on the sources' sums.

Utility and both bounds are sums over transactions, so the sum of the sources' sums prunes as the
pooled data would. One round serves a whole level of prefixes. A level whose projections would be
too large is taken in batches, depth first, which bounds the sources' memory.
"""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from mrdm.errors import warn
from mrdm.runtime.workers.interface import Workers
from synthesis import sites
from synthesis.amounts import Int64s
from synthesis.budget import Budget
from synthesis.collector import Collector
from synthesis.goal import Goal
from synthesis.itemsets import Itemsets
from synthesis.kernels import levels
from synthesis.kernels.selection import Prefix, Selector
from synthesis.plan import Plan, make_plan
from synthesis.readers import Layout, Source, warn_of_empty
from synthesis.sites import Site, Step, Sums

BATCH_CELLS = 2**20  # or more on large data, so that forking a node again never dominates
BATCH_NODES = 2**15


@dataclass
class _Frontier:
    """One level: its prefixes, their sums, and which of those are yet to grow."""

    prefixes: list[Prefix]
    sums: Sums
    waiting: Int64s


def mine_sources(
    sources: Sequence[Source],
    layout: Layout,
    goal: Goal,
    workers: Sequence[Workers],
    budget: Budget,
) -> Itemsets:
    """Deal the sources out to `workers`, and mine them as if they were pooled."""
    search = os.urandom(16).hex()
    hosts = [
        (worker, Site(f"{search}-{index}", sources[index :: len(workers)], layout))
        for index, worker in enumerate(workers[: len(sources)])
    ]
    try:
        tasks = [worker.submit(sites.summarize, site) for worker, site in hosts]
        by_site = [task.result() for task in tasks]
        summaries = [by_site[n % len(hosts)][n // len(hosts)] for n in range(len(sources))]
        warn_of_empty(sources, [len(summary.labels) for summary in summaries], "transactions")
        for note in (note for summary in summaries for note in summary.notes):
            warn(note)
        plan = make_plan(summaries, goal)
        collector = Collector(plan, budget)
        _walk(hosts, plan, collector)
        for task in [worker.submit(sites.forget, site.key) for worker, site in hosts]:
            task.result()
    finally:
        for _, site in hosts:
            sites.forget(site.key)  # in case the workers are threads of this process
    return collector.result(len(hosts))


def _walk(hosts: Sequence[tuple[Workers, Site]], plan: Plan, collector: Collector) -> None:
    selector = Selector(plan)
    steps: list[Step] = []

    def enter(prefixes: list[Prefix]) -> _Frontier:
        sums, growing = levels.select(selector, prefixes, _ask(hosts, plan, steps))
        collector.add(selector, len(prefixes))
        collector.process_budget.check_memory()
        return _Frontier(prefixes, sums, growing)

    stack = [enter([Prefix(plan.required)])]
    cells = max(BATCH_CELLS, 4 * int(stack[0].sums["cells"][1:].max(initial=0)))
    rounds = 0
    while stack:
        level = stack[-1]
        waiting = level.waiting[level.sums["subtree"][level.waiting] >= selector.threshold]
        if not len(waiting):
            stack.pop()
            continue
        rounds += 1
        # A top-k search starts narrow, to raise its threshold before it spreads.
        width = min(BATCH_NODES, 8 + rounds**2) if plan.top_k else BATCH_NODES
        fitting = int(level.sums["cells"][waiting[:width]].cumsum().searchsorted(cells))
        count = min(fitting + 1, width)
        level.waiting = waiting[count:]
        prefixes, roles = levels.grow(selector, level.prefixes, level.sums, waiting[:count])
        steps[len(stack) - 1 :] = [Step(rounds, roles)]
        stack.append(enter(prefixes))


def _ask(hosts: Sequence[tuple[Workers, Site]], plan: Plan, steps: list[Step]) -> list[Sums]:
    """One round. Only a worker that missed an earlier round is sent the whole path."""
    reports: list[Any] = [None] * len(hosts)
    if steps:
        last = (len(steps) - 1, steps[-2].number if len(steps) > 1 else 0, steps[-1])
        tasks = [worker.submit(sites.report_next, site.key, *last) for worker, site in hosts]
        reports = [task.result() for task in tasks]
    again = {
        index: worker.submit(sites.report, site, plan.order, steps)
        for index, (worker, site) in enumerate(hosts)
        if reports[index] is None
    }
    return [again[index].result() if index in again else sums for index, sums in enumerate(reports)]
