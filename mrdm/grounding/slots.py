"""The columns of a table, as a mode sees them."""

from collections import defaultdict
from collections.abc import Mapping

import numpy as np

from mrdm.logic.facts import Facts
from mrdm.logic.literals import Predicate
from mrdm.logic.modes import Mode, Role, Slot
from mrdm.logic.relations import Table


def open_mode(predicate: Predicate) -> Mode:
    return Mode(predicate.name, (Slot(Role.OUTPUT),) * predicate.arity)


def matching(mode: Mode, table: Table, facts: Facts) -> Table:
    """The rows that have the mode's fixed constants."""
    for position in mode.positions(Role.FIXED):
        table = table[table[:, position] == facts.number([mode.slots[position].name])]
    return table


def matching_all(tables: Mapping[Mode, Table], facts: Facts) -> dict[Mode, Table]:
    """As `matching`. A table that many modes pick from is sorted once, and not read for each."""
    sharing: dict[tuple[int, int], list[Mode]] = defaultdict(list)
    for mode, table in tables.items():
        for position in mode.positions(Role.FIXED)[:1]:
            sharing[id(table), position].append(mode)
    found = dict(tables)
    for (_, position), modes in sharing.items():
        table = tables[modes[0]]
        table = table[np.argsort(table[:, position], kind="stable")]
        wanted = facts.number(mode.slots[position].name for mode in modes)
        starts, ends = (table[:, position].searchsorted(wanted + step) for step in (0, 1))
        for mode, start, end in zip(modes, starts, ends, strict=True):
            found[mode] = matching(mode, table[start:end], facts)
    return found
