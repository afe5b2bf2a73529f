"""Mode declarations, which say what literals exist."""

from enum import Enum
from typing import NamedTuple

from mrdm.logic.literals import Predicate


class Role(Enum):
    INPUT = "+"
    OUTPUT = "-"
    CONSTANT = "#"
    IGNORED = "_"
    FIXED = ""


class Slot(NamedTuple):
    """One argument of a mode. `name` is its type, the constant if FIXED, and empty if IGNORED."""

    role: Role
    name: str = ""

    @property
    def is_variable(self) -> bool:
        return self.role in (Role.INPUT, Role.OUTPUT)

    def __str__(self) -> str:
        return f"{self.role.value}{self.name}"


class Mode(NamedTuple):
    name: str
    slots: tuple[Slot, ...]

    @property
    def predicate(self) -> Predicate:
        return Predicate(self.name, len(self.slots))

    def positions(self, *roles: Role) -> list[int]:
        return [position for position, slot in enumerate(self.slots) if slot.role in roles]

    def __str__(self) -> str:
        return f"{self.name}({','.join(map(str, self.slots))})"
