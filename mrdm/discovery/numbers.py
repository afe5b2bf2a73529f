"""Numbers for a model's columns: those with a cut that tells something, and no two alike."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from mrdm.discovery.cuts import cut_scores
from mrdm.discovery.target import Target, standardised
from mrdm.grounding.derived.joins import Numbers
from mrdm.logic.derivations import Derivation, Number

# The χ² that the best cut of a number has by chance about 1 time in 20 or, by category, in 500.
_LEAST, _LEAST_BY_CATEGORY = 8, 15
_ALIKE = 0.99  # correlation of ranks
_SAMPLE = 10_000


def choose_numbers(
    offered: Sequence[Derivation],
    values_of: Callable[[Derivation], Numbers],
    targets: Sequence[Target],
    most: int,
) -> list[Number]:
    """The strongest first. A missing value stands as the median."""
    goals = [standardised(target.levels) for target in targets]
    found = []
    for one in offered:
        values = values_of(one)
        median = float(np.median(values[np.isfinite(values)])) if np.isfinite(values).any() else 0
        values = np.where(np.isfinite(values), values, median)
        order = np.argsort(values)
        score = max(cut_scores(values[order], goal[order]).max(initial=0) for goal in goals)
        if score >= (_LEAST_BY_CATEGORY if one.where else _LEAST):
            sample = values[:: 1 + len(values) // _SAMPLE]
            found.append((score, Number(one, median), _ranks(sample)))
    chosen: list[Number] = []
    ranks: list[NDArray[np.float64]] = []
    for _, number, own in sorted(found, key=lambda entry: -entry[0]):
        if len(chosen) < most and all(abs(own @ other) <= _ALIKE for other in ranks):
            chosen.append(number)
            ranks.append(own)
    return chosen


def _ranks(values: Numbers) -> NDArray[np.float64]:
    """With mean 0 and length 1."""
    _, places, sizes = np.unique(values, return_inverse=True, return_counts=True)
    ranks = (sizes.cumsum() - sizes / 2 - len(values) / 2)[places]
    return np.asarray(ranks / (np.linalg.norm(ranks) or 1))
