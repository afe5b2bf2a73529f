"""`--as-of` for a theory, which may be any Prolog: each dated fact tests the key that is running.

    card_account(c,7).      becomes      'card_account in time'(c,7,2).

    card_account(A,B) :- 'card_account in time'(A,B,Time), 'the key sees'(Time,_).

Times count the keys' dates from 0.
"""

from dataclasses import replace

import numpy as np

from mrdm.engine.builtins import ENTER_KEY, KEY_SEES
from mrdm.errors import Place
from mrdm.grounding.derived.joins import Joins
from mrdm.logic.constants import atom, to_python
from mrdm.logic.literals import Predicate, variable_name
from mrdm.logic.program import Program
from mrdm.logic.relations import Table
from mrdm.logic.rules import Rule
from mrdm.logic.terms import AND, Compound, Term, Variable, arguments, chain

_PLACE = Place("<--as-of>", 1)
_TIMES = atom("the time of the key")


def as_of_each_key(program: Program, entry: Predicate, keys: Table, joins: Joins) -> Program:
    """A call of `entry`, whose first argument is one of `keys`, sees only that key's rows."""
    schema, key = joins.schema, joins.schema.key or ""
    dates, own = np.unique(np.fmax(joins.dates_of(key, keys[:, 0]), -np.inf), return_inverse=True)
    times = program.facts.number(map(str, range(len(dates) + 1)))  # the last one never comes
    timed, clauses = {}, dict(program.rules.clauses)
    for predicate, (table, title, link) in schema.origins().items():
        ends = enumerate([table, link.target] if link else [table])
        dated = {at: end for at, end in ends if schema.is_dated(end)}
        if not dated or not len(rows := program.facts.table(predicate)):
            continue
        starts = [dates.searchsorted(joins.dates_of(end, rows[:, at])) for at, end in dated.items()]
        if table == key and title in schema.other_dates():
            starts[0][:] = len(dates)
        name = atom(f"{to_python(predicate.name)} in time")
        timed[predicate] = name, np.column_stack([rows, *times[starts]])
        rule = _guarded(predicate, name, {at: end == key for at, end in dated.items()})
        clauses[predicate] = [rule, *clauses.get(predicate, [])]
    facts = program.facts.without(timed)
    for name, rows in [*timed.values(), (_TIMES, np.column_stack([keys[:, 0], times[own]]))]:
        facts.add_table(name, rows)
    (rule,) = clauses[entry]
    args = arguments(rule.head)[0], Variable("Time")
    body = chain(AND, [Compound(_TIMES, args), Compound(ENTER_KEY.name, args), rule.body])
    clauses[entry] = [rule._replace(body=body)]
    return replace(program, facts=facts, rules=replace(program.rules, clauses=clauses))


def _guarded(predicate: Predicate, source: str, may_be_key: dict[int, bool]) -> Rule:
    """`may_be_key` has each argument that is a dated row."""
    args = [Variable(variable_name(at)) for at in range(predicate.arity)]
    times = {at: Variable(f"Time{at}") for at in may_be_key}
    goals: list[Term] = [Compound(source, (*args, *times.values()))]
    for at, time in times.items():
        goals.append(Compound(KEY_SEES.name, (time, args[at] if may_be_key[at] else Variable("_"))))
    return Rule(Compound(predicate.name, (*args,)), chain(AND, goals), _PLACE)
