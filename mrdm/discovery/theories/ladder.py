"""Which language to search next: of those that would be new, the one that should take least time.

A variable more may cost a thousand times as much, or nothing, and so may a literal. So each number
of variables climbs through the lengths at its own pace.
"""

from dataclasses import dataclass
from typing import NamedTuple

_GROWTH = 3  # the guess at what a literal or a variable more costs, before that is known


class Rung(NamedTuple):
    variables: int
    literals: int


@dataclass
class _Climb:
    """The next length for one number of variables, and the times that the last two took."""

    literals: int
    guess: float
    step: int = 1
    seconds: float = 0


class Ladder:
    """`reached` has the finished rungs that no other holds. It is `complete` at the top."""

    def __init__(self, fewest: int, top: Rung) -> None:
        self.top = top
        self.reached: dict[Rung, float] = {}
        self._climbs = {fewest: _Climb(1, 0)}
        self._widest = fewest

    @property
    def is_complete(self) -> bool:
        return not self._climbs

    def next(self) -> tuple[Rung, float]:
        """With a guess at its seconds."""
        variables, climb = min(self._climbs.items(), key=lambda item: (item[1].guess, item[0]))
        return Rung(variables, min(climb.literals, self.top.literals)), climb.guess

    def fail(self, rung: Rung, seconds: float) -> None:
        """It took more than this. Infinity stands for a lack of memory."""
        climb = self._climbs[rung.variables]
        climb.guess = _GROWTH * seconds
        climb.literals, climb.step = climb.literals - climb.step + 1, 1
        for variables, wider in self._climbs.items():
            if variables > rung.variables and wider.literals >= rung.literals:
                wider.guess = max(wider.guess, climb.guess)

    def finish(
        self, rung: Rung, seconds: float, wants_literals: bool, wants_variables: bool
    ) -> None:
        variables, literals = rung
        is_last = not wants_literals or literals == self.top.literals
        climb = self._climbs[variables]
        growth = seconds / climb.seconds if climb.seconds else _GROWTH
        climb.step = 2 * climb.step if growth < 1.3 and literals > 3 else 1
        climb.literals, climb.seconds = literals + climb.step, seconds
        climb.guess = seconds * min(max(growth, 1.5), 10)
        for fewer, other in list(self._climbs.items()):
            if fewer <= variables and is_last:
                del self._climbs[fewer]
            elif fewer < variables:
                other.literals = max(other.literals, literals + 1)
        if wants_variables and variables == self._widest < self.top.variables:
            self._widest += 1
            self._climbs[self._widest] = _Climb(min(literals, 2), seconds)
        self.reached = {
            other: own
            for other, own in self.reached.items()
            if other.variables > variables or other.literals > literals
        } | {rung: seconds}
