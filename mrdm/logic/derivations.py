"""Predicates that mrdm derives from tables, as plain values under the user's own names.

A comparison is no part of these. `count_of_order_at_least` is the rule of a threshold, like any
other in `Bias.definitions`, whose source is the derived `count_of_order`.
"""

from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

from mrdm.logic.literals import Predicate
from mrdm.logic.schema import Link


class Function(StrEnum):
    """What is made of the joined rows. Without any, a count or a sum is 0 and others are missing.

    `NONE` has no value: it holds if there is no row or, with a column, none with a cell in it.
    """

    NONE = "none"
    VALUE = "value"
    COUNT = "count"
    SUM = "sum"
    MEAN = "mean"
    MIN = "min"
    MAX = "max"


class DatePart(StrEnum):
    """Monday is 1. Days are those of the calendar, between a cell and the key's own date."""

    MONTH = "month"
    WEEKDAY = "weekday"
    HOUR = "hour"
    DAYS_SINCE = "days_since"
    DAYS_UNTIL = "days_until"


class Step(NamedTuple):
    """Along a link to the one row that it names, or back to all the rows that name this one."""

    link: Link
    is_back: bool

    @property
    def end(self) -> str:
        return self.link.table if self.is_back else self.link.target


Path = tuple[Step, ...]


class Derivation(NamedTuple):
    """`name(Row, Value)` for each row of `table`, from the rows that `path` joins to it.

    A row that is joined in two ways counts twice, as in SQL. With `where`, a column of the last
    table and a constant, only rows with that constant count, and it is a further argument:
    `name(Row, Constant, Value)`. The values are the numbers in `column`, or the `part` of its
    dates; `key_date` is the column of `table` that days are counted from. A sum or a mean is
    rounded to `decimals`, so that the order of adding decides no comparison.

    Where the schema dates the key's table, each dated table on the path has only the rows whose
    date is at most the key's. The key's own table then has only those that are strictly earlier.
    """

    name: str
    table: str
    function: Function
    path: Path = ()
    column: str | None = None
    where: tuple[str, str] | None = None
    part: DatePart | None = None
    key_date: str | None = None
    decimals: int | None = None

    @property
    def end(self) -> str:
        """The table that has `column`."""
        return self.path[-1].end if self.path else self.table

    @property
    def is_cell(self) -> bool:
        """Whether it only looks up a cell, as literals can too."""
        return self.function is Function.VALUE and self.part is None

    @property
    def constants(self) -> tuple[str, ...]:
        return self.where[1:] if self.where else ()

    @property
    def predicate(self) -> Predicate:
        return Predicate(self.name, 1 + len(self.constants) + (self.function is not Function.NONE))

    def columns(self) -> Iterator[tuple[str, str]]:
        """Each table and column whose values it reads, other than links."""
        for title in (self.column, self.where and self.where[0]):
            if title is not None:
                yield self.end, title
        if self.key_date is not None:
            yield self.table, self.key_date


class Number(NamedTuple):
    """A column of a model: a derivation's value, or `missing` where it has none that is finite.

    A `VALUE` without a part is the cell itself or, of a date, its whole days since 1970-01-01.
    """

    derivation: Derivation
    missing: float

    def __str__(self) -> str:
        return f"{self.derivation.name}({','.join(['A', *self.derivation.constants, 'N'])})"
