"""The two kinds of list: the best sets of keys, and sets that each explain something new."""

from dataclasses import replace
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mrdm.discovery.deepening import Level
from mrdm.discovery.keysets import KeySets
from mrdm.discovery.measures import ChiSquare, Measure
from mrdm.discovery.ranking import Ranking, Weights
from mrdm.discovery.target import Target, standardised

type Sort = Literal["wracc", "chi2", "p"]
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

    The known sets give a guess at the list, and one search tests the goals of all its places. The
    first set that is beaten is then right, and so only the places after it are tested again.
    """
    ranking = replace(Ranking.cautious(target.weights, level.labels, target.weights), measure=None)
    floors = [-ranking.penalty * level.longest] + [_LEAST_GAIN - ranking.penalty] * (top - 1)
    chosen, places = _guess(ranking, known, target, floors)
    settled = 0
    while settled < len(places):
        goals = [goal for place in places[settled:] for goal in place.goals]
        own = [place.floor for place in places[settled:] for _ in place.goals]
        known = ranking.search(level, known, goals, own, exact=1, kept=_RUNNERS_UP)
        before, tested = chosen.names.tolist(), len(places)
        chosen, places = _guess(ranking, known, target, floors)
        now = chosen.names.tolist()
        changed = (at for at in range(settled, tested) if before[at : at + 1] != now[at : at + 1])
        settled = 1 + next(changed, tested - 1)
    return chosen, known


def _guess(
    ranking: Ranking, known: KeySets, target: Target, floors: list[float]
) -> tuple[KeySets, list[_Place]]:
    """The list among the known sets, and its places, the one that was left empty too."""
    groups = np.zeros(known.keys, np.intp)  # of keys that the same findings cover; 0 for none
    chosen: list[int] = []
    places = []
    for floor in floors:
        if not (goals := _goals(target.weights, groups)):
            break
        scores = np.max([ranking.scores(known, goal) for goal in goals], axis=0)
        best = ranking.best(known, scores, 1, floor)
        places.append(_Place(goals, floor))
        if not len(best):
            break
        chosen.append(best[0])
        groups = np.unique(np.append(2 * groups + known.mask(best[0]), 0), return_inverse=True)[1]
        groups = groups[:-1]
    return known.take(chosen), places


class _Place(NamedTuple):
    goals: list[Weights]
    floor: float


def _goals(weights: Weights, groups: NDArray[np.intp]) -> list[Weights]:
    """How each key differs from its group: one goal for the uncovered keys, and one for the rest.

    In a single goal, a finding would gain from a literal that only shuts out the earlier ones.
    """
    sizes = np.bincount(groups).clip(1)
    residuals = weights - (np.bincount(groups, weights) / sizes)[groups]
    deviations = np.sqrt(np.bincount(groups, residuals**2) / sizes)[groups]
    goals = []
    for side in groups == 0, groups > 0:
        if (counted := side & (deviations > 1e-6)).any():
            goal = np.full(len(weights), np.nan)
            goal[counted] = standardised(residuals[counted] / deviations[counted])
            goals.append(goal)
    return goals
