"""High-utility itemsets of one source or of several, exactly."""

import os
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any

from mrdm.runtime.budget import job_count
from synthesis.amounts import Number
from synthesis.budget import Budget
from synthesis.errors import naming_the_budget
from synthesis.goal import Goal, Items
from synthesis.items import Item
from synthesis.itemsets import Itemsets
from synthesis.pooled import mine_pooled
from synthesis.readers import Layout, Source, listed, read_transactions, warn_of_empty
lazy from mrdm.runtime.workers import Cluster, open_workers
lazy from synthesis.centre import mine_sources


@naming_the_budget()
def mine(
    sources: Source | Sequence[Source],
    *,
    min_utility: Number | None = None,
    top_k: int | None = None,
    min_count: int = 1,
    min_size: int = 1,
    max_size: int | None = None,
    closed: bool = False,
    exclude: Items = (),
    containing: Items = (),
    names: Mapping[Item, str] | None = None,
    layout: Layout | None = None,
    jobs: int | None = None,
    executor: Cluster | Sequence[Cluster] = None,
    budget: Budget | None = None,
) -> Itemsets:
    """The itemsets whose utility is at least `min_utility`, or the `top_k` best, best first.

    An itemset's utility is the sum of its items' utilities over the transactions that hold all of
    it. `min_utility` is an amount, or a share of all positive utility such as "2%". `top_k` keeps
    every tie, and only itemsets of positive utility.

    Only itemsets count that are in `min_count` transactions, are within the sizes, hold all of
    `containing` and, if `closed`, are in more transactions than any larger itemset. The items of
    `exclude` are taken out of the data. Items may be given by their `names`.

    A source is a file or a data frame (see `read_transactions`). Several give the result of their
    pooled transactions, although only sums leave each. They run on `jobs` threads (default: all
    cores) or on `executor`. Given a list of executors, source i runs on executor i, wrapping round.
    """
    goal = Goal(
        min_utility=min_utility,
        top_k=top_k,
        min_count=min_count,
        min_size=min_size,
        max_size=max_size,
        closed=closed,
        exclude=exclude,
        containing=containing,
        names=names or {},
    )
    several, layout, budget = listed(sources), layout or Layout(), budget or Budget()
    threads = job_count(jobs)
    if executor is None and len(several) == 1:
        source = read_transactions(several[0], layout)
        warn_of_empty(several, [len(source.labels)], "transactions")
        return mine_pooled(source, goal, threads, budget)

    with ExitStack() as stack:
        if executor is None:
            executor = [stack.enter_context(ThreadPoolExecutor(threads))] * threads
        else:
            layout = replace(layout, profits=_absolute(layout.profits))
            several = list(map(_absolute, several))
        if isinstance(executor, Sequence) and not isinstance(executor, str):
            workers = [stack.enter_context(open_workers(1, each)) for each in executor]
        else:
            workers = [
                *stack.enter_context(open_workers(len(several), executor)).pinned(len(several))
            ]
        return mine_sources(several, layout, goal, workers, budget)


def _absolute(source: Any) -> Any:
    """A worker may have another working folder."""
    return Path(source).absolute() if isinstance(source, str | os.PathLike) else source
