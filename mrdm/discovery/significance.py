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

    def by_chance(
        self, level: Level, sets: KeySets, best: NDArray[np.float64] | None
    ) -> NDArray[np.float64]:
        """Each shuffle's best score, as far as it matters to these sets. `best` is a head start."""
        while self.shuffles.make_more():
            level.effort.budget.check_time()
        marks = np.unique(self.target.scores(sets)) * _TIE
        chance = Chance(self.shuffles, self.target.test, marks, best)
        level.run(chance)
        return np.asarray(chance.best.to_array(np.float64))

    def adjusted_p(self, sets: KeySets, best: NDArray[np.float64]) -> list[float]:
        """The data's own order counts as one more shuffle, in which each set does as well."""
        reached = (best >= self.target.scores(sets)[:, None] * _TIE).sum(1)
        return list(map(float, (1 + reached) / (1 + len(best))))
