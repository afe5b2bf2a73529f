"""What findings are about: one class, a group of classes, or a number for each key."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from mrdm.discovery.bitsets import totals
from mrdm.discovery.keysets import KeySets
from mrdm.discovery.measures import ChiSquare, Fisher, Measure
from mrdm.errors import MrdmError
from mrdm.logic.constants import numeric_value
from mrdm.logic.relations import Relations
from mrdm.logic.targets import DIRECTIONS, Classes, find_classes

_RANK_LEVELS = 64


@dataclass(frozen=True, eq=False)
class Target:
    """`values` has 1 for each key of the `classes` and else 0 or, without classes, its number."""

    values: NDArray[np.float64]
    classes: tuple[str, ...] = ()
    is_low: bool = False

    @cached_property
    def weights(self) -> NDArray[np.float64]:
        """Positive for the keys that a finding should cover."""
        return standardised(-self.values if self.is_low else self.values)

    @cached_property
    def levels(self) -> NDArray[np.int64]:
        """What is tested: the 0s and 1s or else the ranks, so that no outlier decides a test."""
        if self.classes:
            return self.values.astype(np.int64)
        _, places, sizes = np.unique(self.weights, return_inverse=True, return_counts=True)
        middles = np.cumsum(sizes) - sizes / 2
        levels = (middles - middles[0]) / (middles[-1] - middles[0]) * (_RANK_LEVELS - 1)
        return np.asarray(np.rint(levels), np.int64)[places]

    @cached_property
    def test(self) -> Measure:
        """Scores the standardised `levels` in the order of their p."""
        keys = len(self.values)
        return Fisher(keys, int(self.levels.sum())) if self.classes else ChiSquare(keys)

    def scores(self, sets: KeySets) -> NDArray[np.float64]:
        """By the `test`, and 0 for a set that does not lean towards the target."""
        sums = totals(sets.bits, standardised(self.levels))
        return np.asarray(self.test.scores(sets.counts, sums).clip(0))

    def p(self, score: float) -> float:
        """Fisher's one-sided tail, or the normal one of the rank sum. It never rounds to 0."""
        if score <= 0:
            return 1.0
        z = math.sqrt(score * (1 - 1 / len(self.values)))
        tail = math.exp(-score) if self.classes else math.erfc(z / math.sqrt(2)) / 2
        return max(tail, math.ulp(0))


def standardised(values: NDArray[np.number]) -> NDArray[np.float64]:
    """With mean 0 and variance 1, and so few digits that sums are the same in any order."""
    centred = values - values.mean()
    centred /= np.abs(centred).max()  # squares of huge numbers would overflow
    return np.asarray(np.rint(centred / centred.std() * 2**32) / 2**32)


def choose_target(relations: Relations, asked: Classes | None) -> Target:
    """By default `pos`, or high numbers, or else the rarest class."""
    names, sizes = relations.classes, np.bincount(relations.key_classes)
    if not names:
        raise MrdmError(
            "the keys have no classes, so there is no target; name the column or the predicate "
            "that holds them with --class, or give --pos and --neg"
        )
    if len(names) == 1:
        raise MrdmError(f"every key has the class {names[0]}, so no query can tell keys apart")
    numbers = _numbers(names)
    is_direction = isinstance(asked, str) and asked in DIRECTIONS and asked not in names
    if is_direction or (asked is None and numbers is not None and len(names) > 2):
        if numbers is None:
            raise MrdmError(f"--target {asked} needs classes that are all numbers")
        if np.ptp(numbers) == 0:
            raise MrdmError(f"every key has the value {names[0]}, so no query can tell keys apart")
        return Target(numbers[relations.key_classes], is_low=asked == "low")
    if asked is None:
        rarest = len(sizes) - 1 - int(sizes[::-1].argmin())  # of equals: yes, true or 1
        chosen: tuple[str, ...] = ("pos" if "pos" in names else names[rarest],)
    else:
        chosen = find_classes(asked, names)
    values = np.isin(names, chosen)[relations.key_classes]
    if values.sum() == 1:
        raise MrdmError(
            f"the target {chosen[0]} has just one key, which is too few to learn from; choose "
            "another with --target, which also takes several classes"
        )
    return Target(values.astype(float), chosen)


def _numbers(names: Sequence[str]) -> NDArray[np.float64] | None:
    values = [numeric_value(name) for name in names]
    if any(value is None or not abs(value) < 1e300 for value in values):
        return None
    return np.array(values, float)
