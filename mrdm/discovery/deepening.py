"""Search ever larger languages, and keep the answer for the largest one that was finished."""

import math
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from mrdm.discovery.both import Both
from mrdm.errors import LimitError, TimeLimitError
from mrdm.logic.language import MAX_LITERALS, Language
from mrdm.logic.modes import Role
from mrdm.logic.relations import Relations
from mrdm.queries.batch import Batch
from mrdm.queries.encoding import encode
from mrdm.search.objective import Objective
from mrdm.search.run import Effort, Search

type Stop = Literal["time", "memory"]

_TIMEABLE = 0.1  # seconds; below this a level's time is mostly overhead
_GROWTH = 3  # what a level should cost, in levels before it
_LEAP = 30  # what the largest language may cost, where it is tried at once
_SETTLED = 1.2  # a bar that rises by less than this factor for each literal is near its end


@dataclass
class Level:
    """One language to search. It notes whether any search on it wanted a larger one.

    An `onlooker` is a second objective, which the next search serves too.
    """

    relations: Relations
    search: Search
    language: Language
    effort: Effort
    is_first: bool
    wants_literals: bool = False
    wants_variables: bool = False
    onlooker: Objective | None = None

    @property
    def labels(self) -> int:
        return len(self.search.labels)

    @property
    def longest(self) -> int:
        return self.language.max_literals or MAX_LITERALS

    def run(self, objective: Objective) -> list[Batch]:
        self.effort.budget.check_time()
        if self.onlooker:
            objective, self.onlooker = Both(objective, self.onlooker), None
        found = self.search.run(self.language, objective, self.effort)
        self.wants_literals |= found.wants_literals
        self.wants_variables |= found.wants_variables
        return found.batches


class Deepest[T](NamedTuple):
    """The answer, the level that gave it, and the limit that kept the search from going on."""

    answer: T
    level: Level
    stop: Stop | None


def deepen[T](
    relations_for: Callable[[int], Relations],
    largest: Language,
    effort: Effort,
    answer: Callable[[Level, T | None], T],
    bar: Callable[[T], float] = lambda _: 0,
) -> Deepest[T]:
    """Call `answer` with each level, and with what it gave for the last, which it must not change.

    Length and variables rise together, by steps that are chosen to triple the time. Where that is
    too much, one rises alone. Where time grows slowly and is plentiful, the largest language is
    tried at once, since a language that ends would be searched nearly whole at each step. That
    waits until an answer's `bar`, the score to beat, has settled: a low one would prune too little.

    The first level, of single literals, is given all the time it needs.
    """
    budget, bias = effort.budget, largest.bias
    indexed: list[tuple[Relations, Search]] = []

    def level_of(literals: int, variables: int, seconds: float) -> Level:
        relations, indexed_before = relations_for(variables), bool(indexed)
        if not indexed or indexed[0][0] is not relations:
            indexed[:] = [(relations, Search(relations.bias, encode(relations, 1)))]
        language = replace(largest, bias=relations.bias, max_vars=variables, max_literals=literals)
        own = replace(effort, budget=budget.within(seconds))
        return Level(*indexed[0], language, own, is_first=not indexed_before)

    outputs = max((len(mode.positions(Role.OUTPUT)) for mode in bias.modes), default=0)
    level = level_of(1, min(largest.max_vars, len(bias.key.slots) + outputs), math.inf)
    started = time.monotonic()
    best = answer(level, None)
    seconds, growth, step = time.monotonic() - started, 1.0, 1
    is_settled = False
    failed: list[tuple[int, int]] = []
    stop: Stop | None = None
    while sizes := [
        size
        for size in _larger(level, largest, step)
        if not any(size[0] >= literals and size[1] >= variables for literals, variables in failed)
    ]:
        left = budget.seconds_left()
        if seconds > left:
            return Deepest(best, level, "time")
        least = level.longest + level.language.max_vars + 1
        sizes = [
            size
            for size in sizes
            if sum(size) == least or seconds * growth ** _stride(level, size) < left / 2
        ] or sizes[-1:]
        size, allowed = sizes[0], left * (1 if len(sizes) == 1 else 0.7)
        ends = largest.max_literals or (largest.distinct and largest.connected)
        is_steady = is_settled and not failed and growth < 2
        if ends and is_steady and 2 * _TIMEABLE < seconds < left / 2 / _LEAP:
            whole = largest.max_literals or MAX_LITERALS, largest.max_vars
            size, allowed = whole, allowed if size == whole else left / 2
        started, stride, last_bar = time.monotonic(), _stride(level, size), bar(best)
        try:
            deeper = level_of(*size, allowed)
            best, level = answer(deeper, best), deeper
        except LimitError as error:
            failed.append(size)
            stop, step = "time" if isinstance(error, TimeLimitError) else "memory", 1
            continue
        before, seconds = seconds, time.monotonic() - started
        is_settled = bar(best) <= last_bar * _SETTLED**stride
        growth = max(seconds / before, 1.01) ** (1 / stride)
        wanted = round(math.log(_GROWTH, growth)) if before > _TIMEABLE else 1
        step = max(1, min(wanted, 2 * stride))
    return Deepest(best, level, stop if any(_larger(level, largest, 1)) else None)


def _stride(level: Level, size: tuple[int, int]) -> int:
    return max(size[0] - level.longest, size[1] - level.language.max_vars)


def _larger(level: Level, largest: Language, step: int) -> Iterator[tuple[int, int]]:
    """The numbers of literals and of variables to try next, the boldest first."""
    literals, variables = level.longest, level.language.max_vars
    most_literals = largest.max_literals or MAX_LITERALS
    steps = (step, step), (1, 1), (1, 0), (0, 1)
    sizes = dict.fromkeys(
        (
            min(literals + longer * level.wants_literals, most_literals),
            min(variables + wider * level.wants_variables, largest.max_vars),
        )
        for longer, wider in steps
    )
    return (size for size in sizes if size != (literals, variables))
