"""Rank sets of keys by a goal, and search a language for better ones."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from mrdm.discovery.best import LEAST_LEAN, Best
from mrdm.discovery.bitsets import totals
from mrdm.discovery.deepening import Level
from mrdm.discovery.keysets import KeySets
from mrdm.discovery.measures import ChiSquare, Measure

Weights: TypeAlias = NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class Ranking:
    """Scores as `Best` does, which explains `penalty` and `lean`."""

    measure: Measure
    penalty: float = 0
    lean: Weights | None = None

    @classmethod
    def cautious(cls, weights: Weights, labels: int, lean: Weights | None = None) -> "Ranking":
        """χ², less for each literal what the best of so many irrelevant ones would add by chance.

        Among few keys no query could pay that, so it is at most a twentieth of a perfect score.
        """
        skew, keys = float(np.mean(weights**3)), len(weights)
        few, many = (round(0.6 * max(side, 0) ** 2, 3) for side in (skew, -skew))
        penalty = round(min(2 * math.log(labels + 1), keys / 20), 3)
        return cls(ChiSquare(keys, few, many), penalty, lean)

    def scores(self, sets: KeySets, goal: Weights, either_way: bool = False) -> NDArray[np.float64]:
        sums = totals(sets.bits, goal)
        sums = np.abs(sums) if either_way else sums
        scores: NDArray[np.float64] = self.measure.scores(sets.counts, sums)
        if self.lean is not None:
            lean, spread = totals(sets.bits, self.lean), sets.counts * (sets.keys - sets.counts)
            scores[(lean <= 1e-6) | (lean**2 < LEAST_LEAN**2 / sets.keys * spread)] = -np.inf
        return scores - self.penalty * sets.lengths

    def best(
        self, sets: KeySets, scores: NDArray[np.float64], count: int, floor: float
    ) -> NDArray[np.intp]:
        order = np.lexsort([sets.names, sets.sizes, -scores])[:count]
        return order[scores[order] >= floor]

    def search(
        self,
        level: Level,
        sets: KeySets,
        goals: Sequence[Weights],
        floors: Sequence[float],
        *,
        exact: int,
        kept: int,
    ) -> KeySets:
        """Add the language's `exact` best sets for each goal, and good ones up to `kept`."""
        best = Best(self.measure, goals, floors, self.penalty, self.lean, exact=exact, kept=kept)
        for number, (goal, floor) in enumerate(zip(goals, floors, strict=True)):
            scores = self.scores(sets, goal)
            seeds = self.best(sets, scores, kept, floor)
            best.seed(number, scores[seeds], sets.sizes[seeds], sets.names[seeds])
        best.require(np.arange(1, sets.keys + 1), [np.sort(goal)[::-1].cumsum() for goal in goals])
        found = sets.joined(*(batch.tallies.view(np.uint64) for batch in level.run(best)))
        stays = np.isin(found.names, sets.names)
        for goal, floor in zip(goals, floors, strict=True):
            stays[self.best(found, self.scores(found, goal), kept, floor)] = True
        return found.take(np.flatnonzero(stays))
