"""The two kinds of list: the best sets of keys, and sets that each explain something new."""

import math
from typing import Literal, TypeAlias

import numpy as np

from mrdm.discovery.deepening import Level
from mrdm.discovery.keysets import KeySets
from mrdm.discovery.measures import ChiSquare, Measure
from mrdm.discovery.ranking import Ranking, Weights
from mrdm.discovery.residuals import Fit
from mrdm.discovery.target import Target, standardised

Sort: TypeAlias = Literal["wracc", "chi2", "p"]
_LEAST_GAIN = 4  # two standard deviations, squared
_RUNNERS_UP = 50


def plain_list(
    level: Level, known: KeySets, target: Target, top: int, sort: Sort
) -> tuple[KeySets, KeySets]:
    """The exact best sets, and all that is known afterwards."""
    goal = standardised(target.levels) if sort == "p" else target.weights
    measure = {"wracc": Measure(), "chi2": ChiSquare(known.keys), "p": target.test}[sort]
    ranking = Ranking(measure)
    known = ranking.search(level, known, [goal], [0], exact=top, kept=top)
    chosen = known.take(ranking.best(known, ranking.scores(known, goal), top, 0))
    return chosen, chosen.joined()


def diverse_list(level: Level, known: KeySets, target: Target, top: int) -> tuple[KeySets, KeySets]:
    """Each set is the language's best for what those before it leave unexplained.

    The known sets give a guess at the list, and one search tests all its goals. The first set that
    is beaten is then right, and so only the goals after it are tested again.
    """
    ranking = Ranking.cautious(target.weights, level.labels, target.weights)
    floors = [-ranking.penalty * level.longest] + [_LEAST_GAIN - ranking.penalty] * (top - 1)
    chosen, goals = _guess(ranking, known, target, floors)
    settled = 0
    while settled < len(goals):
        waiting = slice(settled, len(goals))
        known = ranking.search(
            level, known, goals[waiting], floors[waiting], exact=1, kept=_RUNNERS_UP
        )
        before, tested = chosen.names.tolist(), len(goals)
        chosen, goals = _guess(ranking, known, target, floors)
        now = chosen.names.tolist()
        changed = (at for at in range(settled, tested) if before[at : at + 1] != now[at : at + 1])
        settled = 1 + next(changed, tested - 1)
    return chosen, known


def _guess(
    ranking: Ranking, known: KeySets, target: Target, floors: list[float]
) -> tuple[KeySets, list[Weights]]:
    """The list among the known sets, and the goal of each place, also of the one left empty."""
    fit = Fit(target.weights[:, None], min(len(floors), len(known.rows)))
    chosen: list[int] = []
    goals = []
    for floor in floors:
        if (goal := fit.goal()) is None:
            break
        goals.append(goal)
        scores = ranking.scores(known, goal)
        scores[np.array(chosen, np.intp)] = -math.inf
        if not len(best := ranking.best(known, scores, 1, floor)):
            break
        chosen.append(best[0])
        fit.add(known.mask(best[0]))
    return known.take(chosen), goals
