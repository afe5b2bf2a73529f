"""The values of a derived predicate for all rows at once. `clauses` says the same in Prolog."""

from collections.abc import Iterable, Sequence
from functools import lru_cache, partial

import numpy as np

from mrdm.errors import MrdmError
from mrdm.grounding.derived.joins import DAY, Joins, Numbers, Places
from mrdm.grounding.thresholds import ThresholdRule
from mrdm.logic.constants import number
from mrdm.logic.derivations import DatePart, Derivation, Function, Number
from mrdm.logic.literals import Predicate
from mrdm.logic.modes import Mode, Role
from mrdm.logic.program import Program
from mrdm.logic.relations import Table
from mrdm.logic.sheets import MISSING

_THURSDAY = 4  # 1970-01-01


def values_of(one: Derivation, joins: Joins) -> Numbers:
    """For each row of its table. `NONE` is 1 where it holds, and otherwise 0."""
    joined, size = joins.joined(one.table, one.path), len(joins.objects(one.table))
    if one.where:
        joined = joins.having(one.table, one.path, *one.where)
    if one.function in (Function.NONE, Function.COUNT) or one.column is None:
        if one.column is not None:
            joined = joined.only(joins.cells(one.end, one.column)[joined.rows] != MISSING)
        counts = np.bincount(joined.owners, minlength=size)
        return np.asarray(counts == 0 if one.function is Function.NONE else counts, float)
    numbers = joins.numbers(one.end, one.column)[joined.rows]
    if one.key_date is not None:
        days = joins.days(one.table, one.key_date)[joined.owners]
        days -= joins.days(one.end, one.column)[joined.rows]
        numbers = days if one.part is DatePart.DAYS_SINCE else 0 - days
    elif one.part is not None:
        numbers = _part(numbers, one.part)
    filled = np.flatnonzero(~np.isnan(numbers)) if np.isnan(numbers).any() else slice(None)
    values = _reduced(one.function, joined.owners[filled], numbers[filled], size)
    return values if one.decimals is None else _rounded(values, 10.0**one.decimals)


def as_column(one: Derivation, values: Numbers, joins: Joins) -> Numbers:
    """As a model gets them, with a date in whole days."""
    return values // DAY if one.is_cell and joins.is_date(one.end, one.column or "") else values


def number_table(numbers: Sequence[Number], program: Program, keys: Table) -> Numbers:
    """A row for each key, and a column for each number."""
    if not program.sheets:
        raise MrdmError("these features are computed from tables, and this data has none")
    joins = Joins(program)
    rows = joins.places(joins.schema.key or "", keys[:, 0])
    columns = [as_column(one, values_of(one, joins)[rows], joins) for one, _ in numbers]
    table = np.column_stack(columns)
    return np.where(np.isfinite(table), table, [one.missing for one in numbers])


class DerivedFacts:
    """The tuples of derived predicates, and of the thresholds on them."""

    def __init__(self, derivations: Iterable[Derivation], program: Program) -> None:
        self._facts, self._joins = program.facts, Joins(program)
        self._values = lru_cache(1)(partial(values_of, joins=self._joins))
        self.by_predicate: dict[Predicate, list[Derivation]] = {}
        for one in derivations:
            self.by_predicate.setdefault(one.predicate, []).append(one)

    def tuples(self, mode: Mode) -> Table:
        parts = [np.empty((0, len(mode.slots)), np.int32)]
        for one in self._meant(mode.predicate, mode):
            values, rows = self._values(one), self._subjects(one)
            if one.function is Function.NONE:
                parts.append(rows[values == 1])
            else:
                distinct, places = np.unique(values[~np.isnan(values)], return_inverse=True)
                cells = self._facts.number(map(spell_number, distinct.tolist()))[places]
                parts.append(np.column_stack([rows[~np.isnan(values)], cells]))
        return np.concatenate(parts)

    def passing(self, mode: Mode, rule: ThresholdRule, points: Sequence[str]) -> Table:
        parts = [np.empty((0, len(mode.slots)), np.int32)]
        for one in self._meant(rule.source, mode):
            kept = self._subjects(one)[:, rule.kept]
            parts.append(rule.apply_to_values(kept, self._values(one), points, self._facts))
        return np.concatenate(parts)

    def _meant(self, predicate: Predicate, mode: Mode) -> list[Derivation]:
        fixed = tuple(mode.slots[at].name for at in mode.positions(Role.FIXED))
        return [one for one in self.by_predicate[predicate] if fixed in ((), one.constants)]

    def _subjects(self, one: Derivation) -> Table:
        objects = self._joins.objects(one.table)
        constants = np.tile(self._facts.number(one.constants), (len(objects), 1))
        return np.column_stack([objects, constants])


def spell_number(value: float) -> str:
    return number(int(value) if value.is_integer() and abs(value) < 2**63 else value)


def _part(moments: Numbers, part: DatePart) -> Numbers:
    days = moments // DAY
    if part is DatePart.HOUR:
        return moments % DAY // (DAY / 24)
    if part is DatePart.WEEKDAY:
        return (days + _THURSDAY - 1) % 7 + 1
    dates = np.nan_to_num(days).astype(np.int64).astype("datetime64[D]")
    return np.where(np.isnan(days), np.nan, dates.astype("datetime64[M]").astype(np.int64) % 12 + 1)


def _reduced(function: Function, owners: Places, numbers: Numbers, size: int) -> Numbers:
    with np.errstate(all="ignore"):
        if function in (Function.SUM, Function.MEAN):
            sizes = np.bincount(owners, minlength=size) if function is Function.MEAN else 1
            totals = np.bincount(owners, numbers, size) / sizes
            return np.where(np.isinf(totals), np.nan, totals)  # in Prolog, that is an error
        values = np.full(size, np.nan)
        values[owners] = numbers
        (np.minimum if function is Function.MIN else np.maximum).at(values, owners, numbers)
        return values


def _rounded(values: Numbers, scale: float) -> Numbers:
    """Halves go away from zero, as in Prolog and SQL."""
    with np.errstate(all="ignore"):
        scaled = np.abs(values) * scale
        return np.where(scaled < 2**52, np.sign(values) * np.floor(scaled + 0.5) / scale, values)
