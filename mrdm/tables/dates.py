"""Dates and timestamps. Their constants are ISO 8601 atoms, whose order is that of time."""

import calendar
import re
from collections.abc import Collection
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta
from functools import lru_cache

from mrdm.logic.schema import FIRST_YEAR

ORDERS = ("plain", "year-first", "day-first", "month-first", "excel")
"""`plain` reads only what has one reading. `excel` reads those, and numbers of days."""
PLAIN, YEAR_FIRST, DAY_FIRST, MONTH_FIRST, EXCEL = ORDERS
SERIAL = re.compile(r"\d{5}(\.\d+)?")

_FIELDS = {YEAR_FIRST: "%y %m %d", DAY_FIRST: "%d %m %y", MONTH_FIRST: "%m %d %y"}
_MONTHS = frozenset(month.lower() for month in (*calendar.month_abbr, *calendar.month_name))
_BEFORE_CLOCK = re.compile(
    r"(?:,? +(?:at )?|(?<=\d{4}):)(?=\d\d?:\d\d)| (?=\d\d\.\d\d\.[\d.]+ [AP]M)"
)
_LATE_YEAR = re.compile(r"(.* \d\d?)( \d\d:\d\d:\d\d.*)( \d{4})")  # as C's ctime writes
_WEEKDAYS = "|".join((*calendar.day_name, *calendar.day_abbr))
_ORNAMENTS = re.compile(rf"^({_WEEKDAYS}),? |(?<=\d)(st|nd|rd|th)\b|(?<=\bSep)t\b")
_MONTH = re.compile(r"\d{4}(-\d\d|-[A-Za-z]+|年\d\d?月)|\d\d/(19|20)\d\d|(19|20)\d\d/\d\d")
_GLUED = re.compile(r"^(\d\d)([A-Za-z]{3})(\d{2,4})$")
_SEPARATORS = str.maketrans("/.-,年月日", " " * 7)
_LONGEST = 50


def read_date(text: str, order: str, years_from: int = FIRST_YEAR) -> str | None:
    """`order` matters only where the text leaves it open. A time with a zone becomes UTC.

    >>> read_date("3/4/2024 1:30 PM", DAY_FIRST), read_date("March 4, 2024", DAY_FIRST)
    ('2024-04-03 13:30:00', '2024-03-04')
    """
    if len(text) > _LONGEST:
        return None
    if order == EXCEL and SERIAL.fullmatch(text):
        text = str(datetime(1899, 12, 30) + timedelta(seconds=round(float(text) * 86400)))
    if len(text) == 6 and text.isascii() and text.isdigit():
        text = f"{_full_year(int(text[:2]), years_from)}{text[2:]}"
    text = text.replace(" UTC", "Z").replace(" GMT", "Z")
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        if late := _LATE_YEAR.fullmatch(text):
            text = late.expand(r"\1\3\2")
        first, *rest = _BEFORE_CLOCK.split(text, maxsplit=1)
        day, clock = _day(first, order, years_from), _clock(rest[0]) if rest else time()
        if day is None or clock is None:
            return None
        moment = datetime.combine(day, clock)
    if moment.tzinfo:
        with suppress(OverflowError):
            moment = moment.astimezone(UTC)
        moment = moment.replace(tzinfo=None)
    return moment.isoformat(" ").removesuffix(" 00:00:00")


def short_year(text: str, order: str) -> int | None:
    """The year of a date that has it in two digits."""
    day = read_date(text, order, 1900)
    return int(day[2:4]) if day and day != read_date(text, order, 2000) else None


def first_year(years: Collection[int]) -> int:
    """The first of the hundred years that two digits stand for. They start in the widest gap.

    >>> first_year({55, 70, 99}), first_year({98, 3, 24})
    (1927, 1969)
    """
    ordered = sorted(years)
    if all(year < 30 or year >= FIRST_YEAR % 100 for year in ordered):
        return FIRST_YEAR
    gaps = zip(ordered, [*ordered[1:], ordered[0] + 100], strict=True)
    last, following = max(gaps, key=lambda gap: (gap[1] - gap[0], -abs(gap[0] - 29)))
    return 1900 + (last + following + 1) // 2 % 100


def _full_year(year: int, years_from: int) -> int:
    return years_from + (year - years_from) % 100


@lru_cache(1 << 16)
def _day(text: str, order: str, years_from: int) -> date | None:
    if order not in _FIELDS and not text.isdigit():
        readings = {_day(text, one, years_from) for one in _FIELDS} - {None}
        return readings.pop() if len(readings) == 1 else None
    parts = _GLUED.sub(r"\1 \2 \3", _ORNAMENTS.sub("", text)).translate(_SEPARATORS).split()
    layout = _layout(parts, text, order)
    if not (layout and (found := _parse(" ".join(parts), layout))):
        return None
    year = _full_year(found.year, years_from) if "%y" in layout else found.year
    with suppress(ValueError):  # 1900 had no leap day
        return found.date().replace(year=year)
    return None


def _layout(parts: list[str], text: str, order: str) -> str | None:
    """The one format that a day of these parts can have."""
    words = [part for part in parts if not part.isdigit()]
    if len(parts) == 1:
        return "%y%m%d" if len(text) == 6 and not words else None
    if not 2 <= len(parts) <= 3 or len(words) > 1 or (words and words[0].lower() not in _MONTHS):
        return None
    if len(parts) == 2:
        fields = "%y %m" if len(parts[0]) == 4 and parts[0].isdigit() else "%m %y"
        if not (words == parts[:1] and len(parts[1]) == 4) and not _MONTH.fullmatch(text):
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
    text = text if ":" in text else text.replace(".", ":", 2)  # Oracle's
    with suppress(ValueError):
        return time.fromisoformat(text.replace(" +", "+").replace(" -", "-"))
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
