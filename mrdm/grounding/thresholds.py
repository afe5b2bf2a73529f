"""Rules that compare a column with a cut point. They are evaluated without Prolog.

loan_amount_at_least(A,T) :- loan_amount(A,V), number(V), V >= T.
"""

import operator
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from mrdm.errors import MrdmError, Place
from mrdm.logic.constants import numeric_value
from mrdm.logic.facts import Facts
from mrdm.logic.literals import Predicate
from mrdm.logic.relations import Table
from mrdm.logic.rules import Rule, split_clause
from mrdm.logic.terms import Compound, Variable, members
from mrdm.syntax.parser import parse_term

_TESTS = {">=": operator.ge, ">": operator.gt, "=<": operator.le, "<": operator.lt}
_ANY = Variable("_")


class ThresholdRule(NamedTuple):
    """The arguments of `name` are the columns `kept` of `source`, and then the cut point."""

    name: str
    source: Predicate
    kept: tuple[int, ...]
    column: int
    test: str = ">="

    @property
    def predicate(self) -> Predicate:
        return Predicate(self.name, len(self.kept) + 1)

    def __str__(self) -> str:
        names = {at: f"X{rank}" if rank > 1 else "X" for rank, at in enumerate(self.kept, 1)}
        args = ",".join((names | {self.column: "V"}).get(at, "_") for at in range(self.source[1]))
        head = f"{self.name}({','.join([*names.values(), 'T'])})"
        return f"{head} :- {self.source.name}({args}), number(V), V {self.test} T."

    def apply(self, source: Table, points: Sequence[str], facts: Facts) -> Table:
        cells, test = source[:, self.column], _TESTS[self.test]
        values, kept = facts.values(cells), source[:, self.kept]
        parts = [np.empty((0, self.predicate.arity), np.int32)]
        for point, constant in zip(points, facts.number(points), strict=True):
            exact = numeric_value(point)
            if exact is None:
                raise MrdmError(f"the cut point {point} of {self.predicate} is not a number")
            (limit,) = facts.values(constant[None])
            holds = test(values, limit)
            # Long integers that differ can be equal as floats.
            for tie in np.unique(cells[(values == limit) & (cells != constant)]):
                value: Any = numeric_value(facts.spell(tie[None])[0])
                holds[cells == tie] = test(value, exact)
            parts.append(np.insert(kept[holds], len(self.kept), constant, axis=1))
        return np.concatenate(parts)


def as_threshold(rule: Rule) -> ThresholdRule | None:
    """The rule, if it has the form above. The test `number` may be left out."""
    match rule.head, members(rule.body):
        case Compound(name, (*given, limit)), [
            Compound(source, args),
            *guards,
            Compound(test, (value, bound)),
        ] if test in _TESTS and bound == limit and guards in ([], [Compound("number", (value,))]):
            named = [arg for arg in (*args, limit) if arg != _ANY]
            is_plain = all(isinstance(arg, Variable) for arg in named)
            used = [*given, value, limit]
            if is_plain and _are_distinct(named) and _are_distinct(used) and {*used} <= {*named}:
                kept, column = tuple(map(args.index, given)), args.index(value)
                return ThresholdRule(name, Predicate(source, len(args)), kept, column, test)
    return None


def read_definition(text: str) -> tuple[ThresholdRule, Rule]:
    """A stored definition may come from anyone, so it can be a threshold and nothing else."""
    place = Place("<definition>", 1)
    _, head, body = split_clause(parse_term(text, place.file), place)
    rule = Rule(head, body, place)
    threshold = as_threshold(rule)
    if threshold is None:
        raise MrdmError(f"the stored definition {text[:100]} is not the rule of a threshold")
    return threshold, rule


def _are_distinct(terms: Sequence[object]) -> bool:
    return len(set(terms)) == len(terms)
