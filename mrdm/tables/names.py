"""The names of tables and columns: as predicates, as users type them, and what they suggest."""

import re
import unicodedata
from collections.abc import Collection
from functools import lru_cache

from mrdm.errors import MrdmError

_MOST_LISTED = 30
_WORD_START = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
_ID = re.compile(r"(.*_)?(id|key|code|no|nr|number|[^_]{3,}((?<![aeiou])id|key))|id_.*")
# These only end as `userid`, `custkey` and `room_number` do.
_NO_ID = re.compile(
    r"(.*_)?((hybr|lip|cov|hum|rap|sol|val|inval|pyram|morb)id|(tur|mon|don|hoc|whis)key)"
    r"|(total|max|min|avg|average|mean)_number"
)
_DECORATION = re.compile("^(tbl|dim|fact|fct|stg)_|_(tbl|table|dim|data|dataset)$")
_CODE = re.compile(r".*(type|kind|code|zip|phone)")
_STEP = re.compile(
    r"(.*_)?(second|minute|hour|day|week|month|quarter|year|time|period|step|epoch|age|rank"
    r"|level|grade|size|dose)s?(_.*)?"
)
_COUNTER = re.compile(r"(row|rec|record|line|s|sr|sl|serial|seq)(id|no|nr|num|number|names)?|idx")
_VERSION = re.compile(r"(.*_)?(id|key|code|ver|version|release|icd\d*)")


@lru_cache(1 << 14)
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


def respelt(names: Collection[str], known: Collection[str]) -> dict[str, str]:
    """Each name as it is spelt among the known ones, or else as it is."""
    found = {name: name for name in names}
    for other in known:
        if (name := lookup(other, names)) and name not in known:
            found[name] = other
    return found


def find(name: str, names: Collection[str], missing: str) -> str:
    found = lookup(name, names)
    if found is None:
        listed = ", ".join(list(names)[:_MOST_LISTED]) + ", ..." * (len(names) > _MOST_LISTED)
        raise MrdmError(f"{missing} {name}; there are {listed}")
    return found


@lru_cache(1 << 10)
def stems(table: str) -> tuple[str, ...]:
    """The table's name, also without a word such as `tbl`, and what it may be the plural of."""
    name = folded(_DECORATION.sub("", snake_case(table)))
    singulars = re.sub("ies$", "y", name), name.removesuffix("s"), name.removesuffix("es")
    found = [folded(table), name, *singulars, name.replace("people", "person")]
    return tuple(dict.fromkeys(filter(None, found)))


def is_id_name(title: str) -> bool:
    name = snake_case(title)
    return bool(_ID.fullmatch(name) and not _NO_ID.fullmatch(name))


def is_own_id_name(title: str, table: str) -> bool:
    """`id`, or `loan_id` in the table of loans."""
    name = folded(title)
    return name == "id" or any(name in (f"{stem}id", f"id{stem}") for stem in stems(table))


def is_code_name(title: str) -> bool:
    """Whether whole numbers under this name are labels, which have no order."""
    return is_id_name(title) or _CODE.fullmatch(snake_case(title)) is not None


def is_step_name(title: str) -> bool:
    """Whether 1, 2, 3 under this name are amounts, even with one row for each."""
    return _STEP.fullmatch(snake_case(title)) is not None


def is_counter_name(title: str) -> bool:
    """Whether 1, 2, 3 under this name only number the rows, in each table anew."""
    return _COUNTER.fullmatch(folded(title)) is not None


def is_date_name(title: str) -> bool:
    return not {"date", "datum", "dob", "birthdate"}.isdisjoint(snake_case(title).split("_"))


def is_version_name(title: str) -> bool:
    """Whether 3.10 under this name is other than 3.1."""
    return _VERSION.fullmatch(snake_case(title)) is not None
