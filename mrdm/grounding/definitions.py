"""Where the tuples of a predicate come from: its facts, its rules or a built-in."""

from contextlib import suppress
from functools import cached_property
from typing import cast
lazy from difflib import get_close_matches

import numpy as np

from mrdm.engine.analysis import RuleSet, restates_control
from mrdm.engine.bindings import Bindings
from mrdm.engine.builtins import ARITHMETIC, BUILTINS
from mrdm.engine.rules import REFUSED, ArithmeticFailure, RuleEngine, is_built_in
from mrdm.errors import MrdmError
from mrdm.grounding.slots import open_mode
from mrdm.grounding.thresholds import ThresholdRule, read_definition, read_rule
from mrdm.logic.facts import unique_rows
from mrdm.logic.language import Bias
from mrdm.logic.literals import Predicate
from mrdm.logic.modes import Mode, Role, Slot
from mrdm.logic.program import Program
from mrdm.logic.relations import Table
from mrdm.logic.rules import Rule
from mrdm.logic.terms import predicate_of
lazy from mrdm.grounding.derived.clauses import clauses_of
lazy from mrdm.grounding.derived.values import DerivedFacts


class Definitions:
    """A program's predicates, with those that a bias brings.

    With `is_check`, rules take none of the short cuts: each is called on its input in plain Prolog.
    Derived predicates are computed in bulk, unless it is a check or they are `in_prolog`.
    """

    def __init__(
        self,
        program: Program,
        bias: Bias,
        seconds: float,
        *,
        is_check: bool = False,
        in_prolog: bool = False,
    ) -> None:
        self.program = program
        self.is_check = is_check
        self._seconds = seconds
        self._cut_points = bias.cut_points
        self._listed: dict[Mode, Table] = {}
        rules = {
            predicate: own
            for predicate, own in program.rules.clauses.items()
            if program.facts.count(predicate) or not restates_control(predicate, own)
        }
        may_be_empty = program.rules.dynamic | {mode.predicate for mode in bias.modes} - BUILTINS
        self._thresholds: dict[Predicate, ThresholdRule] = {}
        for threshold, rule in map(read_definition, bias.definitions):
            self._thresholds[threshold.predicate] = threshold
            rules[threshold.predicate] = [rule]
            may_be_empty |= {threshold.source}
        derivations = bias.derivations
        if derivations and program.schema and (is_check or in_prolog):
            own: dict[Predicate, list[Rule]] = {}
            for rule in map(read_rule, clauses_of(derivations, program.schema)):
                own.setdefault(cast(Predicate, predicate_of(rule.head)), []).append(rule)
            rules, derivations = rules | own, ()
            may_be_empty |= program.schema.origins().keys()
        self._derived = DerivedFacts(derivations, program)
        self._rules = RuleSet(rules, program.facts, may_be_empty)
        self.bindings = Bindings(self._rules)

    @property
    def known(self) -> set[Predicate]:
        """The predicates that have facts or rules."""
        return {*self._rules.stated, *self._rules.rules}

    def needs(self, predicate: Predicate) -> set[Predicate]:
        """The predicates that this one calls, directly or not."""
        return self._rules.needs(predicate)

    def untabled(self, called: set[Predicate]) -> dict[Predicate, bool]:
        """The recursions that these need, each with whether another file may table it."""
        own = self.program.rules
        found = self._rules.can_table(called).items()
        return {one: can and own.modules == {"user"} for one, can in found if one not in own.tabled}

    def is_computed(self, predicate: Predicate) -> bool:
        """Whether it has rules, or is a built-in."""
        return predicate in (self._rules.rules if predicate in self._rules.defined else BUILTINS)

    def is_arithmetic(self, predicate: Predicate) -> bool:
        return predicate in ARITHMETIC - self._rules.defined

    def is_steady(self, mode: Mode, *, is_cut: bool) -> bool:
        """Whether a call with more than its inputs bound just picks among the same answers."""
        given = _given(mode, is_cut=is_cut)
        others = {*mode.positions(Role.OUTPUT, Role.CONSTANT)} - {*given}
        if given and mode.predicate in self.engine.failures:  # an error ends it after some answers
            return not others
        return not others or self.bindings.lists(mode.predicate, {*given}, others)

    def can_list(self, predicate: Predicate) -> bool:
        """Whether one open call gives all its tuples."""
        is_stated = predicate not in self._rules.rules
        return is_stated or self._rules.can_list(predicate, range(predicate.arity))

    def needs_inputs(self, mode: Mode) -> bool:
        """Whether the predicate must be called with its `+` arguments bound."""
        if not self.is_computed(mode.predicate):
            return False
        if self.is_check and len(mode.positions(Role.INPUT)) == 1:
            return True
        if self._threshold(mode):
            return False
        is_own = mode.predicate in self._rules.rules
        return not is_own or not self._rules.can_list(
            mode.predicate, _given(mode, is_cut=mode in self._cut_points)
        )

    def tuples(self, mode: Mode) -> Table:
        """All the tuples of the mode's predicate, from one open call."""
        if mode.predicate in self._derived.by_predicate:
            return self._derived.tuples(mode)
        if mode.predicate not in self._rules.rules:
            return self.program.facts.table(mode.predicate)
        if threshold := self._threshold(mode):
            if threshold.source in self._derived.by_predicate:
                return self._derived.passing(mode, threshold, self._cut_points[mode])
            facts, source = self.program.facts, self.tuples(open_mode(threshold.source))
            derived = threshold.apply(source, self._cut_points[mode], facts)
            return np.concatenate([facts.table(mode.predicate), derived])
        slots = (slot if slot.role is Role.IGNORED else Slot(Role.OUTPUT) for slot in mode.slots)
        call = Mode(mode.name, tuple(slots))
        if call not in self._listed:
            try:
                self._listed[call] = self.engine.solve(call)
            except ArithmeticFailure:
                if (table := self._call_by_call(call, mode.positions(Role.INPUT))) is None:
                    raise
                self._listed[call] = table
        return self._listed[call]

    def explain_empty(self, predicate: Predicate) -> str:
        """Why a predicate has no tuples, with the likely typing mistake."""
        known = self.known
        if predicate in known or predicate in self.program.rules.dynamic | BUILTINS:
            return f"{predicate} has no facts that match"
        names = get_close_matches(predicate.name, {other.name for other in known}, 1, 0.75)
        similar = sorted(str(other) for other in known if other.name in names)
        with suppress(MrdmError):  # facts alone are mined without Prolog
            if not similar and is_built_in(predicate):
                return f"{predicate} is not defined by the data, and is {REFUSED}"
        return f"{predicate} is not defined" + (f" (did you mean {similar[0]}?)" if similar else "")

    def _call_by_call(self, call: Mode, inputs: list[int]) -> Table | None:
        """The tuples, from one call for each input that the first goals of its rules bind."""
        predicate, rules = call.predicate, self._rules
        bound = inputs or rules.bound_first(predicate)
        if not bound:
            return None
        slots = [Slot(Role.IGNORED)] * predicate.arity
        for at in bound:
            slots[at] = Slot(Role.OUTPUT)
        relaxed = RuleEngine(self.program, rules.relaxed(predicate), self._seconds)
        rows = relaxed.solve(Mode(call.name, tuple(slots)))[:, bound]
        return self.engine.solve(call, bound, unique_rows(rows))

    def _threshold(self, mode: Mode) -> ThresholdRule | None:
        threshold = self._thresholds.get(mode.predicate)
        is_cut = mode in self._cut_points and mode.slots[-1].role is Role.CONSTANT
        return threshold if threshold and is_cut and self.can_list(threshold.source) else None

    @cached_property
    def engine(self) -> RuleEngine:
        return RuleEngine(self.program, self._rules, self._seconds, plain_first=self.is_check)


def _given(mode: Mode, *, is_cut: bool) -> list[int]:
    """The positions that a call has bound. Cut points are tried one by one."""
    return mode.positions(Role.INPUT, Role.FIXED, *[Role.CONSTANT] * is_cut)
