"""Dates in SQL. A moment is a timestamp in UTC or, in SQLite, text with all its fields."""

import calendar
from datetime import datetime
from string import ascii_lowercase, digits

from mrdm.logic.derivations import DatePart
from mrdm.logic.traits import Trait
from mrdm.tables.dates import DAY_FIRST, EXCEL, MONTH_FIRST, PLAIN, YEAR_FIRST
from mrdm.views.sql.dialects import SQLITE, Dialect, Unwritable
lazy from mrdm.views.sql.cells import Cell

# What the runs of digits stand for. Hours, minutes and seconds may follow.
_ORDERS = {YEAR_FIRST: "ymd", DAY_FIRST: "dmy", MONTH_FIRST: "mdy"}
_LAYOUTS = {
    Trait.YEAR_FIRST: "ymd",
    Trait.MONTH_NAME: "dy",
    Trait.YEAR_MONTH: "ym",
    Trait.MONTH_YEAR: "y",
}
_ZONES = Trait.ZONED, Trait.LOOSELY_ZONED


def literal(text: str, dialect: Dialect) -> str:
    try:
        whole, _, fraction = datetime.fromisoformat(text).isoformat(" ").partition(".")
    except ValueError:
        raise Unwritable(f"{text!r} is no date") from None
    full = dialect.text(whole + f".{fraction}".rstrip(".0"))
    return dialect.pick(full, f"TIMESTAMP {full}")


def part(moment: str, which: DatePart, key_moment: str, dialect: Dialect) -> str:
    if which in (DatePart.DAYS_SINCE, DatePart.DAYS_UNTIL):
        ends = (key_moment, moment) if which is DatePart.DAYS_SINCE else (moment, key_moment)
        later, earlier = (
            dialect.pick(f"JULIANDAY(SUBSTR({one}, 1, 10))", f"CAST({one} AS DATE)") for one in ends
        )
        return f"({later} - {earlier})"
    letter, name = {"month": ("m", "MONTH"), "hour": ("H", "HOUR")}.get(which, ("w", "ISODOW"))
    field = f"CAST(STRFTIME('%{letter}', {moment}) AS INTEGER)"
    field = f"(({field} + 6) % 7 + 1)" if which is DatePart.WEEKDAY else field
    return dialect.pick(field, f"EXTRACT({name} FROM {moment})")


def moment(cell: Cell) -> str:
    """NULL for what is none. ISO is always read, since loading a file may have made it so."""
    dialect = cell.dialect
    if cell.is_only(Trait.MOMENTS) and dialect.base != SQLITE:
        return cell.raw
    spelling = cell.column.spelling
    layouts = _LAYOUTS | {Trait.IN_ORDER: _ORDERS.get(spelling.dates, "")}
    used = [layouts.get(one, "") for one in (*layouts, Trait.COMPACT) if cell.has(one)]
    is_loose = cell.has(Trait.LOOSELY_ZONED) and dialect.base == SQLITE
    is_odd = spelling.dates == EXCEL or (spelling.dates == PLAIN and cell.has(Trait.IN_ORDER))
    if len({*used}) > 1 or is_loose or is_odd or cell.has(Trait.ODD_DATES):
        raise cell.refusal("dates in several or unusual forms, or that do not exist")
    if not used:
        return _iso(cell)
    fields = _fields(cell, used[0]) if used[0] else _compact(cell)
    year, first = fields["y"], spelling.years_from % 100
    century = spelling.years_from - first
    cases = f"WHEN {year} < {first} THEN {century + 100} WHEN {year} < 100 THEN {century}"
    fields["y"] = f"{year} + CASE {cases} ELSE 0 END"
    listed = ", ".join(fields.get(name, "1" if name == "d" else "0") for name in "ymdHMS")
    built = dialect.pick(
        f"DATETIME(PRINTF('%04d-%02d-%02d %02d:%02d:%02d', {listed}))", f"MAKE_TIMESTAMP({listed})"
    )
    has_digit = dialect.pick(f"{cell.text} GLOB '*[0-9]*'", dialect.matches(cell.text, "[0-9]"))
    is_iso = f"{cell.text} LIKE '____-__-__%'"
    return f"CASE WHEN {is_iso} THEN {_iso(cell)} WHEN {has_digit} THEN {built} END"


def _iso(cell: Cell) -> str:
    dialect, text = cell.dialect, cell.text
    if dialect.base == SQLITE:  # whose own functions stop at milliseconds
        fraction = f"PRINTF('%.6f', CAST('0' || SUBSTR({text}, 20) AS REAL))"
        if not cell.has(Trait.FRACTIONS):
            return f"DATETIME({text})"
        whole = f"REPLACE({text}, RTRIM(SUBSTR({fraction}, 2), '0'), '.0')"
        return f"(DATETIME({whole}) || RTRIM(SUBSTR({fraction}, 2), '.0'))"
    cast = dialect.pick("", "TRY_CAST", "CAST")
    found = f"{cast}({text} AS TIMESTAMP)"
    if cell.has(*_ZONES):
        is_zoned = dialect.matches(text, ":[0-9.]+(Z| UTC|[-+][0-9:]+)$")
        zoned = f"{cast}({text} AS TIMESTAMPTZ) AT TIME ZONE 'UTC'"
        found = f"CASE WHEN {is_zoned} THEN {zoned} ELSE {found} END"
    is_date = dialect.matches(text, "^[0-9]{4}-(?!00)")
    return dialect.pick("", found, f"CASE WHEN {is_date} THEN {found} END")


def _fields(cell: Cell, layout: str) -> dict[str, str]:
    text = f"LOWER({cell.text})"
    fields = {name: _digits(text, at, cell.dialect) for at, name in enumerate(f"{layout}HMS")}
    if "m" not in layout:
        months = [*enumerate(calendar.month_abbr)][1:]
        cases = (f"WHEN {text} LIKE '%{name.lower()}%' THEN {at}" for at, name in months)
        fields["m"] = f"CASE {' '.join(cases)} END"
    hour = fields["H"]
    fields["H"] = (
        f"CASE WHEN {text} LIKE '%am' THEN {hour} % 12 "
        f"WHEN {text} LIKE '%pm' THEN {hour} % 12 + 12 ELSE {hour} END"
    )
    return fields


def _digits(text: str, at: int, dialect: Dialect) -> str:
    """The run of digits at this place among the runs, or 0."""
    between = f"' -/.,:{ascii_lowercase}'"
    rest = f"LTRIM({text}, {between})"
    for _ in range(at):
        rest = f"LTRIM(LTRIM({rest}, '{digits}'), {between})"
    pattern = f"'^[^0-9]*(?:[0-9]+[^0-9]+){{{at}}}([0-9]+)'"
    run = dialect.pick(
        rest,
        f"'0' || REGEXP_EXTRACT({text}, {pattern}, 1)",
        f"COALESCE(SUBSTRING({text} FROM {pattern}), '0')",
    )
    return f"CAST({run} AS INTEGER)"


def _compact(cell: Cell) -> dict[str, str]:
    whole = f"CAST(CAST({cell.label} AS NUMERIC) AS INTEGER)"
    over = cell.dialect.pick("/", "//", "/")
    return {"y": f"{whole} {over} 10000", "m": f"{whole} {over} 100 % 100", "d": f"{whole} % 100"}
