"""The names of tables and columns: as predicates, and as users type them."""

import re
import unicodedata
from collections.abc import Collection

from mrdm.errors import MrdmError

_MOST_LISTED = 30
_WORD_START = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")


def snake_case(name: str) -> str:
    """
    >>> print(snake_case("SupportRepId"), snake_case("Unit price (€)"), snake_case("%"))
    support_rep_id unit_price %
    """
    spaced = _WORD_START.sub(" ", unicodedata.normalize("NFC", name)).lower()
    kept = (char if unicodedata.category(char)[0] in "LNM" else " " for char in spaced)
    return "_".join("".join(kept).split()) or name


def folded(name: str) -> str:
    return snake_case(name).replace("_", "")


def lookup(name: str, names: Collection[str]) -> str | None:
    """`name` itself, or else the one name that differs from it only in case and spacing."""
    if name in names:
        return name
    alike = [other for other in names if folded(other) == folded(name)]
    return alike[0] if len(alike) == 1 else None


def find(name: str, names: Collection[str], missing: str) -> str:
    found = lookup(name, names)
    if found is None:
        listed = ", ".join(list(names)[:_MOST_LISTED]) + ", ..." * (len(names) > _MOST_LISTED)
        raise MrdmError(f"{missing} {name}; there are {listed}")
    return found
