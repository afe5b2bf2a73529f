"""Types for the arguments of declared modes that have none."""

from collections.abc import Iterator

import numpy as np

from mrdm.grounding.inference.sharing import share_types
from mrdm.grounding.inference.survey import Position
from mrdm.logic.modes import Mode
from mrdm.logic.program import UNKNOWN_TYPE, Program
from mrdm.logic.relations import Table
from mrdm.logic.rules import Rule
from mrdm.logic.terms import Term, Variable, arguments, predicate_of


def fill_types(program: Program, head: Mode, key_rows: Table) -> None:
    """Arguments have one type if they share a constant, or a variable in a rule.

    `key_rows` has a column for each argument of the head.
    """
    modes = [head, *program.declared.modes]
    defined = {
        *program.facts.predicates,
        *program.rules.clauses,
        *(mode.predicate for mode in modes),
    }
    tables = {predicate: program.facts.table(predicate) for predicate in defined}
    tables[head.predicate] = np.concatenate([tables[head.predicate], key_rows])
    rules = [rule for own in program.rules.clauses.values() for rule in own]
    ties = [tie for rule in rules for tie in _ties(rule) if {one[0] for one in tie} <= defined]
    slots = [
        (Position(mode.predicate, at), slot) for mode in modes for at, slot in enumerate(mode.slots)
    ]
    used = [one for one, slot in slots if slot.is_variable or slot.name == UNKNOWN_TYPE]
    used += (one for tie in ties for one in tie)
    known = {
        one: slot.name for one, slot in slots if slot.is_variable and slot.name != UNKNOWN_TYPE
    }
    columns = {one: np.unique(tables[one.predicate][:, one.at]) for one in dict.fromkeys(used)}
    types = share_types(columns, known, program.facts, share=0, ties=ties)

    def typed(mode: Mode) -> Mode:
        filled = (
            slot._replace(name=types[Position(mode.predicate, at)])
            if slot.name == UNKNOWN_TYPE
            else slot
            for at, slot in enumerate(mode.slots)
        )
        return Mode(mode.name, tuple(filled))

    program.key.head = typed(head)
    program.declared.modes = {typed(mode): place for mode, place in program.declared.modes.items()}
    program.declared.cut_points = {
        typed(mode): points for mode, points in program.declared.cut_points.items()
    }


def has_unknown_types(*modes: Mode) -> bool:
    return any(slot.name == UNKNOWN_TYPE for mode in modes for slot in mode.slots)


def _ties(rule: Rule) -> Iterator[tuple[Position, Position]]:
    seen: dict[str, list[Position]] = {}
    for name, position in (*_occurrences(rule.head), *_occurrences(rule.body)):
        yield from ((earlier, position) for earlier in seen.setdefault(name, []))
        seen[name].append(position)


def _occurrences(term: Term) -> Iterator[tuple[str, Position]]:
    predicate = predicate_of(term)
    for at, arg in enumerate(arguments(term)):
        if not isinstance(arg, Variable):
            yield from _occurrences(arg)
        elif predicate and arg.name != "_":
            yield arg.name, Position(predicate, at)
