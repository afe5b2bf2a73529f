"""Mode declarations, which say what literals exist."""

from collections.abc import Container
from enum import Enum
from typing import NamedTuple

from mrdm.logic.literals import Predicate


class Role(Enum):
    INPUT = "+"
    OUTPUT = "-"
    CONSTANT = "#"
    IGNORED = "_"
    FIXED = ""

    __hash__ = object.__hash__  # Enum's runs in Python, for each slot of each label


VARIABLE = Role.INPUT, Role.OUTPUT  # looking up a member of an enum is slow


class Slot(NamedTuple):
    """One argument of a mode. `name` is its type, the constant if FIXED, and empty if IGNORED."""

    role: Role
    name: str = ""

    @property
    def is_variable(self) -> bool:
        return self.role in VARIABLE

    def __str__(self) -> str:
        return f"{self.role._value_}{self.name}"


CLASS_SLOT = Slot(Role.CONSTANT, "class")
NUMBER_SLOT = Slot(Role.CONSTANT, "number")


class Mode(NamedTuple):
    name: str
    slots: tuple[Slot, ...]

    @property
    def predicate(self) -> Predicate:
        return Predicate(self.name, len(self.slots))

    def positions(self, *roles: Role) -> list[int]:
        return [position for position, slot in enumerate(self.slots) if slot.role in roles]

    @property
    def signature(self) -> tuple[str, tuple[Role, ...]]:
        """What stays the same when its types are filled in."""
        return self.name, tuple(slot.role for slot in self.slots)

    def with_inputs(self, positions: Container[int]) -> Mode:
        slots = (
            Slot(Role.INPUT, slot.name) if at in positions else slot
            for at, slot in enumerate(self.slots)
        )
        return Mode(self.name, tuple(slots))

    def __str__(self) -> str:
        return f"{self.name}({','.join(map(str, self.slots))})"
