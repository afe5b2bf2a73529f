"""A user's rule, rewritten as clauses that are safe to give to Prolog.

    long(C) :- length(C, N), N > 3.      becomes      'data:long'(V0) :- 'data:length'(V0,V1), ...

if the data has a `length/2` of its own. No name in the data can thus reach a built-in, and every
goal is either the data's own, on the list of harmless built-ins, or goes through the dispatcher.

`'data:p'` gives the answers of plain Prolog, in order and with repeats. A predicate that depends on
a recursion has a second version, `'set:p'`, which uses tables, and gives each answer once, in any
order. That one is called only where no cut, condition or aggregate can tell the difference.
"""

from collections import Counter
from collections.abc import Container, Sequence
from itertools import count
from typing import NamedTuple

from mrdm.engine.builtins import (
    BUILTINS,
    CLPFD,
    DCG_BASICS,
    ENTER_KEY,
    GROUPING,
    KEY_SEES,
    META,
    OUTPUT,
)
from mrdm.engine.dispatch import DISPATCHER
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

_LIBRARIES = ("system", "lists", "apply", "aggregate", "ordsets", "pairs", "clpfd", "yall", "dif")
_PASS_ALL_ON = ("call", "maplist", "foldl", atom("^"), SOFT_THEN)
GUARDED = {
    Predicate("catch", 3): "guarded_catch",
    Predicate("assertion", 1): "guarded_assertion",
    Predicate("with_output_to", 2): "guarded_capture",
    Predicate("format", 3): "guarded_format",
    Predicate("term_to_atom", 2): "guarded_term_to_atom",
    Predicate("term_string", 2): "guarded_term_string",
    Predicate("atom_to_term", 3): "guarded_atom_to_term",
    Predicate("current_prolog_flag", 2): "guarded_flag",
    ENTER_KEY: "enter_key",
    KEY_SEES: "key_sees",
}
_TAKE_ALL = ("findall", "bagof", "aggregate_all", "aggregate")
_NEEDS_ORDER = Compound("throw", ("needs_order",))
_sites = count()


class Call(NamedTuple):
    """A goal. Its predicate `is_own` if the data defines it."""

    predicate: Predicate
    args: tuple[Term, ...]
    is_own: bool


def private_name(name: str, version: str = "data") -> str:
    return atom(f"{version}:{to_python(name)}")


def undefined(called: Predicate) -> Term:
    """Prolog's error for it."""
    indicator = Compound("'/'", (called.name, str(called.arity)))
    return Compound("existence_error", ("procedure", indicator))


def clause_text(head: Term, body: Term) -> str:
    """With variables that every version of Prolog reads as variables."""
    numbers: dict[str, int] = {}

    def numbered(one: Variable) -> Term:
        number = numbers.setdefault(one.name, len(numbers))
        return one if one.name == "_" else Variable(f"V{number}")

    return f"{spell(substituted(Compound(IF, (head, body)), numbered))}.\n"


