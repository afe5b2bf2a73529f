"""Cut points that the target asks for.

A language that is chosen by the target would make chance look real. So a number gets such a cut
only on evidence that chance gives to any number, at any point, in under 1 of 1,000 data sets
(Bonferroni). Data without a pattern all but always gets the language that ignores the target.
"""

import math

import numpy as np
from numpy.typing import NDArray

from mrdm.discovery.target import Target, standardised
from mrdm.grounding.derived.rounding import Cut

_RISK = 0.001
_MOST_CUTS = 3
_LOSS, _LOST_SHARE = 7, 0.01  # χ² that rounding may cost; the true cut is seldom further behind


class Cutter:
    def __init__(self, target: Target) -> None:
        self._target, self._goal = target, standardised(target.levels)

    def __call__(self, values: NDArray[np.float64], numbers: int) -> list[Cut]:
        """The best cut, and then the best in the ranges that it leaves, while they are as clear."""
        order = np.flatnonzero(~np.isnan(values))
        order = order[np.argsort(values[order])]
        ranked, goal = values[order], self._goal[order]
        tries = 4 * numbers * max(1, int((ranked[1:] != ranked[:-1]).sum()))
        cuts: list[Cut] = []
        ranges = [(0, len(ranked))]
        for start, end in ranges:
            scores = cut_scores(ranked[start:end], goal[start:end])
            if len(cuts) == _MOST_CUTS or scores.max(initial=0) < 2 * math.log(tries / _RISK) - 4:
                continue
            at = int(scores.argmax())
            if not cuts and self._p(goal[: at + 1], goal[at + 1 :]) > _RISK / tries:
                break
            good = np.flatnonzero(scores >= scores[at] - max(_LOSS, _LOST_SHARE * scores[at]))
            own = ranked[start:end]
            cuts.append(Cut(own[good[0]], own[at + 1], own[good[-1] + 1]))
            ranges += [(start, start + at + 1), (start + at + 1, end)]
        return cuts

    def _p(self, *sides: NDArray[np.float64]) -> float:
        """That of the side that leans most towards the target, as a finding would have it."""
        counts, totals = zip(*((len(side), side.sum()) for side in sides), strict=True)
        return self._target.p(self._target.test.scores(counts, totals).max())


def cut_scores(ranked: NDArray[np.float64], goal: NDArray[np.float64]) -> NDArray[np.float64]:
    """The χ² of a cut after each key, and 0 where the next key has the same value."""
    if len(goal) < 2 or goal.min() == goal.max():
        return np.zeros(0)
    keys, ends = len(goal), np.flatnonzero(ranked[1:] != ranked[:-1])
    centred, scores = goal - goal.mean(), np.zeros(keys - 1)
    squares = centred * centred
    few = 0.6 * np.mean(squares * centred) ** 2 / squares.mean() ** 3
    spreads = (ends + 1 + few) * (keys - ends - 1 + few) / keys
    scores[ends] = centred.cumsum()[ends] ** 2 / (spreads * squares.mean())
    return scores
