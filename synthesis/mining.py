"""High-utility itemsets of one source or of several, exactly."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import Any

from synthesis.amounts import Number
from synthesis.budget import Budget
from synthesis.centre import Executor, mine_sources
from synthesis.errors import SynthesisError
from synthesis.itemsets import Itemsets
from synthesis.plan import Goal
from synthesis.pooled import mine_pooled
from synthesis.readers import Layout, Source, listed, read_transactions, warn_of_empty


def mine(
    sources: Source | Sequence[Source],
    *,
    min_utility: Number | None = None,
    top_k: int | None = None,
    max_size: int | None = None,
    layout: Layout | None = None,
    jobs: int | None = None,
    executor: Executor | Sequence[Executor] | None = None,
    budget: Budget | None = None,
) -> Itemsets:
    """The itemsets whose utility is at least `min_utility`, or the `top_k` best, best first.

    An itemset's utility is the sum of its items' utilities over the transactions that hold all of
    it. `min_utility` is an amount, or a share of all positive utility such as "2%". `top_k` keeps
    every tie, and only itemsets of positive utility.

    A source is a file or a data frame (see `read_transactions`). Several give the result of their
    pooled transactions, although only sums leave each. They run on `jobs` threads (default: all
    cores) or on `executor`. Given a list of executors, source i runs on executor i, wrapping round.
    """
    goal = Goal.parse(min_utility, top_k, max_size)
    several, layout, budget = listed(sources), layout or Layout(), budget or Budget()
    threads = _threads(jobs)
    if executor is not None:
        executors = executor if isinstance(executor, Sequence) else [executor] * len(several)
        layout = replace(layout, profits=_absolute(layout.profits))
        return mine_sources(list(map(_absolute, several)), layout, goal, executors, budget)
    if len(several) == 1:
        source = read_transactions(several[0], layout)
        warn_of_empty(several, [len(source.labels)], "transactions")
        return mine_pooled(source, goal, threads, budget)
    with ThreadPoolExecutor(threads) as pool:
        return mine_sources(several, layout, goal, [pool] * threads, budget)


def _threads(jobs: int | None) -> int:
    if jobs is not None and jobs < 1:
        raise SynthesisError(f"jobs must be at least 1, not {jobs}")
    if hasattr(os, "sched_getaffinity"):
        return jobs or len(os.sched_getaffinity(0))
    return jobs or os.cpu_count() or 1


def _absolute(source: Any) -> Any:
    """A worker may have another working folder."""
    return Path(source).absolute() if isinstance(source, str | os.PathLike) else source
