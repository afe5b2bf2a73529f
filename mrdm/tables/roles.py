"""The role and the spelling of a column, from the profiles of its table."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from mrdm.logic.schema import UNSETTLED, ColumnRole, ColumnSchema, Spelling
from mrdm.logic.sheets import Column
from mrdm.tables.dates import DAY_FIRST, PLAIN, YEAR_FIRST, first_year
from mrdm.tables.names import (
    folded,
    is_code_name,
    is_date_name,
    is_id_name,
    is_own_id_name,
    is_step_name,
    is_version_name,
    stems,
)
from mrdm.tables.profiles import Profile, profile

COUNTS_ROWS = "counts the rows"
NUMBERED_DATES = (
    'numbers; to read 20240315 as a date, say role = "date", and for 45366 add dates = "excel"'
)


@dataclass(frozen=True)
class TableProfile:
    name: str
    columns: Mapping[str, Profile]
    primary_key: tuple[str, ...]
    delimiters: frozenset[str]
    header: bool

    def __add__(self, other: TableProfile) -> TableProfile:
        columns = {
            title: self.columns.get(title, Profile()) + other.columns.get(title, Profile())
            for title in {**self.columns, **other.columns}
        }
        key, delimiters = self.primary_key or other.primary_key, self.delimiters | other.delimiters
        return replace(self, columns=columns, primary_key=key, delimiters=delimiters)

    @cached_property
    def has_na_among_numbers(self) -> bool:
        return any(one.na and (one.is_numeric or one.is_dated) for one in self.columns.values())

    @cached_property
    def id_column(self) -> str | None:
        """The primary key, or else a column without gaps or repeats that is named like an id."""
        if self.primary_key:
            candidates = list(self.primary_key) if len(self.primary_key) == 1 else []
        else:
            candidates = [title for title in self.columns if self._is_own_id(title)]
            candidates += filter(is_id_name, list(self.columns)[:1])
        return next((title for title in candidates if self.columns[title].identifies), None)

    @cached_property
    def counter(self) -> str | None:
        """A first column that runs 1, 2, 3, unless it does so as hours or ranks do."""
        title, own = next(iter(self.columns.items()))
        return title if own.rows > 2 and not own.unordered and not is_step_name(title) else None

    def _is_own_id(self, title: str) -> bool:
        """`customer` numbers the customers, but `salary` does not number the salaries."""
        own = self.columns[title]
        is_measure = own.is_dated or (own.is_numeric and own.sparse)
        is_namesake = folded(title) in stems(self.name)
        return is_own_id_name(title, self.name) or (is_namesake and not is_measure)


def decide_column(title: str, table: TableProfile) -> ColumnSchema:
    """As if it were neither the table's id nor a link."""
    own = table.columns[title]
    if own.is_dated:
        return _dates(own)
    if _has_compact_dates(own) and not is_code_name(title):
        years_from = first_year({year for year in own.compact_years if year < 100})
        spelling = Spelling(dates=YEAR_FIRST, years_from=years_from)
        return ColumnSchema(ColumnRole.DATE, spelling, reason="dates such as 240315")
    if own.is_numeric:
        return _numbers(title, table)
    spelling = label_spelling(title, table)
    if own.filled > 1 and own.is_nearly_unique:
        return ColumnSchema(ColumnRole.TEXT, spelling, reason="differs from row to row")
    return ColumnSchema(ColumnRole.CATEGORY, spelling, reason="labels" if own.filled else "empty")


def label_spelling(title: str, table: TableProfile) -> Spelling:
    """NA is Namibia among such codes, unless the table has it among numbers too, as R writes."""
    own = table.columns[title]
    return Spelling(
        na=table.has_na_among_numbers or not (own.capital_pairs and 2 * own.capital_pairs >= own.na)
    )


