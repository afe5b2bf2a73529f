"""Literals of a query.

A name or a constant is held as its one canonical Prolog spelling (`a`, `'A b'`, `1.0`, `[a,b]`),
so constants are equal exactly when their strings are. A variable is its number in the query.
"""

from string import ascii_uppercase
from typing import NamedTuple

from mrdm.logic.constants import to_python

type Argument = int | str | None
"""A variable's number, a constant, or None for the projected column `_`."""


class Predicate(NamedTuple):
    name: str
    arity: int

    def __str__(self) -> str:
        return f"{self.name}/{self.arity}"

    def is_called(self, name: str) -> bool:
        """Whether a user may mean it by this name, with or without its quotes and its arity."""
        spellings = self.name, str(to_python(self.name))
        return any(name in (one, f"{one}/{self.arity}") for one in spellings)


class Literal(NamedTuple):
    """
    >>> print(Literal("atm", (0, 1, "c", None)))
    atm(A,B,c,_)
    """

    name: str
    args: tuple[Argument, ...]

    @property
    def predicate(self) -> Predicate:
        return Predicate(self.name, len(self.args))

    @property
    def variables(self) -> tuple[int, ...]:
        """The distinct variables, in order of appearance."""
        return tuple(dict.fromkeys(arg for arg in self.args if isinstance(arg, int)))

    def __str__(self) -> str:
        return f"{self.name}({','.join(map(_argument_text, self.args))})"


def variable_name(number: int) -> str:
    """A to Z, then A1 to Z1, and so on."""
    rounds, letter = divmod(number, len(ascii_uppercase))
    return f"{ascii_uppercase[letter]}{rounds or ''}"


def _argument_text(arg: Argument) -> str:
    if arg is None:
        return "_"
    return variable_name(arg) if isinstance(arg, int) else arg
