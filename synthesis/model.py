"""The weighted model, which estimates global patterns from those that the sources report.

Algorithms 1 and 2 of Muley and Gudadhe, "Synthesizing High-Utility Patterns from Different Data
Sources", Data 3(3):32, 2018. The paper rounds as it goes; here every step is exact.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from math import ceil
from typing import IO, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
lazy import pandas as pd

from mrdm.errors import MrdmError
from synthesis.amounts import Int64s, Number, as_text, exact, positive
from synthesis.items import Item
from synthesis.itemsets import Itemsets, concatenate, identify
from synthesis.readers import Patterns, listed, read_patterns, warn_of_empty
from synthesis.writers import write_csv, write_spmf


class Estimate(NamedTuple):
    items: tuple[Item, ...]
    votes: int
    utility: Fraction
    normalized_utility: Fraction


@dataclass(frozen=True, eq=False, repr=False)
class Synthesis:
    """The synthesized patterns, best first. Iterating gives an exact `Estimate` of each."""

    weights: tuple[Fraction, ...]  # of the sources; all 0 if no pattern has enough votes
    max_profit: Fraction
    patterns: Itemsets  # with the estimates, rounded like the sources' utilities
    votes: Int64s
    numerators: NDArray[Any]  # of the utilities, as Python integers
    denominator: int

    def __len__(self) -> int:
        return len(self.patterns)

    def __repr__(self) -> str:
        return f"<{len(self):,} synthesized patterns>"

    def __iter__(self) -> Iterator[Estimate]:
        spelled = self.patterns.spelled(self.patterns.labels)
        for items, votes, top in zip(spelled, self.votes.tolist(), self.numerators, strict=True):
            utility = Fraction(top, self.denominator)
            yield Estimate(items, votes, utility, utility * votes / self.max_profit)

    def columns(self) -> dict[str, NDArray[Any]]:
        """`votes`, and `utility` and `normalized_utility` as the nearest floats."""
        scores = self.numerators * self.votes * self.max_profit.denominator
        unit = self.denominator * self.max_profit.numerator
        return {
            "votes": self.votes,
            "utility": (self.numerators / self.denominator).astype(float),
            "normalized_utility": (scores / unit).astype(float),
        }

    def to_frame(self) -> pd.DataFrame:
        return self.patterns.frame_with(self.columns())

    def write_csv(self, stream: IO[bytes]) -> None:
        write_csv(self.patterns, stream, self.columns())

    def write_spmf(self, stream: IO[bytes]) -> None:
        write_spmf(self.patterns, stream)


def synthesize(
    patterns: Sequence[Patterns],
    *,
    min_vote: Number,
    min_utility: Number,
    max_profit: Number | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
) -> Synthesis:
    """Estimate the global patterns from each source's `patterns` (see `read_patterns`).

    A pattern is kept if at least the share `min_vote` of the sources report it. A source weighs
    the sum of the squared votes of its kept patterns. A pattern's utility is the weighted sum of
    its reported ones, and must reach `min_utility`. Its normalized utility is that, times its
    votes, over `max_profit`, which by default is such that the best pattern gets 1.
    """
    share, threshold = vote_share(min_vote), positive(min_utility, "the minimum utility")
    profit = None if max_profit is None else positive(max_profit, "the maximum profit")
    given = listed(patterns)
    sources = [read_patterns(source, decimal, encoding) for source in given]
    warn_of_empty(given, list(map(len, sources)), "patterns")
    reports = concatenate(sources)
    numbers, firsts = identify(reports)
    votes = np.bincount(numbers, minlength=len(firsts))
    votes[votes < ceil(share * len(sources))] = 0

    cuts = np.cumsum([len(source) for source in sources])[:-1]
    by_source = list(zip(np.split(numbers, cuts), np.split(reports.units, cuts), strict=True))
    weights = [int((votes[reported] ** 2).sum()) for reported, _ in by_source]
    numerators = np.zeros(len(firsts), object)
    for weight, (reported, units) in zip(weights, by_source, strict=True):
        voted = votes[reported] > 0
        numerators[reported[voted]] += units[voted].astype(object) * weight
    total = sum(weights) or 1
    denominator = total * 10**reports.scale

    kept = np.flatnonzero(numerators >= ceil(threshold * denominator))
    scores = numerators[kept] * votes[kept]
    ranked = kept[reports[firsts[kept]].ranking(_ranks(scores))]
    rounded = (2 * numerators[ranked] + total) // (2 * total)
    return Synthesis(
        tuple(Fraction(weight, total) for weight in weights),
        profit or Fraction(scores.max(initial=1), denominator),
        replace(reports[firsts[ranked]], units=rounded.astype(np.int64)),
        votes[ranked],
        numerators[ranked],
        denominator,
    )


def vote_share(min_vote: Number) -> Fraction:
    text = as_text(min_vote)
    share = exact(text.removesuffix("%"), "the minimum vote") / (100 if text.endswith("%") else 1)
    if not 0 <= share <= 1:
        raise MrdmError(f"the minimum vote is a share from 0 to 1, not {min_vote}")
    return share


def _ranks(scores: NDArray[Any]) -> Int64s:
    """Integers of 64 bits that are ordered like `scores`, which may be larger."""
    if scores.max(initial=0) < 2**63:
        return scores.astype(np.int64)
    return np.unique(scores, return_inverse=True)[1]
