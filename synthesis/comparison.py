"""The paper's evaluation: the weighted model against mining the pooled transactions."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray
lazy import pandas as pd

from mrdm.errors import LimitError, MrdmError
from synthesis.amounts import Int64s, Number, positive
from synthesis.budget import Budget
from synthesis.items import Item, positions
from synthesis.itemsets import Itemsets, concatenate, identify
from synthesis.kernels.totals import utility_in
from synthesis.mining import mine
from synthesis.model import Synthesis, synthesize, vote_share
from synthesis.readers import Layout, Source, listed, read_transactions, warn_of_empty
from synthesis.transactions import Transactions, pool
from synthesis.writers import write_csv


@dataclass(frozen=True, eq=False)
class Comparison:
    """An itemset is truly high if its pooled utility reaches the threshold times the sources."""

    synthesis: Synthesis
    pooled: Itemsets  # the synthesized patterns, in their order, with their true utilities
    missed: Itemsets  # truly high, but not synthesized
    invented: Itemsets  # synthesized, but not truly high

    @property
    def average_deviation(self) -> float | None:
        """Over the synthesized patterns, or None if there are none."""
        return float(self.columns()["deviation"].mean()) if len(self.pooled) else None

    def columns(self) -> dict[str, NDArray[Any]]:
        """Those of the synthesis, and `pooled_utility`, `pooled_normalized` and `deviation`."""
        estimates = self.synthesis.columns()
        utilities = self.pooled.units / 10**self.pooled.scale
        normalized = utilities / float(self.synthesis.max_profit)
        return estimates | {
            "pooled_utility": utilities,
            "pooled_normalized": normalized,
            "deviation": np.abs(normalized - estimates["normalized_utility"]),
        }

    def with_names(self, names: Mapping[Item, str]) -> Comparison:
        named = (each.with_names(names) for each in (self.pooled, self.missed, self.invented))
        return Comparison(self.synthesis, *named)

    def to_frame(self) -> pd.DataFrame:
        return self.pooled.frame_with(self.columns())

    def write_csv(self, stream: IO[bytes]) -> None:
        write_csv(self.pooled, stream, self.columns())


def compare(
    sources: Source | Sequence[Source],
    *,
    min_utility: Number,
    min_vote: Number,
    split: int | None = None,
    max_size: int | None = None,
    layout: Layout | None = None,
    jobs: int | None = None,
    budget: Budget | None = None,
) -> Comparison:
    """Mine each source at `min_utility`, synthesize, and set that beside the pooled result.

    With `split`, the sources are that many contiguous parts of all the transactions. The maximum
    profit is the largest pooled utility. This pools the transactions in one process.
    """
    threshold, share = positive(min_utility, "the minimum utility"), vote_share(min_vote)
    given = listed(sources)
    parts = [read_transactions(source, layout) for source in given]
    warn_of_empty(given, [len(part.labels) for part in parts], "transactions")
    whole = pool(parts)
    parts = parts if split is None else whole.split(split)
    search = partial(mine, max_size=max_size, jobs=jobs, budget=budget)
    truth = search(whole, min_utility=threshold * len(parts))
    best = truth[:1] if len(truth) else search(whole, top_k=1)[:1]
    if not len(best):
        raise MrdmError("no itemset has a positive utility, so there is nothing to compare")
    reports = []
    for number, part in enumerate(parts, 1):
        try:
            reports.append(search(part, min_utility=threshold))
        except LimitError as error:
            raise LimitError(f"source {number}: {error.with_flags}") from error
    profit = next(iter(best))[1]
    synthesis = synthesize(reports, min_vote=share, min_utility=threshold, max_profit=profit)
    numbers, firsts = identify(concatenate([truth, synthesis.patterns]))
    places = firsts[numbers[len(truth) :]]  # in `truth`, if below its length
    true = places < len(truth)
    figures = np.empty((2, len(synthesis)), np.int64)
    figures[:, true] = np.array([truth.units, truth.counts])[:, places[true]]
    figures[:, ~true] = _utilities(whole, synthesis.patterns[~true]).T
    pooled = replace(synthesis.patterns, units=figures[0], counts=figures[1], scale=whole.scale)
    missed = truth[np.delete(np.arange(len(truth)), places[true])]
    return Comparison(synthesis, pooled, missed, pooled[~true])


def _utilities(source: Transactions, itemsets: Itemsets) -> Int64s:
    """The utility and count of each itemset, from the transactions that hold its rarest item."""
    units = np.zeros((len(itemsets), 2), np.int64)
    if not len(itemsets):
        return units
    owners = np.repeat(np.arange(len(source)), np.diff(source.starts))
    counts = np.bincount(source.items, minlength=len(source.labels))
    holders = np.split(owners[np.argsort(source.items)], counts.cumsum())
    wanted = np.zeros(len(source.labels), np.int32)
    (codes,) = positions([itemsets.labels], source.labels)
    for index, itemset in enumerate(itemsets.spelled(codes.tolist())):
        items = list(itemset)
        wanted[items] = 1
        units[index] = utility_in(
            source, holders[items[counts[items].argmin()]], wanted, len(items)
        )
        wanted[items] = 0
    return units
