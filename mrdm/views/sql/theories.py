"""A theory's clauses, which may have been edited, as a SELECT each."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count, product
from typing import NamedTuple

from mrdm.errors import MrdmError
from mrdm.grounding.derived.clauses import clauses_of, known_goal
from mrdm.grounding.thresholds import as_threshold, read_definition
from mrdm.logic.constants import atom
from mrdm.logic.language import Language
from mrdm.logic.literals import Argument, Literal, Predicate
from mrdm.logic.modes import Role
from mrdm.logic.program import Rules
from mrdm.logic.rules import Rule
from mrdm.logic.schema import Schema
from mrdm.logic.terms import Compound, Term, Variable, arguments, members, variables
from mrdm.logic.theories import POS, Head
from mrdm.readers.theories import read_rules
from mrdm.syntax.parser import parse_term
from mrdm.views.sql.statements import comment, holds, select_keys, vocabulary


class _Clause(NamedTuple):
    label: str
    body: list[Literal]


def theory_statements(
    rules: Rules, head: Head, language: Language, dialect: str | None
) -> list[str]:
    """Each gives the keys of its clause that, in an ordered list, no earlier one has taken."""
    words = vocabulary(_as_edited(language, rules), dialect)
    clauses = [
        _read(rule, head, words.schema) for rule in rules.clauses.get(head.mode.predicate, [])
    ]
    statements = []
    for at, (label, body) in enumerate(clauses):
        key = words.key_row()
        tests = holds(body, key, words)
        for earlier in clauses[:at] if head.has_class else ():
            taken = "\n  AND ".join(holds(earlier.body, key, words)) or "1 = 1"
            tests.append(f"CASE WHEN {taken} THEN 1 ELSE 0 END = 0")
        text = ", ".join(map(str, body)) or "all other keys"
        statements.append(comment(f"Clause {at + 1}, {label}: {text}") + select_keys(key, tests))
    return statements


def _as_edited(language: Language, rules: Rules) -> Language:
    """What the file defines in its own way rests on Prolog, unless it is a threshold."""
    bias = language.bias
    written = clauses_of(bias.derivations, bias.schema) if bias.schema else []
    original = read_rules("\n".join(written), "<definitions>").clauses
    thresholds, ruled = [], []
    for predicate, own in rules.clauses.items():
        if len(own) == 1 and (threshold := as_threshold(own[0])):
            thresholds.append(str(threshold))
        elif [rule[:2] for rule in own] != [rule[:2] for rule in original.get(predicate, [])]:
            ruled.append(predicate)
    bias = replace(
        bias,
        definitions=(*filter(lambda text: _is_kept(text, ruled), bias.definitions), *thresholds),
        derivations=tuple(one for one in bias.derivations if one.predicate not in ruled),
        derived=(*bias.derived, *map(str, ruled)),
    )
    return replace(language, bias=bias, distinct=False)  # the clauses have their inequalities


def _is_kept(definition: str, ruled: list[Predicate]) -> bool:
    return read_definition(definition)[0].predicate not in ruled


def _read(rule: Rule, head: Head, schema: Schema) -> _Clause:
    args, goals = arguments(rule.head), [goal for goal in members(rule.body) if goal != "true"]
    (key,) = (args[at] for at in head.mode.positions(Role.INPUT, Role.OUTPUT))
    label: Term = next((args[at] for at in head.mode.positions(Role.CONSTANT)), POS)
    match goals:
        case [*goals, Compound("=", (name, str(value)))] if name == label:
            label = value
    if goals[-1:] == [atom("!")]:
        goals.pop()
    if not (isinstance(key, Variable) and isinstance(label, str)):
        raise MrdmError(f"{rule.place}: for SQL, a clause has a variable as its key, and one class")
    return _Clause(label, list(_literals(_without_date_tests(goals, key, schema), key, rule)))


def _without_date_tests(goals: list[Term], key: Variable, schema: Schema) -> list[Term]:
    """Those that `learn` writes for `--as-of`. In SQL every dated row gets its own."""
    names = {name for goal in goals for name in variables(goal)}
    for table, row in product(filter(schema.is_dated, schema.tables), sorted(names)):
        tests = members(parse_term(known_goal(schema, table, row, key.name), "<definitions>"))
        for at in reversed(range(len(goals))):
            if goals[at : at + len(tests)] == tests:
                goals = goals[:at] + goals[at + len(tests) :]
    return goals


def _literals(goals: list[Term], key: Variable, rule: Rule) -> Iterator[Literal]:
    numbers, spare = {key: 0}, count(1)

    def argument(term: Term) -> Argument:
        if not isinstance(term, Variable):
            return str(term)
        if term not in numbers and term.name != "_":
            numbers[term] = next(spare)
        return None if term.name == "_" else numbers[term]

    for goal in goals:
        args = arguments(goal)
        if not (
            isinstance(goal, Compound) and all(isinstance(one, str | Variable) for one in args)
        ):
            name = goal if isinstance(goal, str) else goal.name
            raise MrdmError(f"{rule.place}: cannot write {name} as SQL: it is of Prolog")
        yield Literal(goal.name, tuple(map(argument, args)))
