"""Theories, as values."""

from collections.abc import Mapping
from typing import NamedTuple

from mrdm.logic.literals import Argument, Literal
from mrdm.logic.modes import Mode, Role

POS, NEG = "pos", "neg"


class Clause(NamedTuple):
    """A key for which `body` has an answer gets the class `label`, unless an earlier clause fires.

    The key's variables are 0, 1 and so on. `types` has an entry for each variable. `covered` has,
    for each class, the training keys that the body covers and that no earlier cut has taken.
    """

    label: str
    body: tuple[Literal, ...]
    types: tuple[str, ...]
    covered: Mapping[str, int]


class Head(NamedTuple):
    """What a theory defines. Its `#` argument is the class; without one, it holds for `pos`.

    `groups` has the classes of the data that each label stands for, where those are several.
    """

    mode: Mode
    groups: Mapping[str, tuple[str, ...]] = {}

    @property
    def has_class(self) -> bool:
        return bool(self.mode.positions(Role.CONSTANT))

    def literal(self, label: Argument = None) -> Literal:
        variables = iter(range(len(self.mode.slots)))
        args = (
            next(variables)
            if slot.is_variable
            else label
            if slot.role is Role.CONSTANT
            else slot.name or None
            for slot in self.mode.slots
        )
        return Literal(self.mode.name, tuple(args))

    def label_of(self, name: str) -> str:
        return next((label for label, names in self.groups.items() if name in names), name)
