"""The keys and their classes."""

from collections.abc import Set
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mrdm.errors import MrdmError, SourceError
from mrdm.grounding.definitions import Definitions
from mrdm.grounding.slots import matching, open_mode
from mrdm.logic.facts import first_rows, unique_rows
from mrdm.logic.literals import Literal, Predicate
from mrdm.logic.modes import CLASS_SLOT, VARIABLE, Mode, Role
from mrdm.logic.relations import Table


class Keys(NamedTuple):
    table: Table
    classes: tuple[str, ...]
    key_classes: NDArray[np.int32]


def key_of(head: Mode) -> Mode:
    """The head without its class and its other columns that are not counted."""
    return Mode(head.name, tuple(slot for slot in head.slots if slot.is_variable))


def gives_class_away(
    mode: Mode, definitions: Definitions, others: Set[Predicate] = frozenset()
) -> bool:
    """Whether the mode uses what `--class` names, or one of `others` that holds the class too.

    The key's predicate may be a body literal, but not with the column of the class.
    """
    head, source = definitions.program.key.head, definitions.program.key.class_source
    if {source, *others} & {mode.predicate, *definitions.needs(mode.predicate)}:
        return True
    columns = head.positions(Role.CONSTANT) if head and mode.predicate == head.predicate else []
    return any(mode.slots[at].role is not Role.IGNORED for at in columns)


def find_keys(key: Mode, definitions: Definitions) -> Keys:
    facts, arity = definitions.program.facts, len(key.slots)
    sources = [table for table in _sources(key, definitions) if len(table)]
    widths = {table.shape[1] for table in sources}
    if widths - {arity, arity + 1}:
        raise MrdmError(
            f"each key must have the arguments of {key}, and at most a class after them"
        )
    if len(widths) > 1:
        raise MrdmError("some keys have a class and some have none")
    rows = unique_rows(np.concatenate(sources)) if sources else np.empty((0, arity), np.int32)
    if rows.shape[1] == arity:
        return Keys(rows, (), np.zeros(len(rows), np.int32))

    firsts = first_rows(rows[:, :arity])
    if len(firsts) < len(rows):
        repeated = np.delete(rows, firsts, axis=0)[0, :arity]
        both = facts.spell(rows[(rows[:, :arity] == repeated).all(axis=1), arity])
        name = Literal(key.name, tuple(facts.spell(repeated)))
        raise MrdmError(f"{name} has two classes, {both[0]} and {both[1]}; a key may have just one")
    numbers, key_classes = np.unique(rows[:, arity], return_inverse=True)
    names = facts.spell(numbers)
    ranks = np.argsort(np.argsort(names)).astype(np.int32)
    return Keys(np.ascontiguousarray(rows[:, :arity]), tuple(sorted(names)), ranks[key_classes])


def _sources(key: Mode, definitions: Definitions) -> list[Table]:
    program = definitions.program
    if program.key.examples or program.key.sources:
        return [
            *program.key.examples,
            *(definitions.tuples(open_mode(one)) for one in program.key.sources),
        ]
    head = _head(key, definitions)
    table = matching(head, definitions.tuples(head), program.facts)
    if not len(table) and head.predicate not in program.rules.dynamic:
        message = f"there are no keys: {definitions.explain_empty(head.predicate)}"
        raise SourceError(message, program.key.place) if program.key.place else MrdmError(message)
    return [table[:, head.positions(*VARIABLE) + head.positions(Role.CONSTANT)]]


def _head(key: Mode, definitions: Definitions) -> Mode:
    """Under another site's language, the data need not declare its key."""
    head = definitions.program.key.head
    if head is not None and key_of(head).predicate == key.predicate:
        return head
    classed = Mode(key.name, (*key.slots, CLASS_SLOT))
    known = definitions.known
    return classed if key.predicate not in known and classed.predicate in known else key
