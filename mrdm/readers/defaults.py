"""The key and the modes that a format brings. Those of the user's own files go first."""

from collections.abc import Iterable

import numpy as np

from mrdm.errors import Place
from mrdm.logic.literals import Predicate
from mrdm.logic.modes import Mode, Role, Slot
from mrdm.logic.program import Program
from mrdm.logic.relations import Table
from mrdm.readers.datalog import DatalogReader
from mrdm.readers.ilp.examples import NEG, POS, Examples

CLASS = Predicate("class", 2)


def mode(name: str, *slots: str) -> Mode:
    """
    >>> print(mode("item", "+basket", "#item"))
    item(+basket,#item)
    """
    return Mode(name, tuple(Slot(Role(slot[0]), slot[1:]) for slot in slots))


def offer_language(program: Program, head: Mode, modes: Iterable[Mode]) -> bool:
    """Return whether `head` is what is counted. If so, `modes` stand unless some are declared."""
    key = program.key
    if key.head is None and program.options.key in (None, head.name, str(head.predicate)):
        key.set_head(head)
    if key.head is None or key.head.predicate != head.predicate:
        return False
    if not program.declared.modes:
        program.declared.modes.update(dict.fromkeys(modes))
    return True


def add_examples(program: Program, name: str, positives: Table, negatives: Table) -> None:
    """Make these tuples of the key's predicate the keys, with the classes `pos` and `neg`."""
    examples = Examples(DatalogReader(program))
    place = program.key.place or Place(str(next(iter(program.log.files.values()), "<text>")), 1)
    for label, table in (POS, positives), (NEG, negatives):
        examples.add_table(Predicate(name, table.shape[1]), table, label, place)
    examples.make_keys()


def offer_classes(program: Program, keys: Table, classes: Table) -> None:
    """Add `class/2`, which gives the keys their classes unless the user names others."""
    program.facts.add_table(CLASS.name, np.column_stack([keys, classes]))
    if not program.key.examples and program.options.class_column in (None, CLASS.name):
        program.key.class_source = CLASS
        program.key.sources = program.key.sources or [CLASS]