class Translator:
    """Rewrites one rule, and records its `calls`.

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
        self._fresh = fresh_variables("goal")
        # A goal may be written out twice, and its `_` must then be one variable.
        body = substituted(rule.body, lambda one: next(self._fresh) if one.name == "_" else one)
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
            case Compound("'>>'", (head, body)) if (taken := parameters_of(head)) is not None:
                return Compound(
                    "'>>'", (head, self._goal(body, as_set, max(0, extra - len(taken))))
                )
        called, args = predicate_of(term), arguments(term)
        if called is None or called in (("':'", 2), ("'>>'", 2)):
            return self._dispatched(term, as_set, extra)
        called = Predicate(called.name, called.arity + extra)
        for own in (called._replace(name=in_module(module, called.name)), called):
            if own in self._defined and not (module in _LIBRARIES and called in BUILTINS):
                self.calls.append(Call(own, args, is_own=True))
                version = "set" if as_set and own in self._with_sets else "data"
                return applied(private_name(own.name, version), args)
        is_meta = called in META or called in (("phrase", 2), ("phrase", 3))
        if is_meta and (extra or (called.name == "phrase" and isinstance(args[0], Variable))):
            return self._dispatched(term, as_set, extra)
        self.calls.append(Call(called, args, is_own=False))
        if is_meta:
            return self._meta_call(called, args, as_set)
        if called in GUARDED or (called in BUILTINS and called not in CLPFD):
            return applied(GUARDED.get(called, called.name), args)
        added = [next(self._fresh) for _ in range(extra)]
        return _closure(args, added, self._stand_in(called, applied(called.name, [*args, *added])))

    def _dispatched(self, closure: Term, as_set: bool, extra: int) -> Term:
        """A goal that is known only once it is called."""
        self.calls.append(Call(DISPATCHER, (closure,), is_own=True))
        versions = ("data", "set" if as_set and DISPATCHER in self._with_sets else "data")
        names = [private_name(DISPATCHER.name, version) for version in versions]
        added = [next(self._fresh) for _ in range(extra)]
        return _closure([closure], added, applied("call_goal", [*names, closure, _list(added)]))

    def _stand_in(self, called: Predicate, goal: Term) -> Term:
        if called in OUTPUT:
            return Compound("guarded_output", (goal,))
        if called in CLPFD:
            return Compound("constrain", (goal,))
        if called in DCG_BASICS:
            return Compound("':'", ("dcg_basics", goal))
        self.unknown.append(called)
        return Compound("throw", (Compound("error", (undefined(called), NIL)),))

    def _conjunction(self, goals: list[Term], as_set: bool) -> Term:
        """A cut keeps the first answer of the goals before it."""
        done: list[Term] = []
        waiting: list[Term] = []
        for goal in goals:
            if not has_cut(goal):
                waiting.append(goal)
                continue
            if goal == CUT and waiting:
                then_fails = goals[len(waiting) :] == [CUT, "fail"] and not done
                done.append(self._first(chain(AND, waiting), NIL if then_fails else None))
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
        if called in GROUPING:
            self._uses.update(self._free(args[-2]))
        start = len(self.calls)
        plain = self._with_goals(called, args, False)
        if not self._can_use_sets(start):
            return plain
        if name in _TAKE_ALL and called.arity == 3 and not self._ignores_order(goal):
            inner = self._goal(_scope(args[1]), False)
            return Compound("unless_endless", (self._shared(goal), plain, inner))
        if name == "catch" and as_set:  # the answers before an exception depend on the order
            args = (args[0], next(self._fresh), Compound("':'", ("system", _NEEDS_ORDER)))
        elif not self._ignores_order(goal):
            return plain
        tabled = self._with_goals(called, args, True)
        return Compound("all_answers", (str(next(_sites)), self._shared(goal), plain, tabled))

    def _with_goals(self, called: Predicate, args: tuple[Term, ...], as_set: bool) -> Term:
        extras = META[called]
        inner = [
            self._goal(arg, as_set, extras[at]) if at in extras else arg
            for at, arg in enumerate(args)
        ]
        name = GUARDED.get(called, called.name)
        if called not in GROUPING or not isinstance(scope := _scope(args[-2]), Variable):
            return applied(name, inner)
        hidden = next(self._fresh)
        inner[-2] = Compound("'^'", (hidden, inner[-2]))
        goal = chain(AND, [Compound("quantified", (scope, hidden)), applied(name, inner)])
        return Compound("apart", (_list(args), goal))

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

    def _phrase(self, args: tuple[Term, ...], as_set: bool) -> Term:
        body, start, end = (*args, NIL)[:3]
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


def has_cut(goal: Term) -> bool:
    """Whether it can cut the clause that it stands in."""
    match goal:
        case Chain("','" | "';'", parts) | Compound("'|'", parts):
            return any(map(has_cut, parts))
        case Compound("'->'" | "'*->'" | "':'", (_, inner)):
            return has_cut(inner)
    return goal == CUT


def parameters_of(head: Term) -> list[Term] | None:
    """Those of the lambda `head >> ...`, if their list is written out."""
    listed = arguments(head)[1] if predicate_of(head) == ("'/'", 2) else head
    *items, tail = arguments(listed) if predicate_of(listed) == (CONS, 2) else (listed,)
    return items if tail == NIL else None


def _closure(shared: Sequence[Term], added: Sequence[Term], goal: Term) -> Term:
    """A lambda that takes the variables `added`, if there are any."""
    parameters = Compound("'/'", (Compound("'{}'", (_list(shared),)), _list(added)))
    return Compound("'>>'", (parameters, goal)) if added else goal


def _scope(goal: Term) -> Term:
    return _scope(arguments(goal)[1]) if predicate_of(goal) == ("'^'", 2) else goal


def _qualified(module: str, goal: Term) -> Term:
    """With the module on each goal of a conjunction or a disjunction."""
    if isinstance(goal, Chain) and goal.name != CONS:
        return goal._replace(args=tuple(Compound("':'", (module, one)) for one in goal.args))
    return goal


def _list(items: Sequence[Term]) -> Term:
    return chain(CONS, [*items, NIL])
