"""`cross_validate`."""

import random
from dataclasses import dataclass
from numbers import Integral
from statistics import fmean, stdev
from typing import NamedTuple, Unpack

import numpy as np
from numpy.typing import NDArray

from mrdm.api.database import Database
from mrdm.api.effort import EffortOptions
from mrdm.api.learning import Lesson
from mrdm.api.predicting import predict_rows
from mrdm.api.result import Result
from mrdm.api.shape import Shape, language_of
from mrdm.api.theory import LearnedTheory
from mrdm.errors import MrdmError
from mrdm.logic.targets import Classes
from mrdm.runtime.files import PathLike
from mrdm.views.predictions import Predictions


class Estimate(NamedTuple):
    """Over the folds: the mean, and the sample standard deviation."""

    mean: float
    deviation: float


@dataclass(frozen=True)
class Validation:
    """For each fold, the theory that was learned without it, and what that makes of it."""

    theories: list[LearnedTheory]
    predictions: list[Predictions]

    @property
    def accuracy(self) -> Estimate:
        return _estimate([one.accuracy or 0 for one in self.predictions])

    @property
    def balanced_accuracy(self) -> Estimate:
        return _estimate([one.balanced_accuracy or 0 for one in self.predictions])

    @property
    def size(self) -> Estimate:
        return _estimate([theory.size for theory in self.theories])


def cross_validate(
    data: Database,
    target: Classes | None = None,
    *,
    folds: int = 5,
    seed: int = 0,
    exact: bool = False,
    max_literals: int | None = None,
    max_vars: int | None = None,
    distinct: bool | None = None,
    connected: bool | None = None,
    language: Result | PathLike | None = None,
    **effort: Unpack[EffortOptions],
) -> Validation:
    """Test `learn` on keys that it has not seen. Each fold has its share of each class.

    The options are those of `learn`, and `time_limit` is for each fold.

    >>> import mrdm
    >>> len(cross_validate(mrdm.load(mrdm.example("popper")), folds=2).theories)
    2
    """
    shape = Shape(max_vars, distinct, connected, language_of(language))
    lesson = Lesson(data, shape, max_literals, exact, effort)
    classes = lesson.keys().key_classes
    if not isinstance(folds, Integral) or not 2 <= folds <= len(classes):
        raise MrdmError(f"--folds is from 2 to the number of keys, {len(classes):,}, not {folds}")
    places = _deal(classes, folds, seed)
    theories = [lesson.learn(target, np.flatnonzero(places != fold)) for fold in range(folds)]
    tests = (np.flatnonzero(places == fold) for fold in range(folds))
    return Validation(
        theories, list(map(predict_rows, [data] * folds, theories, tests, strict=True))
    )


def _deal(classes: NDArray[np.int32], folds: int, seed: int) -> NDArray[np.intp]:
    chance = random.Random(seed)
    order = np.argsort(classes + np.array([chance.random() for _ in classes]))
    return np.argsort(order) % folds


def _estimate(values: list[float]) -> Estimate:
    return Estimate(fmean(values), stdev(values))
