"""Evaluates the modes whose `+` arguments must be bound, such as `member/2` and `gteq/2`."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from mrdm.engine.rules import UnboundError
from mrdm.errors import LimitError
from mrdm.grounding.definitions import Definitions
from mrdm.grounding.quantiles import draw_cut_points
from mrdm.grounding.reach import MAX_ROWS, Reach
from mrdm.grounding.slots import matching_all
from mrdm.logic.constants import numeric_value
from mrdm.logic.facts import first_rows, unique_rows
from mrdm.logic.modes import Mode, Role
from mrdm.logic.relations import Table

_SAMPLE = 8


class Caller:
    """Calls each mode once on each tuple of inputs that the keys reach.

    `cut_points` gains an entry for each mode that turns out to be a comparison.
    """

    def __init__(self, definitions: Definitions, cut_points: dict[Mode, tuple[str, ...]]) -> None:
        self._definitions = definitions
        self._facts = definitions.program.facts
        self._cut_points = cut_points
        self._called: dict[Mode, Table] = {}
        self._found: dict[Mode, list[Table]] = defaultdict(list)

    def evaluate(
        self, modes: Sequence[Mode], listed: Mapping[Mode, Table], reach: Reach, steps: int
    ) -> dict[Mode, Table]:
        """`listed` has the tables of the other modes. Each new variable allows one step."""
        given = matching_all(listed, self._facts)
        generators = [mode for mode in modes if mode.positions(Role.OUTPUT)]
        for _ in range(steps):
            if not reach.step(given | {mode: self._call(mode, reach) for mode in generators}):
                break
        return {mode: self._call(mode, reach) for mode in modes}

    def is_out_of_reach(self, mode: Mode) -> bool:
        """Whether the mode was never called, since its inputs would take more variables."""
        return mode in self._called and not len(self._called[mode])

    def _call(self, mode: Mode, reach: Reach) -> Table:
        inputs = reach.inputs(mode)
        old = self._called.get(mode, inputs[:0])
        new = first_rows(np.concatenate([old, inputs]))[len(old) :] - len(old)
        self._called[mode] = inputs
        self._found[mode].append(self._solve(mode, inputs[new]))
        return np.concatenate(self._found[mode])

    def _solve(self, mode: Mode, inputs: Table) -> Table:
        bound = mode.positions(Role.INPUT)
        if mode not in self._cut_points and self._is_comparison(mode, inputs):
            program = self._definitions.program
            bins = program.options.bins
            self._cut_points[mode] = draw_cut_points(mode, inputs[:, 0], program, bins)
        if mode in self._cut_points:
            bound += mode.positions(Role.CONSTANT)
            inputs = _product(inputs, self._facts.number(self._cut_points[mode]), mode)
        return self._definitions.engine.solve(mode, bound, inputs)

    def _is_comparison(self, mode: Mode, inputs: Table) -> bool:
        """Whether it tests a number against its `#` argument, which it cannot find by itself.

        Aleph's `gteq(X, X)` answers with its input, but holds for others too; `=` does not.
        """
        bound = mode.positions(Role.INPUT) + mode.positions(Role.CONSTANT)
        roles = [slot.role for slot in mode.slots if slot.role is not Role.FIXED]
        if len(roles) != 2 or set(roles) != {Role.INPUT, Role.CONSTANT}:
            return False
        numbers = self._facts.number(_numbers_among(self._facts.spell(inputs[:, 0]).tolist()))
        if not len(numbers):
            return False
        sample = unique_rows(numbers[np.linspace(0, len(numbers) - 1, _SAMPLE, dtype=int), None])
        solve = self._definitions.engine.solve
        try:
            offered = solve(mode, bound[:1], sample)
        except UnboundError:
            return True
        if (offered[:, bound[0]] != offered[:, bound[1]]).any():
            return False
        accepted = solve(mode, bound, _product(sample, sample[:, 0], mode))
        return len(accepted) > len(offered)


def _numbers_among(constants: Sequence[str]) -> list[str]:
    valued = ((numeric_value(constant), constant) for constant in constants)
    numbers = ((value, constant) for value, constant in valued if value is not None)
    return [constant for _, constant in sorted(pair for pair in numbers if pair[0] == pair[0])]


def _product(inputs: Table, constants: Table, mode: Mode) -> Table:
    if len(inputs) * len(constants) > MAX_ROWS:
        raise LimitError(
            f"{mode} would be called more than {MAX_ROWS:,} times; "
            f"choose its constants with :- cut_points({mode}, [...])"
        )
    return np.column_stack([inputs.repeat(len(constants), axis=0), np.tile(constants, len(inputs))])
