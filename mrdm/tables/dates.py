"""Dates and timestamps. Their constants are ISO 8601 atoms, whose order is that of time."""

import calendar
import re
from contextlib import suppress
from datetime import UTC, date, datetime, time
from functools import lru_cache

YEAR_FIRST, DAY_FIRST, MONTH_FIRST = ORDERS = ("year-first", "day-first", "month-first")

_FIELDS = {YEAR_FIRST: "%y %m %d", DAY_FIRST: "%d %m %y", MONTH_FIRST: "%m %d %y"}
_MONTHS = frozenset(month.lower() for month in (*calendar.month_abbr, *calendar.month_name))
_BEFORE_CLOCK = re.compile(r",? +(?=\d\d?:\d\d)")
_SEPARATORS = str.maketrans("/.-,", "    ")
_LONGEST = 40


def read_date(text: str, order: str) -> str | None:
    """`order` matters only where the text leaves it open. A time with a zone becomes UTC.

    >>> read_date("3/4/2024 1:30 PM", DAY_FIRST), read_date("March 4, 2024", DAY_FIRST)
    ('2024-04-03 13:30:00', '2024-03-04')
    """
    if len(text) > _LONGEST:
        return None
    try:
        moment = datetime.fromisoformat(text.replace(" UTC", "Z"))
    except ValueError:
        first, *rest = _BEFORE_CLOCK.split(text, maxsplit=1)
        day, clock = _day(first, order), _clock(rest[0]) if rest else time()
        if day is None or clock is None:
            return None
        moment = datetime.combine(day, clock)
    if moment.tzinfo:
        with suppress(OverflowError):
            moment = moment.astimezone(UTC)
        moment = moment.replace(tzinfo=None)
    return moment.isoformat(" ").removesuffix(" 00:00:00")


@lru_cache(1 << 16)
def _day(text: str, order: str) -> date | None:
    parts = text.translate(_SEPARATORS).split()
    layout = _layout(parts, text, order)
    found = layout and _parse(" ".join(parts), layout)
    return found.date() if found else None


def _layout(parts: list[str], text: str, order: str) -> str | None:
    """The one format that a day of these parts can have."""
    words = [part for part in parts if not part.isdigit()]
    if len(parts) == 1:
        return "%y%m%d" if len(text) == 6 and not words else None
    if not 2 <= len(parts) <= 3 or len(words) > 1 or (words and words[0].lower() not in _MONTHS):
        return None
    if len(parts) == 2:
        fields = "%m %y" if words == parts[:1] else "%y %m"
        if not (len(parts[1]) == 4 if words else text[4:5] == "-" and len(text) == 7):
            return None
    elif words:
        fields = _FIELDS[MONTH_FIRST if words == parts[:1] else DAY_FIRST]
    elif "." in text and len(text) < 8:  # 1.2.10 is a version
        return None
    else:
        fields = _FIELDS[order]
    if len(parts) == 3 and len(parts[0]) == 4 and parts[0].isdigit():
        fields = _FIELDS[YEAR_FIRST]
    if any(len(part) == 4 and part.isdigit() for part in parts):
        fields = fields.replace("%y", "%Y")
    return fields.replace("%m", "%b" if len(words[0]) == 3 else "%B") if words else fields


@lru_cache(1 << 17)
def _clock(text: str) -> time | None:
    with suppress(ValueError):
        return time.fromisoformat(text)
    layout = ":".join(["%H", "%M", "%S"][: text.count(":") + 1]) + ".%f" * ("." in text)
    if text[-1] in "Mm":
        layout = layout.replace("%H", "%I") + "%p"
    found = _parse(text.replace(" ", ""), layout)
    return found.time() if found else None


def _parse(text: str, layout: str) -> datetime | None:
    try:
        return datetime.strptime(text, layout)
    except ValueError:
        return None
