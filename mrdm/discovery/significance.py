"""`adjusted_p` for sets of keys."""

import numpy as np
from numpy.typing import NDArray

from mrdm.discovery.deepening import Level
from mrdm.discovery.keysets import KeySets
from mrdm.discovery.permutations import Chance, Shuffles
from mrdm.discovery.target import Target

_TIE = 1 - 1e-7  # a score this near another is the same, but for rounding


class Significance:
    def __init__(self, target: Target) -> None:
        self.target = target
        self.shuffles = Shuffles(target.levels)

    def chance(self, sets: KeySets, best: NDArray[np.float64] | None) -> Chance:
        """The objective that tests these sets. `best`, of a smaller language, is a head start."""
        return Chance(self.shuffles, self.target.test, self._marks(sets), best)

    def by_chance(
        self, level: Level, sets: KeySets, best: NDArray[np.float64] | None, done: Chance | None
    ) -> NDArray[np.float64]:
        """Each shuffle's best score, as far as it matters to these sets.

        `done` may have been run on this level for other sets, and may be enough.
        """
        while self.shuffles.make_more():
            level.effort.budget.check_time()
        if done is None or not done.settles(self._marks(sets)):
            done = self.chance(sets, done.best.to_array(np.float64) if done else best)
            level.run(done)
        return np.asarray(done.best.to_array(np.float64))

    def adjusted_p(self, sets: KeySets, best: NDArray[np.float64]) -> list[float]:
        """The data's own order counts as one more shuffle, in which each set does as well."""
        reached = (best >= self.target.scores(sets)[:, None] * _TIE).sum(1)
        return list(map(float, (1 + reached) / (1 + len(best))))

    def _marks(self, sets: KeySets) -> NDArray[np.float64]:
        return np.unique(self.target.scores(sets)) * _TIE
