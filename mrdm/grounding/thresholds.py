"""Rules that compare a column with a cut point. They are evaluated without Prolog.

loan_amount_at_least(A,T) :- loan_amount(A,V), number(V), V >= T.
loan_date_since(A,T) :- loan_date(A,V), atom(V), V @>= T.
"""

import operator
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mrdm.errors import MrdmError, Place
from mrdm.logic.constants import is_atom, numeric_value, to_python
from mrdm.logic.facts import Facts
from mrdm.logic.literals import Predicate
from mrdm.logic.relations import Table
from mrdm.logic.rules import Rule, split_clause
from mrdm.logic.terms import AND, Compound, Term, Variable, arguments, chain, members
from mrdm.syntax.parser import parse_term

_TESTS = {">=": operator.ge, ">": operator.gt, "=<": operator.le, "<": operator.lt}
_TESTS |= {f"@{name}": test for name, test in _TESTS.items()}
_NAMED = re.compile(
    r"([a-z]\w*)(\([\w,]+\) :- )([a-z]\w*)(\([\w,]+\), \w+\(V\), V [@<>=]+ T\.)", re.ASCII
)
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

    @property
    def is_of_dates(self) -> bool:
        """Dates are atoms, whose order is that of time."""
        return self.test.startswith("@")

    def __str__(self) -> str:
        names = {at: f"X{rank}" if rank > 1 else "X" for rank, at in enumerate(self.kept, 1)}
        args = ",".join((names | {self.column: "V"}).get(at, "_") for at in range(self.source[1]))
        head = f"{self.name}({','.join([*names.values(), 'T'])})"
        guard = "atom" if self.is_of_dates else "number"
        return f"{head} :- {self.source.name}({args}), {guard}(V), V {self.test} T."

    def apply(self, source: Table, points: Sequence[str], facts: Facts) -> Table:
        compare = self._compare_dates if self.is_of_dates else self._compare_numbers
        passes = compare(source[:, self.column], points, facts)
        return self._facts(source[:, self.kept], facts.number(points), passes)

    def apply_to_values(
        self, kept: Table, values: NDArray[np.float64], points: Sequence[str], facts: Facts
    ) -> Table:
        """For a source whose numbers were computed, and are no constants."""
        constants = facts.number(points)
        passes = (_TESTS[self.test](values, self._limit(point)) for point in points)
        return self._facts(kept, constants, passes)

    def _facts(
        self, kept: Table, constants: NDArray[np.int32], passes: Iterable[NDArray[np.bool_]]
    ) -> Table:
        parts = [np.empty((0, self.predicate.arity), np.int32)]
        for constant, holds in zip(constants, passes, strict=True):
            parts.append(np.insert(kept.compress(holds, 0), len(self.kept), constant, axis=1))
        return np.concatenate(parts)

    def _limit(self, point: str) -> float:
        if (limit := numeric_value(point)) is None:
            raise MrdmError(f"the cut point {point} of {self.predicate} is not a number")
        return limit

    def _compare_numbers(
        self, cells: NDArray[np.int32], points: Sequence[str], facts: Facts
    ) -> Iterator[NDArray[np.bool_]]:
        test, values = _TESTS[self.test], facts.values(cells)
        for point, constant in zip(points, facts.number(points), strict=True):
            exact = self._limit(point)
            (limit,) = facts.values(constant[None])
            holds = test(values, limit)
            # Long integers that differ can be equal as floats.
            for tie in np.unique(cells[(values == limit) & (cells != constant)]):
                value: Any = numeric_value(facts.spell(tie[None])[0])
                holds[cells == tie] = test(value, exact)
            yield holds

    def _compare_dates(
        self, cells: NDArray[np.int32], points: Sequence[str], facts: Facts
    ) -> Iterator[NDArray[np.bool_]]:
        distinct, places = np.unique(cells, return_inverse=True)
        names = facts.names(distinct)
        for point in points:
            if not is_atom(point):
                raise MrdmError(f"{self.predicate} takes a date such as '2024-03-01', not {point}")
            yield (_TESTS[self.test](names, to_python(point)) & (names != ""))[places]


def as_threshold(rule: Rule) -> ThresholdRule | None:
    """The rule, if it has the form above. The test `number` may be left out."""
    match rule.head, members(rule.body):
        case Compound(name, (*given, limit)), [
            Compound(source, args),
            *guards,
            Compound(test, (value, bound)),
        ] if test in _TESTS and bound == limit and guards in _guards(test, value):
            named = [arg for arg in (*args, limit) if arg != _ANY]
            is_plain = all(isinstance(arg, Variable) for arg in named)
            used = [*given, value, limit]
            if is_plain and _are_distinct(named) and _are_distinct(used) and {*used} <= {*named}:
                kept, column = tuple(map(args.index, given)), args.index(value)
                return ThresholdRule(name, Predicate(source, len(args)), kept, column, test)
    return None


def _guards(test: str, value: Term) -> list[list[Term]]:
    if test.startswith("@"):
        return [[Compound("atom", (value,))]]
    return [[], [Compound("number", (value,))]]


@lru_cache(1 << 10)
def read_rule(text: str) -> Rule:
    place = Place("<definition>", 1)
    _, head, body = split_clause(parse_term(text, place.file), place)
    return Rule(head, body, place)


@lru_cache(1 << 14)
def read_definition(text: str) -> tuple[ThresholdRule, Rule]:
    """A stored definition may come from anyone, so it can be a threshold and nothing else."""
    rule = _read_renamed(text) or read_rule(text)
    threshold = as_threshold(rule)
    if threshold is None:
        raise MrdmError(f"the stored definition {text[:100]} is not the rule of a threshold")
    return threshold, rule


def _read_renamed(text: str) -> Rule | None:
    """Thousands of columns have the same rule but for two names, and parsing is slow."""
    if not (match := _NAMED.fullmatch(text)):
        return None
    rule = read_rule(f"p{match[2]}q{match[4]}")
    first, *rest = members(rule.body)
    head, source = Compound(match[1], arguments(rule.head)), Compound(match[3], arguments(first))
    return Rule(head, chain(AND, [source, *rest]), rule.place)


def _are_distinct(terms: Sequence[object]) -> bool:
    return len(set(terms)) == len(terms)
