"""Run a theory on some keys, as any rule is run.

The theory's own predicate is renamed, since the data may state it, as the classes. A copy with one
more argument, the number of the clause, tells which clause fired.
"""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from mrdm.grounding.definitions import Definitions
from mrdm.grounding.keys import key_of
from mrdm.grounding.thresholds import read_definition
from mrdm.logic.constants import atom, to_python
from mrdm.logic.language import Bias
from mrdm.logic.literals import Predicate, variable_name
from mrdm.logic.modes import Mode, Role, Slot
from mrdm.logic.program import Program, Rules
from mrdm.logic.relations import Table
from mrdm.logic.rules import Rule
from mrdm.logic.terms import Compound, Term, Variable, arguments, predicate_of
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
    own, entry = _with_entry(theory, head)
    rules = replace(
        program.rules,
        clauses=program.rules.clauses | own.clauses,
        dynamic=program.rules.dynamic | own.dynamic,
        tabled=program.rules.tabled | own.tabled,
    )
    bias = replace(
        bias,
        definitions=tuple(
            text
            for text in bias.definitions
            if read_definition(text)[0].predicate not in theory.clauses
        ),
        derivations=tuple(one for one in bias.derivations if one.predicate not in theory.clauses),
    )
    engine = Definitions(replace(program, rules=rules), bias, seconds, in_prolog=True).engine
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


def _with_entry(theory: Rules, head: Head) -> tuple[Rules, str]:
    """The entry takes a key, and gives the class and the clause of its first answer."""
    old = head.mode.predicate
    names = (f"{to_python(old.name)} {end}" for end in ("itself", "of the theory", "of a key"))
    itself, numbered, entry = map(atom, names)

    def renamed(term: Term) -> Term:
        if isinstance(term, str | Variable):
            return term
        name = itself if predicate_of(term) == old else term.name
        return term._replace(name=name, args=tuple(map(renamed, term.args)))

    def moved(predicate: Predicate) -> Predicate:
        return predicate._replace(name=itself) if predicate == old else predicate

    clauses = {
        moved(predicate): [
            rule._replace(head=renamed(rule.head), body=renamed(rule.body)) for rule in own
        ]
        for predicate, own in theory.clauses.items()
    }
    clauses[Predicate(numbered, old.arity + 1)] = [
        rule._replace(head=Compound(numbered, (*arguments(rule.head), str(number))))
        for number, rule in enumerate(clauses[moved(old)], 1)
    ]
    keys = [Variable(variable_name(at)) for at in range(len(key_of(head.mode).slots))]
    label, number = Variable("Class"), Variable("Number")
    terms: dict[object, Term] = {**dict(enumerate(keys)), -1: label, None: Variable("_")}
    args = [arg if isinstance(arg, str) else terms[arg] for arg in head.literal(-1).args]
    clauses[Predicate(entry, len(keys) + 2)] = [
        Rule(
            Compound(entry, (*keys, label if head.has_class else POS, number)),
            Compound("once", (Compound(numbered, (*args, number)),)),
            theory.clauses[old][0].place,
        )
    ]
    tabled = {moved(predicate): modes for predicate, modes in theory.tabled.items()}
    return Rules(clauses, set(map(moved, theory.dynamic)), tabled=tabled), entry
