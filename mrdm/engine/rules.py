"""Runs a program's rules in Prolog, which is sent only the predicates that they need."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, cached_property

import numpy as np

from mrdm.engine.analysis import RuleSet
from mrdm.engine.builtins import BUILTINS, CLPFD, META, OUTPUT
from mrdm.engine.clauses import IMPORTS, clauses_of, has_set_version, refusing_clauses, table_lines
from mrdm.engine.dispatch import DISPATCHER
from mrdm.engine.swipl import OUT_OF_TIME, PrologError, Workspace
from mrdm.engine.translation import GUARDED, private_name, undefined
from mrdm.errors import LimitError, MrdmError, SourceError
from mrdm.logic.literals import Predicate
from mrdm.logic.modes import Mode, Role
from mrdm.logic.program import Program
from mrdm.logic.relations import Table
from mrdm.logic.terms import spell
from mrdm.runtime.wording import counted
from mrdm.syntax.parser import parse_constant

NO_INPUTS: Table = np.empty((1, 0), np.int32)
REFUSED = (
    "a built-in that is refused: rules may call only those that compute, and none that keeps "
    "state or reaches the shell, files or the network"
)

_MOST_NAMED = 3


class UnboundError(MrdmError):
    """A rule needed, or left, an argument without a value."""


class ArithmeticFailure(MrdmError):
    """An arithmetic error ended a call that had no inputs."""


@cache
def _origin(predicate: Predicate) -> str:
    return Workspace("rules").run("origin", [[f"({predicate.name})/{predicate.arity}."]])[0]


def is_built_in(predicate: Predicate, *, loaded: bool = False) -> bool:
    """Whether Prolog has it: in a library or, if it must be `loaded` already, in its core."""
    return _origin(predicate) == "system" if loaded else bool(_origin(predicate))


class RuleEngine:
    """Prolog is started by the first call. With `plain_first`, even Datalog is first run untabled.

    `failures` has the error of each call that an arithmetic error has failed.
    """

    def __init__(
        self, program: Program, rules: RuleSet, seconds: float, *, plain_first: bool = False
    ) -> None:
        self.failures: dict[Predicate, dict[str, str]] = defaultdict(dict)
        self._program = program
        self._rules = rules
        self._seconds = seconds
        self._plain_first = plain_first
        self._loaded: set[Predicate] = set()
        self._with_sets: set[Predicate] = set()
        self._faults: dict[Predicate, SourceError] = {}
        self._ended: Counter[Predicate] = Counter()

    def solve(self, mode: Mode, bound: Sequence[int] = (), inputs: Table = NO_INPUTS) -> Table:
        """The facts that calls give, with each row of `inputs` in the positions `bound`."""
        predicate = mode.predicate
        if predicate in self._rules.defined:
            self._load(predicate)
        elif predicate in META:
            raise MrdmError(f"{predicate} calls its argument, so it cannot have a mode")
        args = [
            slot.name if slot.role is Role.FIXED else f"V{position}"
            for position, slot in enumerate(mode.slots)
        ]
        needed = [
            arg for arg, slot in zip(args, mode.slots, strict=True) if slot.role is not Role.IGNORED
        ]
        given = f"row({','.join(args[position] for position in bound)})" if bound else "row"
        listed = ",".join(args)
        goals = ",".join(self._goals(predicate, listed))
        request = f"solve({goals},{given},[{','.join(needed)}],{mode.name}({listed})).\n"
        found = [np.empty((0, predicate.arity), np.int32)]
        self._ended[predicate] += len(inputs) if bound else 0
        for lines in table_lines("row", inputs, self._program):
            try:
                (reply,) = self._workspace.run("solve", [[request, lines]], self._seconds)
            except PrologError as error:
                raise self._explain(predicate, str(error)) from None
            cells = reply.split("\n")[:-1]
            end = cells.index("")
            for call, problem in (line.split("\t") for line in cells[:end]):
                if not bound:
                    raise ArithmeticFailure(self._explain(predicate, problem))
                self.failures[predicate][call] = problem
                self._ended[predicate] -= 1
            found.append(self._number(predicate, cells[end + 1 :]))
        return np.concatenate(found)

    def report_failures(self) -> None:
        """A rule that gets the wrong type of value in every call is at fault itself."""
        for predicate, failed in self.failures.items():
            problems = list(failed.values())
            if not self._ended[predicate] and all(one.startswith("type_") for one in problems):
                raise self._explain(predicate, problems[0])
            named = ", ".join(list(failed)[:_MOST_NAMED]) + ", ..." * (len(failed) > _MOST_NAMED)
            self._program.log.warn_once(
                f"{self._name(predicate)} meets an arithmetic error, {problems[0]}, so it fails "
                f"in {counted(len(failed), 'call')}: {named}",
                f"the arithmetic of {predicate}",
            )

    def _goals(self, predicate: Predicate, args: str) -> tuple[str, str]:
        """The call that ends soonest, and the one without tables."""
        if predicate not in self._rules.defined:
            goal = f"{GUARDED.get(predicate, predicate.name)}({args})"
            goal = f"constrain({goal})" if predicate in CLPFD else goal
            return goal, goal
        plain, tabled = (f"{private_name(predicate.name, one)}({args})" for one in ("data", "set"))
        if predicate not in self._with_sets:
            return plain, plain
        if self._rules.is_datalog(predicate) and not self._plain_first:
            return tabled, plain
        return f"all_answers(top,[{args}],{plain},{tabled})", plain

    @cached_property
    def _workspace(self) -> Workspace:
        workspace = Workspace("rules")
        workspace.load([IMPORTS])
        return workspace

    def _load(self, predicate: Predicate) -> None:
        """A fault in what only a goal in a variable may call is raised once that is called."""
        rules, program = self._rules, self._program
        new = sorted({predicate, *rules.needs(predicate)} - self._loaded)
        for one in new:
            try:
                self._check(one)
            except SourceError as fault:
                self._faults[one] = fault
        if self._faults and (faulty := self._faults.keys() & rules.written_needs([predicate])):
            raise self._faults[min(faulty)]
        if new:
            self._with_sets |= {one for one in new if has_set_version(one, rules, program)}
            self._workspace.load(text for one in new for text in self._clauses(one))
            self._loaded.update(new)

    def _clauses(self, predicate: Predicate) -> Iterator[str]:
        if predicate in self._faults:
            return refusing_clauses(predicate)
        return clauses_of(predicate, self._rules, self._program, self._with_sets)

    def _check(self, predicate: Predicate) -> None:
        """A goal that nothing defines is an error only once it is reached, as in Prolog."""
        self._rules.check(predicate)
        for rule, survey in zip(
            self._rules.own(predicate), self._rules.surveys(predicate), strict=True
        ):
            for one in filter(is_built_in, survey.unknown):
                raise SourceError(f"the rule for {predicate} calls {one}, {REFUSED}", rule.place)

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
            advice = self._advise_on_recursion(predicate)
            if problem == "resource_error(endless)":
                return LimitError(f"{name} would never end{advice}")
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
        if found := re.fullmatch(r"refused\('(.*)'\)", problem):
            return MrdmError(f"{name} {found[1]}, which is refused")
        if found := re.fullmatch(r"refused_goal\((.+),(\d+)\)", problem):
            called = Predicate(parse_constant(found[1]) or found[1], int(found[2]))
            return self._faults.get(called) or MrdmError(f"{name} {self._why_refused(called)}")
        for caller in sorted({predicate, *self._rules.needs(predicate)}):
            for rule, survey in zip(
                self._rules.own(caller), self._rules.surveys(caller), strict=True
            ):
                for missing in survey.unknown:
                    if parse_constant(problem) == spell(undefined(missing)):
                        return SourceError(
                            f"the rule for {caller} {self._why_refused(missing)}", rule.place
                        )
        return MrdmError(f"{name} stopped with Prolog's error {problem}")

    def _why_refused(self, called: Predicate) -> str:
        if called in self._rules.defined or called in BUILTINS:
            return f"calls {called} by a name that it builds; write that name in one of its clauses"
        if called == ("':'", 2):
            return "calls a goal in a variable with a module other than user; leave the module out"
        if called in OUTPUT:
            return f"calls {called} within with_output_to/2; use write/1 or format/2 there"
        if is_built_in(called):
            return f"calls {called}, {REFUSED}"
        return (
            f"calls {called}, which the data does not define. If it is a predicate without facts, "
            f"declare it with :- dynamic {called}."
        )

    def _advise_on_recursion(self, predicate: Predicate) -> str:
        recursions = self._rules.recursions(predicate)
        loops = ", ".join(str(one) for one in recursions if one != DISPATCHER)
        return loops and (
            f"; check the recursion in {loops}. Where a cut, a condition or an aggregate depends "
            "on the order or the repeats of its answers, it runs as in plain Prolog, and does not "
            f"end on a cycle. To take each answer once, use setof or declare :- table {loops}"
        )
