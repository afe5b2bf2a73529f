"""A user's rule, rewritten as a clause that is safe to give to Prolog.

    long(C) :- length(C, N), N > 3.      becomes      'data:long'(V0) :- 'data:length'(V0,V1), ...

if the data has a `length/2` of its own. No name in the data can thus reach a built-in, and every
goal is either the data's own or on the list of harmless built-ins.
"""

from collections.abc import Container
from typing import NamedTuple

from mrdm.engine.builtins import BUILTINS, META, TRANSPARENT
from mrdm.errors import SourceError
from mrdm.logic.constants import atom, to_python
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


class Call(NamedTuple):
    """A goal on a predicate of the data. It is `guarded` inside a negation or an aggregate."""

    predicate: Predicate
    args: tuple[Term, ...]
    guarded: bool


class Translation(NamedTuple):
    clause: str
    calls: list[Call]


def private_name(name: str) -> str:
    return atom(f"data:{to_python(name)}")


def translate(rule: Rule, defined: Container[Predicate]) -> Translation:
    translator = _Translator(rule, defined)
    body = translator.goal(rule.body, 0, guarded=False)
    head = _renamed(rule.head)
    return Translation(f"{spell(_numbered(Compound(_IF, (head, body)), {}))}.\n", translator.calls)


_IF = atom(":-")
_IF_THEN = (atom("->"), atom("*->"))


class _Translator:
    def __init__(self, rule: Rule, defined: Container[Predicate]) -> None:
        self.rule = rule
        self.defined = defined
        self.calls: list[Call] = []

    def goal(self, term: Term, extra: int, *, guarded: bool) -> Term:
        """`extra` arguments will be added to `term` when it is called."""
        called = predicate_of(term)
        if called is None:
            raise self.refusal(f"{spell(term)}, which is not a goal that can be checked beforehand")
        if isinstance(term, Chain) and term.name in (AND, OR) and not extra:
            return Chain(term.name, tuple(self.goal(arg, 0, guarded=guarded) for arg in term.args))
        called = Predicate(called.name, called.arity + extra)
        if called in self.defined:
            self.calls.append(Call(called, arguments(term), guarded))
            return _renamed(term)
        if called not in BUILTINS:
            raise self.refusal(
                f"{called}, which the data does not define. If it is a predicate without facts, "
                f"declare it with :- dynamic {called}. Of the built-ins, rules may call only those "
                "that compute: none that reaches the shell, files or the network"
            )
        if called not in META:
            return term
        if extra:
            raise self.refusal(f"{called} indirectly, so its goal cannot be checked beforehand")
        args = list(arguments(term))
        for position, added in META[called].items():
            is_open = called.name in TRANSPARENT or (called.name in _IF_THEN and position == 1)
            args[position] = self.goal(args[position], added, guarded=guarded or not is_open)
        return Compound(called.name, tuple(args))

    def refusal(self, what: str) -> SourceError:
        return SourceError(
            f"the rule for {predicate_of(self.rule.head)} calls {what}", self.rule.place
        )


def _renamed(goal: Term) -> Term:
    if isinstance(goal, str):
        return private_name(goal)
    return Compound(private_name(goal.name), arguments(goal))


def _numbered(term: Term, numbers: dict[str, int]) -> Term:
    """With variables that every version of Prolog reads as variables."""
    if isinstance(term, Variable):
        return (
            term
            if term.name == "_"
            else Variable(f"V{numbers.setdefault(term.name, len(numbers))}")
        )
    if isinstance(term, str):
        return term
    return term._replace(args=tuple(_numbered(arg, numbers) for arg in term.args))
