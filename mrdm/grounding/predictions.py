"""Run a theory on some keys, as any rule is run.

The data's facts of the theory's own predicate are left out, since they are the classes. A copy with
one more argument, the number of the clause, tells which clause fired.
"""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from mrdm.grounding.definitions import Definitions
from mrdm.grounding.derived.joins import Joins
from mrdm.grounding.keys import key_of
from mrdm.grounding.thresholds import read_definition
from mrdm.grounding.timing import as_of_each_key
from mrdm.logic.constants import atom, to_python
from mrdm.logic.language import Bias
from mrdm.logic.literals import Predicate, variable_name
from mrdm.logic.modes import Mode, Role, Slot
from mrdm.logic.program import Program, Rules
from mrdm.logic.relations import Table
from mrdm.logic.rules import Rule
from mrdm.logic.terms import Compound, Term, Variable, arguments
from mrdm.logic.theories import NEG, POS, Head


def run_theory(
    theory: Rules, head: Head, program: Program, bias: Bias, keys: Table, seconds: float
) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """For each key, the constant of its class or else -1, and the number of its clause or else 0.

    The theory's definitions take the place of those in the data and in the `bias`.
    """
    facts, arity = program.facts, keys.shape[1]
    labels = np.full(len(keys), -1 if head.has_class else facts.number([NEG])[0], np.int32)
    numbers = np.zeros(len(keys), np.int32)
    if head.mode.predicate not in theory.clauses:
        return labels, numbers
    entry, added = _entry(theory.clauses[head.mode.predicate], head)
    rules = replace(
        program.rules,
        clauses=program.rules.clauses | theory.clauses | added,
        dynamic=program.rules.dynamic | theory.dynamic,
        tabled=program.rules.tabled | theory.tabled,
    )
    joins = Joins(program)
    program = replace(program, facts=facts.without({head.mode.predicate}), rules=rules)
    if program.sheets and joins.schema.as_of is not None:
        program = as_of_each_key(program, Predicate(entry, arity + 2), keys, joins)
    bias = replace(
        bias,
        definitions=tuple(
            text
            for text in bias.definitions
            if read_definition(text)[0].predicate not in theory.clauses
        ),
        derivations=tuple(one for one in bias.derivations if one.predicate not in theory.clauses),
    )
    engine = Definitions(program, bias, seconds, in_prolog=True).engine
    slots = (*key_of(head.mode).slots, *[Slot(Role.OUTPUT)] * 2)
    fired = engine.solve(Mode(entry, slots), range(arity), keys)
    engine.report_failures()
    _, names = np.unique(np.concatenate([keys, fired[:, :arity]]), axis=0, return_inverse=True)
    places = np.empty(len(names), np.intp)
    places[names[: len(keys)]] = np.arange(len(keys))
    places = places[names[len(keys) :]]
    labels[places] = fired[:, arity]
    constants, ranks = np.unique(fired[:, -1], return_inverse=True)
    numbers[places] = np.array(list(map(int, facts.spell(constants))), np.int32)[ranks]
    return labels, numbers


def _entry(own: list[Rule], head: Head) -> tuple[str, dict[Predicate, list[Rule]]]:
    """It takes a key, and gives the class and the clause of its first answer."""
    names = (f"{to_python(head.mode.name)} of {end}" for end in ("the theory", "a key"))
    numbered, entry = map(atom, names)
    copies = [
        rule._replace(head=Compound(numbered, (*arguments(rule.head), str(number))))
        for number, rule in enumerate(own, 1)
    ]
    keys = [Variable(variable_name(at)) for at in range(len(key_of(head.mode).slots))]
    label, number = Variable("Class"), Variable("Number")
    terms: dict[object, Term] = {**dict(enumerate(keys)), -1: label, None: Variable("_")}
    args = [arg if isinstance(arg, str) else terms[arg] for arg in head.literal(-1).args]
    first = Rule(
        Compound(entry, (*keys, label if head.has_class else POS, number)),
        Compound("once", (Compound(numbered, (*args, number)),)),
        own[0].place,
    )
    return entry, {
        Predicate(numbered, len(args) + 1): copies,
        Predicate(entry, len(keys) + 2): [first],
    }
