"""Tasks of BoostSRL and srlearn: a background with modes, and files of facts and examples."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from mrdm.errors import MrdmError
from mrdm.logic.constants import to_python
from mrdm.logic.literals import Predicate
from mrdm.logic.modes import Role, Slot
from mrdm.logic.program import UNKNOWN_TYPE, Program
from mrdm.logic.relations import Table
from mrdm.logic.terms import arguments, predicate_of, spell
from mrdm.readers.defaults import add_examples, mode, offer_language
from mrdm.readers.ilp.boostsrl.dialect import Dialect, Tables
from mrdm.syntax.parser import parse_fact

_REGRESSION = Predicate("regressionexample", 2)


def read(files: Sequence[Path], program: Program) -> None:
    options, dialect = program.options, Dialect(program)
    pos = options.pos or [path for path in files if path.stem.lower().endswith("pos")]
    neg = options.neg or [path for path in files if path.stem.lower().endswith("neg")]
    background = [path for path in files if not path.stem.lower().endswith(("pos", "neg"))]
    for predicate, table in dialect.read(background).items():
        program.facts.add_table(predicate.name, table)
    positives, negatives = dialect.read(pos), dialect.read(neg)
    dialect.finish()
    if options.key:
        program.options = replace(options, key=options.key.lower())
    is_regression = _REGRESSION in positives
    if is_regression:
        positives = _regression_keys(positives[_REGRESSION], program)
    target = _target([*{**positives, **negatives}], dialect, program)
    if target is None:
        return

    head = mode(target.name, *[f"+{UNKNOWN_TYPE}"] * target.arity)
    head = next((one for one in dialect.modes if one.predicate == target), head)
    is_classed = not negatives and len(head.positions(Role.CONSTANT)) == 1 < target.arity
    slots = [
        slot if is_classed and slot.role is Role.CONSTANT else Slot(Role.INPUT, slot.name)
        for slot in head.slots
    ]
    modes = [one for one in dialect.modes if one.predicate != target]
    offer_language(program, head._replace(slots=tuple(slots)), modes)
    none = np.empty((0, target.arity), np.int32)
    if is_regression:
        program.key.examples.append(positives[target])
        program.key.class_source = Predicate(target.name, target.arity + 1)
        if options.class_column:
            program.options = replace(program.options, class_column=options.class_column.lower())
    elif positives or negatives:
        add_examples(program, target.name, positives.get(target, none), negatives.get(target, none))


def _target(exemplified: list[Predicate], dialect: Dialect, program: Program) -> Predicate | None:
    head = program.key.head
    name = program.options.key or (str(to_python(head.name)) if head else None)
    known = exemplified or [one.predicate for one in dialect.modes if name]
    chosen = list(dict.fromkeys(one for one in known if name in (None, one.name, str(one))))
    if len(chosen) != 1 and exemplified:
        raise MrdmError(f"the examples are of {', '.join(map(str, known))}; give one as --key")
    if not chosen:
        program.declared.modes = program.declared.modes or dict.fromkeys(dialect.modes)
    return chosen[0] if chosen else None


def _regression_keys(rows: Table, program: Program) -> Tables:
    """`regressionExample(price(h1), 33.2)` is the key `price(h1)` with the class 33.2."""
    facts = program.facts
    atoms = list(map(parse_fact, facts.spell(rows[:, 0])))
    target, *others = dict.fromkeys(map(predicate_of, atoms))
    if others or target is None or not target.arity:
        raise MrdmError("each regressionExample must have the same predicate, as in price(h1)")
    keys = facts.number(spell(arg) for one in atoms for arg in arguments(one))
    classed = np.column_stack([keys.reshape(-1, target.arity), rows[:, 1]])
    facts.add_table(target.name, classed)
    program.log.note(f"The numbers of the examples are the class, {target.name}/{target.arity + 1}")
    return {target: classed}
