"""A user's rule, rewritten as clauses that are safe to give to Prolog.

    long(C) :- length(C, N), N > 3.      becomes      'data:long'(V0) :- 'data:length'(V0,V1), ...

if the data has a `length/2` of its own. No name in the data can thus reach a built-in, and every
goal is either the data's own or on the list of harmless built-ins.

`'data:p'` gives the answers of plain Prolog, in order and with repeats. A predicate that depends on
a recursion has a second version, `'set:p'`, which uses tables, and gives each answer once, in any
order. That one is called only where no cut, condition or aggregate can tell the difference.
"""

from collections import Counter
from collections.abc import Container, Sequence
from itertools import count
from typing import NamedTuple

from mrdm.engine.builtins import BUILTINS, CLPFD, DCG_BASICS, META, OUTPUT
from mrdm.logic.constants import NIL, atom, to_python
from mrdm.logic.literals import Predicate
from mrdm.logic.rules import CUT, IF, TRUE, Rule, in_module
from mrdm.logic.terms import (
    AND,
    CONS,
    OR,
    Chain,
    Compound,
    Term,
    Variable,
    applied,
    arguments,
    chain,
    members,
    predicate_of,
    spell,
    substituted,
    variables,
)
from mrdm.syntax.expansion import fresh_variables, grammar_goal

THEN, SOFT_THEN, NOT = atom("->"), atom("*->"), atom("\\+")

_LIBRARIES = ("system", "lists", "apply", "aggregate", "ordsets", "pairs", "clpfd", "yall")
_PASS_ALL_ON = ("call", "maplist", "foldl", atom("^"), SOFT_THEN)
GUARDED = {
    Predicate("catch", 3): "guarded_catch",
    Predicate("format", 3): "guarded_format",
    Predicate("current_prolog_flag", 2): "guarded_flag",
}
_sites = count()


class Call(NamedTuple):
    """A goal. Its predicate `is_own` if the data defines it."""

    predicate: Predicate
    args: tuple[Term, ...]
    is_own: bool


def private_name(name: str, version: str = "data") -> str:
    return atom(f"{version}:{to_python(name)}")


def clause_text(head: Term, body: Term) -> str:
    """With variables that every version of Prolog reads as variables."""
    numbers: dict[str, int] = {}

    def numbered(one: Variable) -> Term:
        number = numbers.setdefault(one.name, len(numbers))
        return one if one.name == "_" else Variable(f"V{number}")

    return f"{spell(substituted(Compound(IF, (head, body)), numbered))}.\n"


