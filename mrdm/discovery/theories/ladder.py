"""Which language to search next: of those that would be new, the one that should take least time.

A variable more may cost a thousand times as much, or nothing, and so may a literal. So each number
of variables climbs through the lengths at its own pace, though never past a smaller number.
"""

from dataclasses import dataclass
from typing import NamedTuple

_GROWTH = 3  # the guess at what a literal more costs, before that is known


class Rung(NamedTuple):
    variables: int
    literals: int


@dataclass
class _Climb:
    """The length that is `done` and its `seconds`, and a `guess` at those of a `step` more."""

    done: int
    guess: float
    step: int = 1
    seconds: float = 0


class Ladder:
    """`reached` has the finished rungs that no other holds, with their seconds."""

    def __init__(self, fewest: int, top: Rung) -> None:
        self.top = top
        self.reached: dict[Rung, float] = {}
        self._climbs = {fewest: _Climb(0, 0)}
        self._widest = fewest

    @property
    def is_complete(self) -> bool:
        return not self._climbs

    def next(self) -> tuple[Rung, float]:
        """With a guess at its seconds."""
        choices, limit = [], self.top.literals
        for variables, climb in self._climbs.items():
            if climb.done < limit:
                choices.append((climb.guess, Rung(variables, min(climb.done + climb.step, limit))))
            limit = climb.done
        guess, rung = min(choices)
        return rung, guess

    def fail(self, rung: Rung, seconds: float) -> None:
        """It took more than this. Infinity stands for a lack of memory."""
        climb = self._climbs[rung.variables]
        climb.guess, climb.step = 1.5 * seconds, 1

    def finish(
        self, rung: Rung, seconds: float, wants_literals: bool, wants_variables: bool
    ) -> None:
        variables, literals = rung
        climb = self._climbs[variables]
        growth = seconds / climb.seconds if climb.seconds else _GROWTH
        climb.step = 2 * climb.step if growth < 1.3 and literals > 3 else 1
        climb.done, climb.seconds = literals, seconds
        climb.guess = seconds * min(max(growth, 1.5), _GROWTH)
        if not wants_literals or literals == self.top.literals:
            self._climbs = {more: own for more, own in self._climbs.items() if more > variables}
        if wants_variables and variables == self._widest < self.top.variables:
            self._widest += 1
            self._climbs[self._widest] = _Climb(literals - 1, seconds)
        self.reached = {
            other: own
            for other, own in self.reached.items()
            if other.variables > variables or other.literals > literals
        } | {rung: seconds}
