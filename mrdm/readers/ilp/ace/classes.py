"""The keys of the models format: each model, with the class that holds in it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mrdm.errors import Place
from mrdm.logic.literals import Predicate
from mrdm.logic.modes import Mode, Slot
from mrdm.logic.program import Program
from mrdm.logic.relations import Table
from mrdm.logic.rules import Rule
from mrdm.logic.terms import (
    AND,
    OR,
    Compound,
    Term,
    Variable,
    arguments,
    chain,
    predicate_of,
    spell,
)
from mrdm.readers.ilp.ace.goals import in_model
from mrdm.readers.ilp.ace.models import MODEL, Models, widened
from mrdm.readers.ilp.settings import did_you_mean

NO_CLASS = "none"

_KEY = "model"
_CLASSED = Predicate("'model and class'", 2)


class ClassTest(NamedTuple):
    """A model in which `goal` holds has the class `label`: a constant, or one of its variables."""

    goal: Term
    label: Term
    place: Place


def key_models(program: Program, models: Models, tests: Sequence[ClassTest], slot: Slot) -> None:
    program.key.set_head(Mode(_KEY, (slot,)))
    program.facts.add_table(_KEY, models.ids)
    for goal, _, place in tests:
        if (one := predicate_of(goal)) and one not in models.local:
            hint = did_you_mean(one.name, [other.name for other in models.local])
            program.log.warn_once(f"{place}: no model has the class {one.name}{hint}")
    tests = [test for test in tests if predicate_of(test.goal) in models.local]
    if not tests:
        return
    sources = {widened(one) for test in tests if (one := predicate_of(test.goal))}
    # With no object among its columns, a predicate gets no inferred mode, so the class cannot leak.
    program.column_types |= {one: (None,) * one.arity for one in sources}
    if not sources.isdisjoint(program.rules.clauses):
        program.rules.clauses[_CLASSED] = [_class_rule(tests)]
        program.key.sources.append(_CLASSED)
        return
    rows = np.concatenate([_stated(program, test) for test in tests])
    missing = models.ids[~np.isin(models.ids[:, 0], rows[:, 0])]
    if len(missing):
        others = f", nor do {len(missing) - 1:,} more" if len(missing) > 1 else ""
        program.log.warn_once(
            f"the model {program.facts.spell(missing[0])[0]} states no class{others}; "
            f"such models get the class {NO_CLASS}"
        )
    unclassed = np.insert(missing, 1, program.facts.number([NO_CLASS]), axis=1)
    program.key.examples += [rows, unclassed]


def _stated(program: Program, test: ClassTest) -> Table:
    facts, goal = program.facts, in_model(test.goal, MODEL)
    table = facts.table(Predicate(goal.name, len(goal.args)))
    for at, arg in enumerate(goal.args):
        if not isinstance(arg, Variable):
            table = table[table[:, at] == facts.number([spell(arg)])]
    if isinstance(test.label, Variable):
        return table[:, [0, arguments(goal).index(test.label)]]
    return np.insert(table[:, :1], 1, facts.number([spell(test.label)]), axis=1)


def _class_rule(tests: Sequence[ClassTest]) -> Rule:
    """The first test that holds gives the class."""
    label = Variable("the class")
    cases: list[Term] = [
        Compound("'->'", (in_model(test.goal, MODEL), Compound("=", (label, test.label))))
        for test in tests
    ]
    choice = chain(OR, [*cases, Compound("=", (label, NO_CLASS))])
    body = chain(AND, [Compound(_KEY, (MODEL,)), choice])
    return Rule(Compound(_CLASSED.name, (MODEL, label)), body, tests[0].place)
