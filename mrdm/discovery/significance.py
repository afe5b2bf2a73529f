"""`p` and `adjusted_p` for sets of keys."""

import numpy as np
from numpy.typing import NDArray

from mrdm.discovery.bitsets import totals
from mrdm.discovery.deepening import Level
from mrdm.discovery.keysets import KeySets
from mrdm.discovery.permutations import Chance, Shuffles
from mrdm.discovery.target import Target, standardised

_TIE = 1 - 1e-7  # a score this near another is the same, but for rounding


class Significance:
    def __init__(self, target: Target) -> None:
        self.target = target
        self.shuffles = Shuffles(target.levels)

    def scores(self, sets: KeySets) -> NDArray[np.float64]:
        sums = totals(sets.bits, standardised(self.target.levels))
        return np.asarray(self.target.test.scores(sets.counts, sums).clip(0))

    def p(self, sets: KeySets) -> list[float]:
        return [self.target.p(score) for score in self.scores(sets).tolist()]

    def by_chance(
        self, level: Level, sets: KeySets, best: NDArray[np.float64] | None
    ) -> NDArray[np.float64]:
        """Each shuffle's best score, as far as it matters to these sets. `best` is a head start."""
        while self.shuffles.make_more():
            level.effort.budget.check_time()
        marks = np.unique(self.scores(sets)) * _TIE
        chance = Chance(self.shuffles, self.target.test, marks, best)
        level.run(chance)
        return np.asarray(chance.best.to_array(np.float64))

    def adjusted_p(self, sets: KeySets, best: NDArray[np.float64]) -> list[float]:
        """The data's own order counts as one more shuffle, in which each set does as well."""
        reached = (best >= self.scores(sets)[:, None] * _TIE).sum(1)
        return list(map(float, (1 + reached) / (1 + len(best))))
