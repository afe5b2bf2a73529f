"""Where the tuples of a predicate come from: its facts, its rules or a built-in."""

from difflib import get_close_matches
from functools import cached_property

import numpy as np

from mrdm.engine.analysis import RuleSet
from mrdm.engine.builtins import BUILTINS
from mrdm.engine.rules import RuleEngine
from mrdm.grounding.slots import open_mode
from mrdm.grounding.thresholds import ThresholdRule, read_definition
from mrdm.logic.language import Bias
from mrdm.logic.literals import Predicate
from mrdm.logic.modes import Mode, Role, Slot
from mrdm.logic.program import Program
from mrdm.logic.relations import Table


class Definitions:
    """A program's predicates, with those that a bias brings."""

    def __init__(self, program: Program, bias: Bias, seconds: float) -> None:
        self.program = program
        self._seconds = seconds
        self._cut_points = bias.cut_points
        self._listed: dict[Mode, Table] = {}
        rules = {predicate: list(own) for predicate, own in program.rules.clauses.items()}
        # Old programs define `not` for themselves, by a call that cannot be checked.
        rules.pop(Predicate("not", 1), None)
        may_be_empty = program.rules.dynamic | {mode.predicate for mode in bias.modes} - BUILTINS
        self._thresholds: dict[Predicate, ThresholdRule] = {}
        for threshold, rule in map(read_definition, bias.definitions):
            self._thresholds[threshold.predicate] = threshold
            rules[threshold.predicate] = [rule]
            may_be_empty |= {threshold.source}
        stated = set(program.facts.predicates)
        self._rules = RuleSet(rules, stated, stated | set(rules) | may_be_empty)

    @property
    def known(self) -> set[Predicate]:
        """The predicates that have facts or rules."""
        return {*self._rules.stated, *self._rules.rules}

    def needs(self, predicate: Predicate) -> set[Predicate]:
        """The predicates that this one calls, directly or not."""
        return self._rules.needs(predicate)

    def can_list(self, predicate: Predicate) -> bool:
        """Whether one open call gives all its tuples."""
        is_stated = predicate not in self._rules.rules
        return is_stated or self._rules.can_list(predicate, range(predicate.arity))

    def needs_inputs(self, mode: Mode) -> bool:
        """Whether the predicate must be called with its `+` arguments bound."""
        if self._threshold(mode):
            return False
        if mode.predicate not in self._rules.defined:
            return mode.predicate in BUILTINS
        given = mode.positions(Role.INPUT, Role.FIXED)
        if mode in self._cut_points:
            given += mode.positions(Role.CONSTANT)
        return mode.predicate in self._rules.rules and not self._rules.can_list(
            mode.predicate, given
        )

    def tuples(self, mode: Mode) -> Table:
        """All the tuples of the mode's predicate, from one open call."""
        if mode.predicate not in self._rules.rules:
            return self.program.facts.table(mode.predicate)
        if threshold := self._threshold(mode):
            facts, source = self.program.facts, self.tuples(open_mode(threshold.source))
            derived = threshold.apply(source, self._cut_points[mode], facts)
            return np.concatenate([facts.table(mode.predicate), derived])
        slots = (slot if slot.role is Role.IGNORED else Slot(Role.OUTPUT) for slot in mode.slots)
        call = Mode(mode.name, tuple(slots))
        if call not in self._listed:
            self._listed[call] = self.engine.solve(call)
        return self._listed[call]

    def explain_empty(self, predicate: Predicate) -> str:
        """Why a predicate has no tuples, with the likely typing mistake."""
        known = self.known
        if predicate in known or predicate in self.program.rules.dynamic | BUILTINS:
            return f"{predicate} has no facts that match"
        names = get_close_matches(predicate.name, {other.name for other in known}, 1, 0.75)
        similar = sorted(str(other) for other in known if other.name in names)
        return f"{predicate} is not defined" + (f" (did you mean {similar[0]}?)" if similar else "")

    def _threshold(self, mode: Mode) -> ThresholdRule | None:
        threshold = self._thresholds.get(mode.predicate)
        is_cut = mode in self._cut_points and mode.slots[-1].role is Role.CONSTANT
        return threshold if threshold and is_cut and self.can_list(threshold.source) else None

    @cached_property
    def engine(self) -> RuleEngine:
        return RuleEngine(self.program, self._rules, self._seconds)
