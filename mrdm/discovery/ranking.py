"""Rank sets of keys by a goal, and search a language for better ones."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mrdm.discovery.best import LEAST_LEAN, Best
from mrdm.discovery.bitsets import totals
from mrdm.discovery.deepening import Level
from mrdm.discovery.keysets import KeySets
from mrdm.discovery.measures import ChiSquare, Measure

type Weights = NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class Ranking:
    """Scores as `Best` does, which explains `penalty` and `lean`.

    Without a `measure`, each goal has a χ² of its own, over the keys that it counts.
    """

    measure: Measure | None
    penalty: float = 0
    lean: Weights | None = None

    @classmethod
    def cautious(cls, weights: Weights, labels: int, lean: Weights | None = None) -> Ranking:
        """χ², less for each literal what the best of so many irrelevant ones would add by chance.

        Among few keys no query could pay that, so it is at most a twentieth of a perfect score.
        """
        penalty = round(min(2 * math.log(labels + 1), len(weights) / 20), 3)
        return cls(_steady(weights), penalty, lean)

    def scores(self, sets: KeySets, goal: Weights, either_way: bool = False) -> NDArray[np.float64]:
        is_counted, sums = ~np.isnan(goal), totals(sets.bits, np.nan_to_num(goal))
        counts = sets.counts if is_counted.all() else totals(sets.bits, is_counted)
        sums = np.abs(sums) if either_way else sums
        scores: NDArray[np.float64] = self._measure(goal).scores(counts, sums)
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
        measures = list(map(self._measure, goals))
        best = Best(measures, goals, floors, self.penalty, self.lean, exact=exact, kept=kept)
        least = sets.keys
        for number, (goal, floor) in enumerate(zip(goals, floors, strict=True)):
            scores = self.scores(sets, goal)
            seeds = self.best(sets, scores, kept, floor)
            best.seed(number, scores[seeds], sets.sizes[seeds], sets.names[seeds])
            most = -np.sort(-goal[~np.isnan(goal)]).cumsum()
            counts = np.arange(1, len(most) + 1)
            reach = measures[number].scores(counts, most) - self.penalty
            least = counts[reach >= best.bar(number) - 1e-6].min(initial=least)
        best.require(least)
        found = sets.joined(*(batch.tallies.view(np.uint64) for batch in level.run(best)))
        stays = np.isin(found.names, sets.names)
        for goal, floor in zip(goals, floors, strict=True):
            stays[self.best(found, self.scores(found, goal), kept, floor)] = True
        return found.take(np.flatnonzero(stays))

    def _measure(self, goal: Weights) -> Measure:
        return self.measure or _steady(goal[~np.isnan(goal)])


def _steady(weights: Weights) -> ChiSquare:
    skew = float(np.mean(weights**3))
    few, many = (round(0.6 * max(side, 0) ** 2, 3) for side in (skew, -skew))
    return ChiSquare(len(weights), few, many)
