"""Runs a program's rules in Prolog, which is sent only the predicates that they need."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from mrdm.engine.analysis import RuleSet
from mrdm.engine.builtins import META
from mrdm.engine.swipl import OUT_OF_TIME, PrologError, Workspace
from mrdm.engine.translation import private_name
from mrdm.errors import LimitError, MrdmError
from mrdm.logic.facts import fact_lines, first_rows
from mrdm.logic.literals import Predicate
from mrdm.logic.modes import Mode, Role
from mrdm.logic.program import Program
from mrdm.logic.relations import Table
from mrdm.syntax.parser import parse_constant

_ROWS_AT_ONCE = 200_000

NO_INPUTS: Table = np.empty((1, 0), np.int32)


class UnboundError(MrdmError):
    """A rule needed, or left, an argument without a value."""


class RuleEngine:
    """Prolog is started by the first call. After an error, make a new engine."""

    def __init__(self, program: Program, rules: RuleSet, seconds: float) -> None:
        self._program = program
        self._rules = rules
        self._seconds = seconds
        self._loaded: set[Predicate] = set()

    def solve(self, mode: Mode, bound: Sequence[int] = (), inputs: Table = NO_INPUTS) -> Table:
        """The facts that calls give, with each row of `inputs` in the positions `bound`."""
        predicate = mode.predicate
        is_own = predicate in self._rules.defined
        if not is_own and predicate in META:
            raise MrdmError(f"{predicate} calls its argument, so it cannot have a mode")
        self._load(self._rules.needs(predicate) | {predicate} if is_own else set())
        args = [
            slot.name if slot.role is Role.FIXED else f"V{position}"
            for position, slot in enumerate(mode.slots)
        ]
        needed = [
            arg for arg, slot in zip(args, mode.slots, strict=True) if slot.role is not Role.IGNORED
        ]
        goal = f"{private_name(mode.name) if is_own else mode.name}({','.join(args)})"
        given = f"row({','.join(args[position] for position in bound)})" if bound else "row"
        request = f"solve({goal},{given},[{','.join(needed)}],[{','.join(args)}]).\n"
        found = [np.empty((0, predicate.arity), np.int32)]
        for lines in self._lines("row", inputs):
            try:
                (reply,) = self._workspace.run("solve", [[request, lines]], self._seconds)
            except PrologError as error:
                raise self._explain(predicate, str(error)) from None
            found.append(self._number(predicate, reply.split("\n")[:-1]))
        return np.concatenate(found)

    @cached_property
    def _workspace(self) -> Workspace:
        return Workspace("rules")

    def _load(self, predicates: set[Predicate]) -> None:
        if new := sorted(predicates - self._loaded):
            self._workspace.load(text for predicate in new for text in self._clauses(predicate))
            self._loaded.update(new)

    def _clauses(self, predicate: Predicate) -> Iterator[str]:
        name = private_name(predicate.name)
        yield f":- dynamic({name}/{predicate.arity}).\n"
        if modes := self._program.rules.tabled.get(predicate):
            yield f":- table({name}({','.join(modes)})).\n"
        elif modes is not None or self._rules.wants_tabling(predicate):
            yield f":- table({name}/{predicate.arity}).\n"
        table = self._program.facts.table(predicate)
        rows, start = first_rows(table), 0
        rules = self._rules.rules.get(predicate, [])
        for rule, translation in zip(rules, self._rules.translations(predicate), strict=True):
            end = max(start, int(rows.searchsorted(rule.facts_before)))
            yield from self._lines(name, table[rows[start:end]])
            yield translation.clause
            start = end
        yield from self._lines(name, table[rows[start:]])

    def _lines(self, name: str, table: Table) -> Iterator[str]:
        for start in range(0, len(table), _ROWS_AT_ONCE):
            yield fact_lines(name, self._program.facts.spell(table[start : start + _ROWS_AT_ONCE]))

    def _number(self, predicate: Predicate, cells: list[str]) -> Table:
        """Prolog's spelling of a constant is not always ours."""
        spellings: dict[str, str] = {}
        for cell in dict.fromkeys(cells):
            constant = parse_constant(cell)
            if constant is None:
                raise LimitError(
                    f"{self._name(predicate)} gave {cell[:60]}, which is too long or too deep "
                    "for a constant"
                )
            spellings[cell] = constant
        numbers = self._program.facts.number(map(spellings.__getitem__, cells))
        return numbers.reshape(-1, predicate.arity)

    def _name(self, predicate: Predicate) -> str:
        rules = self._rules.rules.get(predicate)
        return f"{rules[0].place}: the rule for {predicate}" if rules else str(predicate)

    def _explain(self, predicate: Predicate, problem: str) -> MrdmError:
        name = self._name(predicate)
        if problem == OUT_OF_TIME or problem.startswith("resource_error"):
            needs = self._rules.needs
            loops = sorted(str(other) for other in needs(predicate) if other in needs(other))
            advice = f"; check the recursion in {', '.join(loops)}" if loops else ""
            if problem != OUT_OF_TIME:
                return LimitError(f"{name} did not end within Prolog's limit on memory{advice}")
            return LimitError(
                f"{name} did not end within the limit of {self._seconds:g} seconds{advice}. "
                "If it only needs more time, raise --rule-seconds"
            )
        if problem.startswith(("instantiation_error", "unbound_answer")):
            what = "leaves" if problem.startswith("unbound") else "needs the value of"
            return UnboundError(
                f"{name} {what} an argument that is not bound. Mark its inputs with + in its mode, "
                "bind each variable before it is used, and give a # threshold its cut_points"
            )
        return MrdmError(f"{name} stopped with Prolog's error {problem}")
