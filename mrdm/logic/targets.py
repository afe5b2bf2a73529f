"""A target as users name it, and as findings describe it."""

from collections.abc import Sequence
from typing import NamedTuple

from mrdm.errors import MrdmError
from mrdm.logic.constants import atom

type Classes = str | int | float | Sequence[str | int | float]
DIRECTIONS = ("high", "low")
_MOST_NAMED = 12


class Aim(NamedTuple):
    """The target's `classes` or, for numbers, its `direction`; and its mean over all keys."""

    classes: tuple[str, ...]
    direction: str | None
    mean: float

    def __str__(self) -> str:
        return f"{self.direction} values" if self.direction else " or ".join(self.classes)


def find_classes(asked: Classes, names: Sequence[str]) -> tuple[str, ...]:
    """Some but not all of `names`. Quotes may be left out, and commas part several classes."""

    def find(text: str) -> str | None:
        return next((one for one in (text, atom(text), f'"{text}"') if one in names), None)

    if isinstance(asked, str):
        parts = [asked] if find(asked) else [part.strip() for part in asked.split(",")]
    else:
        parts = list(map(str, asked)) if isinstance(asked, Sequence) else [str(asked)]
    for part in parts or [""]:
        if not find(part):
            listed = ", ".join(names[:_MOST_NAMED]) + " and more" * (len(names) > _MOST_NAMED)
            raise MrdmError(f"there is no class {atom(part)}; the classes are {listed or 'none'}")
    chosen = {find(part) for part in parts}
    if len(chosen) == len(names):
        raise MrdmError("the target has every class, so no query can tell keys apart")
    return tuple(name for name in names if name in chosen)
