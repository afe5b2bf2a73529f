"""Finds the goals in a rule, to give those that depend on the model its id.

few :- count(circle(_), N), N < 3.      becomes      few(M) :- count(circle(M,_), N), N < 3.
"""

from collections.abc import Iterator, Mapping, Set

from mrdm.engine.builtins import META
from mrdm.logic.constants import atom
from mrdm.logic.literals import Predicate
from mrdm.logic.rules import Rule
from mrdm.logic.terms import (
    AND,
    OR,
    Chain,
    Compound,
    Term,
    Variable,
    arguments,
    predicate_of,
    spell,
)

type GoalArguments = Mapping[Predicate, Mapping[int, int]]
"""The arguments that are goals, each with the number of arguments that its call adds."""

_CONTROL = (AND, OR, *map(atom, ["|", "->", "*->", "\\+"]))
_ENCLOSING = {Predicate("'>>'", 2): {1: 0}, Predicate("'{}'", 1): {0: 0}}
_PHRASES = {Predicate("phrase", 2): {0: 2}, Predicate("phrase", 3): {0: 2}}


def in_model(term: Term, model: Term) -> Compound:
    name = term.name if isinstance(term, Compound) else spell(term)
    return Compound(name, (model, *arguments(term)))


def goal_arguments(clauses: Mapping[Predicate, list[Rule]]) -> GoalArguments:
    """Those of the built-ins, and of the rules that call their own arguments."""
    found = {one: dict(goals) for one, goals in (META | _ENCLOSING | _PHRASES).items()}
    is_growing = True
    while is_growing:
        is_growing = False
        for predicate, rules in clauses.items():
            for rule in rules:
                args = arguments(rule.head)
                for goal, extra in _goals(rule.body, 0, found):
                    if isinstance(goal, Variable) and goal in args:
                        own = found.setdefault(predicate, {})
                        is_growing |= args.index(goal) not in own
                        own.setdefault(args.index(goal), extra)
    return found


def calls(body: Term, helpers: GoalArguments) -> Iterator[Predicate | None]:
    return (_called(goal, extra) for goal, extra in _goals(body, 0, helpers))


def threaded(rule: Rule, model: Term, local: Set[Predicate], helpers: GoalArguments) -> Rule:
    def thread(goal: Term, extra: int) -> Term:
        done, goals = goal, _positions(goal, extra, helpers)
        if isinstance(goal, Compound | Chain):
            args = (thread(a, goals[at]) if at in goals else a for at, a in enumerate(goal.args))
            done = goal._replace(args=tuple(args))
        return in_model(done, model) if _called(goal, extra) in local else done

    return rule._replace(head=in_model(rule.head, model), body=thread(rule.body, 0))


def checked(rule: Rule, helpers: GoalArguments) -> Rule:
    """A goal that is made as the rule runs would lack its model."""
    goals = (goal for goal, _ in _goals(rule.body, 0, helpers))
    if any(isinstance(goal, Variable) and goal not in arguments(rule.head) for goal in goals):
        problem = atom(f"needs a goal that {rule.place} does not write out, in the models format")
        return rule._replace(body=Compound("throw", (Compound("refused", (problem,)),)))
    return rule


def _positions(goal: Term, extra: int, helpers: GoalArguments) -> Mapping[int, int]:
    called = predicate_of(goal)
    if called and called.name in _CONTROL:  # in the body of a grammar rule, each takes two more
        return dict.fromkeys(range(len(arguments(goal))), extra)
    if called == ("':'", 2):
        return {1: extra}
    if called not in _ENCLOSING:
        called = _called(goal, extra)
    own = helpers.get(called, {}) if called else {}
    return {at: added for at, added in own.items() if at < len(arguments(goal))}


def _called(goal: Term, extra: int) -> Predicate | None:
    called = predicate_of(goal)
    return called and Predicate(called.name, called.arity + extra)


def _goals(goal: Term, extra: int, helpers: GoalArguments) -> Iterator[tuple[Term, int]]:
    yield goal, extra
    for position, added in _positions(goal, extra, helpers).items():
        yield from _goals(arguments(goal)[position], added, helpers)
