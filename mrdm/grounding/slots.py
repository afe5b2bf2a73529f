"""The columns of a table, as a mode sees them."""

from mrdm.logic.facts import Facts
from mrdm.logic.literals import Predicate
from mrdm.logic.modes import Mode, Role, Slot
from mrdm.logic.relations import Table

VARIABLE = (Role.INPUT, Role.OUTPUT)


def open_mode(predicate: Predicate) -> Mode:
    return Mode(predicate.name, (Slot(Role.OUTPUT),) * predicate.arity)


def matching(mode: Mode, table: Table, facts: Facts) -> Table:
    """The rows that have the mode's fixed constants."""
    for position in mode.positions(Role.FIXED):
        table = table[table[:, position] == facts.number([mode.slots[position].name])]
    return table