class Translator:
    """Rewrites one rule, and records its `calls`, and the goals that cannot be run.

    `with_sets` are the predicates that have a second version, and `cycle` those that call the
    rule's own and are called by it.
    """

    def __init__(
        self,
        rule: Rule,
        defined: Container[Predicate],
        with_sets: Container[Predicate] = (),
        cycle: Container[Predicate] = (),
    ) -> None:
        self.calls: list[Call] = []
        self.unknown: list[Predicate] = []
        """Neither the data's own nor harmless built-ins. A call raises an error."""
        self.unchecked: list[str] = []
        self._fresh = fresh_variables("goal")
        # A goal may be written out twice, and its `_` must then be one variable.
        body = substituted(rule.body, lambda one: next(self._fresh) if one.name == "_" else one)
        body = _with_lambdas_in_place(body)
        self._rule = rule._replace(body=body)
        self._defined, self._with_sets, self._cycle = defined, with_sets, cycle
        self._uses = Counter([*variables(rule.head), *variables(body)])

    def body(self, *, as_set: bool) -> Term:
        rule, start = self._rule, len(self.calls)
        body = self._goal(rule.body, as_set)
        *goals, last = members(rule.body)
        if as_set and last == CUT and self._recurs(start) and not any(map(has_cut, goals)):
            # A ground call has one answer at most, so a last cut spares it nothing but work.
            is_ground = Compound("ground", (rule.head,))
            return chain(OR, [Compound(THEN, (is_ground, self._conjunction(goals, True))), body])
        return body

    def _goal(self, term: Term, as_set: bool, extra: int = 0, module: str = "user") -> Term:
        """`extra` arguments will be added to `term` when it is called."""
        match term:
            case Chain("','") if not extra:
                return self._conjunction(members(term), as_set)
            case Chain("';'", parts) | Compound("'|'", parts) if not extra:
                return chain(OR, [self._goal(part, as_set) for part in parts])
            case Compound("':'", (str(module), inner)):
                return self._goal(_qualified(module, inner), as_set, extra, module)
            case Compound("':'", (other, _)):
                return self._refuse(f"a goal in the module {spell(other)}, so not one that")
            case Compound("'>>'", (parameters, body)):
                return self._lambda(parameters, body, as_set, extra)
        called, args = predicate_of(term), arguments(term)
        if called is None:
            return self._refuse(f"{spell(term)}, which is not a goal that")
        called = Predicate(called.name, called.arity + extra)
        for own in (called._replace(name=in_module(module, called.name)), called):
            if own in self._defined and not (module in _LIBRARIES and called in BUILTINS):
                self.calls.append(Call(own, args, is_own=True))
                version = "set" if as_set and own in self._with_sets else "data"
                return applied(private_name(own.name, version), args)
        self.calls.append(Call(called, args, is_own=False))
        if called in META or called in (("phrase", 2), ("phrase", 3)):
            if extra:
                return self._refuse(f"{called} indirectly, so it is not a goal that")
            return self._meta_call(called, args, as_set)
        if called in BUILTINS and called not in CLPFD:
            return applied(GUARDED.get(called, called.name), args)
        added = [next(self._fresh) for _ in range(extra)]
        goal = self._stand_in(called, applied(called.name, [*args, *added]))
        if not extra:
            return goal
        kept = Compound("'{}'", (_list(args),))
        return Compound("'>>'", (Compound("'/'", (kept, _list(added))), goal))

    def _stand_in(self, called: Predicate, goal: Term) -> Term:
        if called in OUTPUT:
            return TRUE
        if called in CLPFD:
            return Compound("constrain", (goal,))
        if called in DCG_BASICS:
            return Compound("':'", ("dcg_basics", goal))
        self.unknown.append(called)
        missing = Compound("'/'", (called.name, str(called.arity)))
        error = Compound("error", (Compound("existence_error", ("procedure", missing)), NIL))
        return Compound("throw", (error,))

    def _conjunction(self, goals: Sequence[Term], as_set: bool) -> Term:
        """A cut keeps the first answer of the goals before it."""
        done: list[Term] = []
        waiting: list[Term] = []
        for goal in goals:
            if not has_cut(goal):
                waiting.append(goal)
                continue
            if goal == CUT and waiting:
                done.append(self._first(chain(AND, waiting)))
            else:
                done += (self._goal(one, False) for one in waiting)
            is_last = goal != CUT and sum(map(has_cut, goals)) == 1
            done.append(self._goal(goal, as_set and is_last))
            waiting = []
        return chain(AND, [*done, *(self._goal(goal, as_set) for goal in waiting)] or [TRUE])

    def _meta_call(self, called: Predicate, args: tuple[Term, ...], as_set: bool) -> Term:
        name, goal = called.name, Compound(called.name, args)
        if name in (NOT, "not"):
            return Compound(NOT, (self._first(args[0], shared=NIL),))
        if name == "forall":
            failure = chain(AND, [applied("call", args[:1]), applied(NOT, args[1:])])
            return Compound(NOT, (self._first(failure, shared=NIL),))
        if name in ("once", "ignore", THEN):
            return Compound(
                name, (self._first(args[0]), *(self._goal(g, as_set) for g in args[1:]))
            )
        if name == "phrase":
            return self._phrase(args, as_set)
        if name in _PASS_ALL_ON:
            return self._with_goals(called, args, as_set and not has_cut(goal))
        if name in ("bagof", "setof", "aggregate"):  # they group by the free variables
            self._uses.update(self._free(args[-2]))
        start = len(self.calls)
        plain = self._with_goals(called, args, False)
        ignores_order = self._ignores_order(goal) or (name == "catch" and as_set)
        if not ignores_order or not self._can_use_sets(start):
            return plain
        tabled = self._with_goals(called, args, True)
        return Compound("all_answers", (str(next(_sites)), self._shared(goal), plain, tabled))

    def _with_goals(self, called: Predicate, args: tuple[Term, ...], as_set: bool) -> Term:
        extras = META[called]
        inner = (
            self._goal(arg, as_set, extras[at]) if at in extras else arg
            for at, arg in enumerate(args)
        )
        return Compound(GUARDED.get(called, called.name), (*inner,))

    def _first(self, goal: Term, shared: Term | None = None) -> Term:
        """A goal whose first answer alone is used, and of that only `shared`."""
        start = len(self.calls)
        plain = self._goal(goal, False)
        if not self._can_use_sets(start):
            return plain
        shared = shared or self._shared(goal)
        return Compound("first_answer", (str(next(_sites)), shared, plain, self._goal(goal, True)))

    def _ignores_order(self, goal: Compound) -> bool:
        match goal:
            case Compound("findall", (_, _, Variable(name) as found)):
                later = (
                    one for one in members(self._rule.body) if predicate_of(one) == ("sort", 2)
                )
                is_sorted = any(arguments(one)[0] == found for one in later)
                return is_sorted and self._uses[name] == 2 and ("sort", 2) not in self._defined
            case Compound("aggregate_all" | "aggregate", (template, _, _)):
                return predicate_of(template) in (("max", 1), ("min", 1), ("set", 1))
        return predicate_of(goal) in (("setof", 3), ("aggregate_all", 4))

    def _lambda(self, parameters: Term, body: Term, as_set: bool, extra: int) -> Term:
        listed = arguments(parameters)[1] if predicate_of(parameters) == ("'/'", 2) else parameters
        if listed != NIL and not (
            predicate_of(listed) == (CONS, 2) and arguments(listed)[-1] == NIL
        ):
            return self._refuse("a lambda without a list of parameters, which is not a goal that")
        left = max(0, extra - len(arguments(listed)[:-1]))
        return Compound("'>>'", (parameters, self._goal(body, as_set, left)))

    def _phrase(self, args: tuple[Term, ...], as_set: bool) -> Term:
        body, start, end = (*args, NIL)[:3]
        if isinstance(body, Variable):
            return self._goal(body, as_set)
        goal = grammar_goal(body, start, end, self._fresh)
        self._uses.update([*variables(goal)] * 2)
        inner = self._goal(goal, as_set)
        is_simple = {*variables(goal)} <= {*variables(_list(args))}
        return applied("call", [inner]) if is_simple else Compound("apart", (_list(args), inner))

    def _can_use_sets(self, start: int) -> bool:
        """A table that is still being filled cannot tell that there is no other answer."""
        calls = self.calls[start:]
        has_sets = any(call.is_own and call.predicate in self._with_sets for call in calls)
        return has_sets and not self._recurs(start)

    def _recurs(self, start: int) -> bool:
        return any(call.is_own and call.predicate in self._cycle for call in self.calls[start:])

    def _shared(self, goal: Term) -> Term:
        """The variables of a goal that the rule has elsewhere too."""
        uses = Counter(variables(goal))
        return _list([Variable(one) for one in uses if uses[one] < self._uses[one]])

    def _free(self, goal: Term) -> set[str]:
        if predicate_of(goal) != ("'^'", 2):
            return {*variables(goal)}
        return self._free(arguments(goal)[1]) - {*variables(arguments(goal)[0])}

    def _refuse(self, what: str) -> Term:
        self.unchecked.append(f"{what} can be checked beforehand")
        return "fail"


def has_cut(goal: Term) -> bool:
    """Whether it can cut the clause that it stands in."""
    match goal:
        case Chain("','" | "';'", parts) | Compound("'|'", parts):
            return any(map(has_cut, parts))
        case Compound("'->'" | "'*->'" | "':'", (_, inner)):
            return has_cut(inner)
    return goal == CUT


def _with_lambdas_in_place(body: Term) -> Term:
    """`F = [X]>>p(X), maplist(F, L)` as `F = [X]>>p(X), maplist([X]>>p(X), L)`."""
    named: dict[Term, Term] = {}
    goals = []
    for goal in members(body):
        goals.append(substituted(goal, lambda one: named.get(one, one)))
        match goals[-1]:
            case Compound("=", (Variable() as name, Compound("'>>'", _) as closure)):
                named[name] = closure
    return chain(AND, goals) if named else body


def _qualified(module: str, goal: Term) -> Term:
    """With the module on each goal of a conjunction or a disjunction."""
    if isinstance(goal, Chain) and goal.name != CONS:
        return goal._replace(args=tuple(Compound("':'", (module, one)) for one in goal.args))
    return goal


def _list(items: Sequence[Term]) -> Term:
    return chain(CONS, [*items, NIL])
