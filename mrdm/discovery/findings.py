"""The findings of the largest language that can be searched within the limits."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mrdm.discovery.deepening import Level, Stop, deepen
from mrdm.discovery.keysets import KeySets
from mrdm.discovery.lists import Sort, diverse_list, plain_list
from mrdm.discovery.shortforms import header_of, short_forms
from mrdm.discovery.significance import Significance
from mrdm.discovery.target import Target
from mrdm.errors import LimitError
from mrdm.logic.language import Language
from mrdm.logic.relations import Relations
from mrdm.logic.targets import Aim
from mrdm.search.run import Effort
from mrdm.storage.findings import Figures, FindingSet
from mrdm.storage.queries import QuerySet

_LEAST_SECONDS = 3  # for the first test of significance, however late it starts


class _Answer(NamedTuple):
    chosen: KeySets
    known: KeySets
    queries: QuerySet
    by_chance: NDArray[np.float64] | None


def find(
    relations_for: Callable[[int], Relations],
    largest: Language,
    target: Target,
    top: int,
    sort: Sort | None,
    effort: Effort,
) -> tuple[FindingSet, Stop | None]:
    """The plain list by `sort`, or without that the diverse one."""
    significance = Significance(target)

    def answer(level: Level, last: _Answer | None) -> _Answer:
        known = last.known if last else KeySets.none(len(target.values))
        early = None
        if sort and last and last.by_chance is not None:  # a plain list mostly only gets better
            level.onlooker = early = significance.chance(last.chosen, last.by_chance)
        if sort:
            chosen, known = plain_list(level, known, target, top, sort)
        else:
            chosen, known = diverse_list(level, known, target, top)
        is_same = last and last.queries.labels is level.search.labels
        if last and is_same and np.array_equal(last.chosen.rows, chosen.rows):
            queries = last.queries
        else:
            header = last.queries.header if last else header_of(level, bool(target.classes))
            queries = short_forms(level, chosen, header)
        if level.is_first:
            seconds = max(effort.budget.seconds_left() / 2, _LEAST_SECONDS)
            level.effort = replace(effort, budget=effort.budget.within(seconds))
        elif last and last.by_chance is None:
            return _Answer(chosen, known, queries, None)
        try:
            by_chance = significance.by_chance(
                level, chosen, last.by_chance if last else None, early
            )
        except LimitError:
            if not level.is_first:
                raise
            by_chance = None
        return _Answer(chosen, known, queries, by_chance)

    def bar(found: _Answer) -> float:
        return float(min(target.scores(found.chosen).tolist(), default=0))

    deepest = deepen(relations_for, largest, effort, answer, bar)
    (chosen, _, queries, by_chance), level, stop = deepest
    adjusted = None if by_chance is None else significance.adjusted_p(chosen, by_chance)
    return describe(queries, chosen, level, target, adjusted), stop


def describe(
    queries: QuerySet, sets: KeySets, level: Level, target: Target, adjusted: list[float] | None
) -> FindingSet:
    figures = []
    for index, score in enumerate(target.scores(sets).tolist()):
        values = target.values[sets.mask(index)]
        p, adjusted_p = target.p(score), adjusted[index] if adjusted else None
        figures.append(Figures(float(values.mean()), float(values.std()), p, adjusted_p))
    direction = None if target.classes else "low" if target.is_low else "high"
    aim = Aim(target.classes, direction, float(target.values.mean()))
    header = replace(queries.header, language=level.language)
    return FindingSet(replace(queries, header=header), aim, figures)
