"""What the plain rules of an answer set program derive, bottom up.

constant(red, colour).  body_pred(P,1) :- constant(P,_).      derive      body_pred(red,1).
"""

import operator
from collections.abc import Iterator, Mapping, Sequence

from mrdm.errors import Place, SourceError
from mrdm.logic.constants import numeric_value
from mrdm.logic.rules import Rule
from mrdm.logic.terms import (
    Chain,
    Compound,
    Term,
    Variable,
    arguments,
    chain,
    is_ground,
    members,
    predicate_of,
    spell,
    variables,
)

MAX_FACTS = 100_000
_MAX_ROUNDS = 90

type Facts = dict[str, dict[Compound, Place]]
"""By name, each with the place of what states it. Any name may be looked up."""
type _Values = dict[str, Term]

_TESTS = {
    "=": operator.eq,
    "==": operator.eq,
    "\\=": operator.ne,
    "<": operator.lt,
    ">": operator.gt,
    "=<": operator.le,
    ">=": operator.ge,
}
_SUMS = {"'+'": operator.add, "'-'": operator.sub, "'*'": operator.mul}


def is_safe(rule: Rule) -> bool:
    """Whether its goals are plain, and those on facts bind each variable."""
    return _ordered(rule) is not None


def derive(rules: Sequence[Rule], facts: Facts) -> list[Rule]:
    """Add to `facts`. Rules that depend on their own negation are left out, and returned."""
    waiting = list(rules)
    while waiting:
        unfinished = {_name(rule.head) for rule in waiting}
        later = [rule for rule in waiting if unfinished & _reads(rule, negated=True)]
        while more := [
            rule
            for rule in waiting
            if rule not in later and _reads(rule, negated=False) & {_name(r.head) for r in later}
        ]:
            later += more
        if len(later) == len(waiting):
            break
        _saturate([rule for rule in waiting if rule not in later], facts)
        waiting = later
    return waiting


def _saturate(rules: Sequence[Rule], facts: Facts) -> None:
    for _ in range(_MAX_ROUNDS):
        before = sum(map(len, facts.values()))
        for rule in rules:
            name, new = _name(rule.head), dict[Compound, Place]()
            for values in _solve(_ordered(rule) or [], {}, facts):
                args = tuple(_value(arg, values) for arg in arguments(rule.head))
                new[Compound(name, args)] = rule.place
                if len(new) > MAX_FACTS:
                    raise SourceError(f"this derives more than {MAX_FACTS:,} facts", rule.place)
            facts[name] |= {fact: place for fact, place in new.items() if fact not in facts[name]}
        if sum(map(len, facts.values())) == before:
            return
    raise SourceError(f"these rules still derive facts after {_MAX_ROUNDS} rounds", rules[0].place)


def _ordered(rule: Rule) -> list[Term] | None:
    """The goals on facts, and then each other goal once its variables are bound."""
    goals = members(rule.body)
    if any(not _name(goal).isidentifier() and _name(goal) not in _TESTS for goal in goals):
        return None
    done = [goal for goal in goals if _name(goal) not in ("not", *_TESTS)]
    while True:
        bound = {name for goal in done for name in variables(goal)} | {"_"}
        ready = [
            goal
            for goal in goals
            if goal not in done
            and any(
                bound.issuperset(variables(part))
                for part in (arguments(goal) if _name(goal) == "=" else [goal])
            )
        ]
        if not ready:
            is_bound = {*variables(rule.head)} <= bound - {"_"}
            return done if is_bound and all(goal in done for goal in goals) else None
        done += ready


def _solve(goals: Sequence[Term], values: _Values, facts: Facts) -> Iterator[_Values]:
    if not goals:
        yield values
        return
    name, args = _name(goals[0]), [_value(arg, values) for arg in arguments(goals[0])]
    if name == "not":
        found = [values] * (next(_solve(args, values, facts), None) is None)
    elif name in _TESTS and all(map(is_ground, args)):
        found = [values] * _TESTS[name](*map(_rank, args))
    else:
        goal = Compound(name, (*args,))
        if name == "=":
            pairs = [sorted(args, key=is_ground)]
        else:
            pairs = [[goal, fact] for fact in facts[name]]
        found = [own for one, other in pairs if _match(one, other, own := dict(values))]
    for own in found:
        yield from _solve(goals[1:], own, facts)


def _match(pattern: Term, term: Term, values: _Values) -> bool:
    if isinstance(pattern, Variable):
        return pattern.name == "_" or values.setdefault(pattern.name, term) == term
    if isinstance(pattern, str) or isinstance(term, str | Variable):
        return pattern == term
    is_alike = pattern.name == term.name and len(pattern.args) == len(term.args)
    return is_alike and all(
        _match(*pair, values) for pair in zip(pattern.args, term.args, strict=True)
    )


def _value(term: Term, values: Mapping[str, Term]) -> Term:
    if isinstance(term, str | Variable):
        return values.get(term.name, term) if isinstance(term, Variable) else term
    args = [_value(arg, values) for arg in term.args]
    numbers = [numeric_value(spell(arg)) for arg in args] if term.name in _SUMS else []
    if len(numbers) == 2 and all(one is not None and abs(one) < 2**31 for one in numbers):
        return str(_SUMS[term.name](*numbers))
    return chain(term.name, args) if isinstance(term, Chain) else Compound(term.name, (*args,))


def _rank(term: Term) -> tuple[bool, float, str]:
    number = numeric_value(text := spell(term))
    return number is None, number or 0, text


def _reads(rule: Rule, *, negated: bool) -> set[str]:
    goals = members(rule.body)
    if negated:
        goals = [arguments(goal)[0] for goal in goals if predicate_of(goal) == ("not", 1)]
    return set(map(_name, goals))


def _name(goal: Term) -> str:
    called = predicate_of(goal)
    return called.name if called else ""
