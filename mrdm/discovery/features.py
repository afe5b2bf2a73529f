"""Many queries for a model's columns, each the best for what those before it leave unexplained.

Unlike a finding, a feature may lean either way. And so many goals cannot all be searched for, so a
few of them gather the sets to choose from.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mrdm.discovery.deepening import Level, deepen
from mrdm.discovery.findings import describe
from mrdm.discovery.keysets import KeySets
from mrdm.discovery.ranking import Ranking, Weights
from mrdm.discovery.residuals import Fit
from mrdm.discovery.shortforms import header_of, short_forms
from mrdm.discovery.target import Target
from mrdm.logic.language import Language
from mrdm.logic.relations import Relations
from mrdm.search.run import Effort
from mrdm.storage.findings import FindingSet
from mrdm.storage.queries import QuerySet

_RIDGE, _CAUTIOUS_RIDGE = 10, 100
_PENALTY_SHARE = 0.3  # of what a finding pays for a literal: a model can weigh weak columns
_SEARCHED_AT = 0, 0.02, 0.1, 0.4  # the places in the list whose goals are searched for


class _Answer(NamedTuple):
    known: KeySets
    goals: list[Weights]
    chosen: KeySets
    queries: QuerySet


def choose_features(
    relations_for: Callable[[int], Relations],
    largest: Language,
    each: Sequence[Target],
    top: int,
    effort: Effort,
    *,
    is_cautious: bool = False,
) -> FindingSet:
    """Features for `each` target in turn. Their figures are those for the first.

    Among thresholds, many queries fit chance. So a cautious choice pays in full for each literal,
    and is slower to take the target as explained.
    """
    share, ridge = (1, _CAUTIOUS_RIDGE) if is_cautious else (_PENALTY_SHARE, _RIDGE)
    targets = np.column_stack([target.weights for target in each])

    def answer(level: Level, last: _Answer | None) -> _Answer:
        ranking = Ranking.cautious(targets[:, 0], level.labels)
        ranking = replace(ranking, penalty=ranking.penalty * share)
        known, goals = last[:2] if last else (KeySets.none(len(targets)), list(targets.T))
        both = [sign * goal for goal in goals for sign in (1, -1)]
        floors = [-ranking.penalty * level.longest] * len(both)
        known = ranking.search(level, known, both, floors, exact=top, kept=top)
        chosen, goals = _choose(ranking, known, targets, top, ridge)
        header = last.queries.header if last else header_of(level, bool(each[0].classes))
        return _Answer(known, goals, chosen, short_forms(level, chosen, header))

    found, level, _ = deepen(relations_for, largest, effort, answer)
    return describe(found.queries, found.chosen, level, each[0], None)


def _choose(
    ranking: Ranking, known: KeySets, targets: NDArray[np.float64], top: int, ridge: float
) -> tuple[KeySets, list[Weights]]:
    """The targets take turns."""
    count, turns = min(top, len(known.rows)), targets.shape[1]
    searched = {int(share * count) + turn for share in _SEARCHED_AT for turn in range(turns)}
    fit = Fit(targets, count, ridge)
    chosen: list[int] = []
    goals = []
    for place in range(count):
        goal = fit.goal(place % turns)
        goal = targets[:, place % turns] if goal is None else goal
        goals += [goal] * (place in searched)
        scores = ranking.scores(known, goal, either_way=True)
        scores[np.array(chosen, np.intp)] = -np.inf
        if len(best := ranking.best(known, scores, 1, -1e300)):
            chosen.append(best[0])
            fit.add(known.mask(best[0]))
    return known.take(chosen), goals or list(targets.T)