def lone_decimal_mark(column: Column, beside: Sequence[Column], delimiter: str) -> tuple[str, str]:
    """The decimal mark of a column that is read without a schema, and the reason."""
    own = profile(column)
    others = {one.name: profile(one) for one in beside} if own.open_marks else {}
    return _decimal_mark(own, TableProfile("", others, (), frozenset([delimiter]), True))


def _dates(own: Profile) -> ColumnSchema:
    order, reason = _most(own.orders), "dates"
    if order is None:
        order = UNSETTLED if own.open_orders else PLAIN
    # A day above 12 in the wrong place is a stray only if it is rare.
    if order == UNSETTLED or own.orders[order] < 0.9 * own.orders.total():
        order = UNSETTLED
        reason = "some dates have the day first, and some the month"
        if not own.orders:
            reason = f"{min(own.doubts)} may have the day or the month first"
    last, first = (
        {year for how, year in own.short_years if how == one} for one in (DAY_FIRST, YEAR_FIRST)
    )
    if order != UNSETTLED and not own.not_year_first and 2 * len(first) < len(last):
        order, reason = UNSETTLED, "the dates may have the year first or last"
    elif order == PLAIN and first != last:  # 01/01/24
        order, reason = UNSETTLED, "the dates may have the day, the month or the year first"
    spelling = Spelling(dates=order, years_from=first_year(last))
    return ColumnSchema(ColumnRole.DATE, spelling, reason=reason)


def _has_compact_dates(own: Profile) -> bool:
    """With more days than months could explain, and with years that cannot be the days."""
    years, days = own.compact_years, own.compact_days
    is_clear = len(days) > 12 and (max(years) > 31 or len(years) < len(days) / 2)
    return is_clear and own.compact == own.filled - own.gaps


def _numbers(title: str, table: TableProfile) -> ColumnSchema:
    own = table.columns[title]
    mark, reason = _decimal_mark(own, table)
    unit = min(own.units, key=lambda one: (-own.units[one], one), default="")
    zeros = (
        is_version_name(title) or title in table.primary_key or bool(own.versions and not own.many)
    )
    spelling, role = Spelling(mark, unit, zeros and bool(own.fractions)), ColumnRole.NUMBER
    if mark == UNSETTLED:
        pass
    elif spelling.zeros:
        role, reason = ColumnRole.CATEGORY, "versions or codes, in which 3.10 is not 3.1"
    elif not own.fractions and (is_code_name(title) or 20 * own.zero_led > own.filled):
        role = ColumnRole.ID if own.filled > 1 and own.is_nearly_unique else ColumnRole.CATEGORY
        reason = "codes, by the name" if is_code_name(title) else "codes, by their leading zeros"
    elif title == table.counter:
        role, reason = ColumnRole.ID, COUNTS_ROWS
    elif is_date_name(title):
        reason = NUMBERED_DATES
    return ColumnSchema(role, spelling, reason=reason)


def _decimal_mark(own: Profile, table: TableProfile) -> tuple[str, str]:
    """Where no cell tells what 1,234 or 1.234 is, the other columns may."""
    if mark := _most(own.marks):
        return mark, "numbers" if mark != UNSETTLED else "the decimal mark is both '.' and ','"
    if not own.open_marks:
        return ".", "numbers"
    others = {_most(one.marks): title for title, one in table.columns.items() if one.is_numeric}
    if not (own.open_marks[","] or ";" in table.delimiters):
        if "," not in others or "." in others:
            return ".", "numbers"
        if not own.grouped:  # 1,5 there may be a list
            others.clear()
    match [(mark, title) for mark, title in others.items() if mark]:
        case [(mark, title)] if mark != UNSETTLED and not (own.open_marks[mark] and own.grouped):
            return mark, f"numbers, with the decimal mark of {title}"
    return UNSETTLED, f"{min(own.doubts)} may have decimals or thousands"


def _most(votes: Counter[str]) -> str | None:
    match votes.most_common(2):
        case [(_, first), (_, second)] if first == second:
            return UNSETTLED
        case [(winner, _), *_]:
            return winner
    return None
