"""Types for the arguments of declared modes that have none."""

from collections.abc import Iterator, Mapping, Set

import numpy as np

from mrdm.engine.builtins import MEASURING
from mrdm.grounding.definitions import Definitions
from mrdm.grounding.inference.sharing import share_types
from mrdm.grounding.inference.survey import Column, Position
from mrdm.logic.modes import Mode
from mrdm.logic.program import MODEL_TYPE, UNKNOWN_TYPE
from mrdm.logic.relations import Table
from mrdm.logic.rules import Rule
from mrdm.logic.sheets import Cells
from mrdm.logic.terms import Compound, Term, Variable, arguments, predicate_of, variables


def fill_types(definitions: Definitions, head: Mode, key_rows: Table) -> None:
    """Arguments have one type if they share a constant, or a variable in a rule.

    One that neither settles, such as that of a comparison, takes the types that can reach it.
    `key_rows` has a column for each argument of the head.
    """
    program = definitions.program
    modes = [head, *program.declared.modes]
    defined = {
        *program.facts.predicates,
        *program.rules.clauses,
        *(mode.predicate for mode in modes),
    }
    tables = {predicate: program.facts.table(predicate) for predicate in defined}
    for mode in program.declared.modes:
        if not definitions.can_list(mode.predicate):  # a base case says little of what it takes
            tables[mode.predicate] = tables[mode.predicate][:0]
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
    ids = {one for one, name in known.items() if name == MODEL_TYPE}
    while tied := {one for tie in ties if ids & {*tie} for one in tie} - ids:
        ids |= tied
    columns |= {one: columns[one][:0] for one in ids}  # model 1 is not the number 1 in a model
    types = share_types(columns, known, program.facts, share=0, ties=ties)

    filled = {types[one] for one, cells in columns.items() if len(cells)} | {*known.values()}
    open_types = {types[one] for one, slot in slots if slot.is_variable} - filled
    computed = {types.get(one) for rule in rules for one in _computed(rule, definitions)}
    computed |= {types.get(one) for one, _ in slots if definitions.is_arithmetic(one.predicate)}
    reaching = {types[one] for one, slot in slots if slot.is_variable} - open_types - {MODEL_TYPE}
    numeric = reaching & _numeric(types, columns, definitions)
    # A rule may turn a value of any type that reaches it into one of another. Those that were only
    # inferred become one, while declared ones stay apart, and each gets a mode of its own.
    ruled = {types.get(one) for one, _ in slots if one.predicate in program.rules.clauses}
    joined = (
        reaching if (open_types & ruled) - computed else numeric if open_types & computed else ()
    )
    inferred = sorted({*joined} - {*known.values()})
    merged = dict.fromkeys(inferred, min(inferred, default=""))
    # Where no mode states a number, those that rules give and take have a type of their own.
    made = [] if numeric else sorted(one for one in open_types if one in computed)
    numbers = dict.fromkeys(made, min(made, default=""))

    def typed(mode: Mode) -> list[Mode]:
        names = [
            types[Position(mode.predicate, at)] if slot.name == UNKNOWN_TYPE else slot.name
            for at, slot in enumerate(mode.slots)
        ]
        own = open_types & {*names} if definitions.is_computed(mode.predicate) else set()
        targets = () if not own else numeric if own <= computed else reaching
        choices = sorted({merged.get(one, one) for one in targets})
        opened = [dict.fromkeys(open_types, one) for one in choices] or [{}]
        renamings = [merged | one | numbers for one in opened]
        return [
            Mode(
                mode.name,
                tuple(
                    slot._replace(name=new.get(name, name)) if slot.name == UNKNOWN_TYPE else slot
                    for slot, name in zip(mode.slots, names, strict=True)
                ),
            )
            for new in renamings
        ]

    declared = program.declared
    program.key.head = typed(head)[0]
    declared.modes = {one: place for mode, place in declared.modes.items() for one in typed(mode)}
    declared.cut_points = {
        one: points for mode, points in declared.cut_points.items() for one in typed(mode)
    }


def _numeric(
    types: Mapping[Position, str], columns: Mapping[Position, Cells], definitions: Definitions
) -> Set[str]:
    facts = definitions.program.facts
    numbers = {types[one] for one, cells in columns.items() if len(Column(cells, facts).numbers)}
    return numbers | {*types.values()} - {types[one] for one in columns if len(columns[one])}


def _computed(rule: Rule, definitions: Definitions) -> Iterator[Position]:
    """The arguments of the head that its arithmetic uses, or that are counts or totals."""
    names, waiting = set[str](), [rule.body]
    while waiting:
        called = predicate_of(goal := waiting.pop())
        if called and definitions.is_arithmetic(called):
            names.update(variables(goal))
        elif _gives_number(goal) and called not in definitions.known:
            names.update(variables(arguments(goal)[-1]))
        waiting += arguments(goal)
    head = predicate_of(rule.head)
    for at, arg in enumerate(arguments(rule.head)):
        if head and isinstance(arg, Variable) and arg.name in names:
            yield Position(head, at)


def _gives_number(goal: Term) -> bool:
    match goal:
        case Compound("aggregate_all" | "aggregate", (template, *_)):
            return predicate_of(template) in (("count", 0), ("sum", 1), ("max", 1), ("min", 1))
    return predicate_of(goal) in MEASURING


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
