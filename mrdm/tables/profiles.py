"""Counts that say what a column holds. Those of several sites add up, and hold no rows."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, fields
from itertools import islice
from math import log
from typing import Any
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from mrdm.logic.sheets import Column
from mrdm.logic.traits import Trait
from mrdm.tables import coder
from mrdm.tables.cells import GAPS, PADDED, Texts
from mrdm.tables.dates import DAY_FIRST, MONTH_FIRST, YEAR_FIRST, read_date, short_year
from mrdm.tables.numerals import MARKS, read_number
from mrdm.tables.traits import cell_traits, date_traits, number_traits

_DIGIT = re.compile(r"\d")
_SEASON = re.compile(r"\d\d(\d\d)[-/](\d\d)")
_FEW = 64
_DIGESTS = 1024
_SAMPLE = 100


@dataclass
class Profile:
    """A count is of rows, unless it says otherwise."""

    rows: int = 0
    filled: int = 0
    distinct: int = 0
    """Of values, as are the next two."""
    distinct_numbers: int = 0
    distinct_dates: int = 0
    commonest: frozenset[int] = frozenset()
    """The rows of the commonest value at each site."""
    gaps: int = 0
    """Words such as NA and ?."""
    na: int = 0
    capital_pairs: int = 0
    """Codes such as EU, among which NA may be one."""
    numbers: int = 0
    fractions: int = 0
    zero_led: int = 0
    versions: int = 0
    """3.10 beside 3.9."""
    marks: Counter[str] = field(default_factory=Counter)
    """Numbers that can have only this decimal mark."""
    open_marks: Counter[str] = field(default_factory=Counter)
    """Numbers such as 1,234, by the mark in them."""
    grouped: int = 0
    """Those of them that end in zeros as thousands do."""
    units: Counter[str] = field(default_factory=Counter)
    bracketed: int = 0
    dates: int = 0
    orders: Counter[str] = field(default_factory=Counter)
    """Dates that can have only this order."""
    open_orders: int = 0
    short_years: frozenset[tuple[str, int]] = frozenset()
    """The years that are written in two digits, if they stand last and if they stand first."""
    not_year_first: int = 0
    compact: int = 0
    """Numbers such as 240315, in a column that has no others, with their years and days."""
    compact_years: frozenset[int] = frozenset()
    compact_days: frozenset[int] = frozenset()
    doubts: frozenset[str] = frozenset()
    """For a message: one cell a site that can be read in two ways."""
    sparse: int = 0
    """Of sites, as are the next two: those where the numbers are not a run with few holes."""
    unordered: int = 0
    """Those where the numbers do not just count the rows."""
    many: int = 0
    digests: frozenset[int] = frozenset()
    """Of each value of a site. They are too short to tell it by."""
    sites: int = 0
    traits: frozenset[Trait] = frozenset()

    def __add__(self, other: Profile) -> Profile:
        pairs = ((getattr(self, one.name), getattr(other, one.name)) for one in fields(self))
        return Profile(*(a | b if isinstance(a, frozenset) else a + b for a, b in pairs))

    @property
    def is_unique(self) -> bool:
        return self.distinct == self.filled

    @property
    def identifies(self) -> bool:
        return self.distinct == self.rows

    @property
    def is_nearly_unique(self) -> bool:
        """As names and phone numbers are, of which a few may coincide."""
        distinct: float = self.distinct
        # Linear counting, since sites may share values.
        if self.sites > 1 and len(self.digests) < 0.95 * _DIGESTS:
            distinct = min(distinct, -_DIGESTS * log(1 - len(self.digests) / (_DIGESTS + 1)))
        commonest = max(self.commonest, default=0)
        return distinct > 0.8 * self.filled and commonest <= max(2, self.filled // 100)

    @property
    def is_numeric(self) -> bool:
        return self._are_most(self.numbers, self.distinct_numbers)

    @property
    def is_dated(self) -> bool:
        return self.dates > self.numbers and self._are_most(self.dates, self.distinct_dates)

    def _are_most(self, rows: int, values: int) -> bool:
        return (
            2 * rows > self.filled - self.gaps or 2 * values > self.distinct - min(self.gaps, 1) > 0
        )


def profile(column: Column, *, of_site: bool = False) -> Profile:
    own = Texts.of(column.values)
    texts, counts = own.texts, np.bincount(column.codes, minlength=len(own.texts))
    rows = np.bincount(own.forms, counts, 8).astype(int).tolist()
    is_clean = texts == column.values or set(map(type, column.values)) == {int}
    distinct = texts if is_clean and not rows[coder.EMPTY] else list({*texts} - {""})
    found = Profile(
        rows=len(column.codes),
        filled=len(column.codes) - rows[coder.EMPTY],
        distinct=len(distinct),
        distinct_numbers=int(np.count_nonzero(own.forms >= coder.WHOLE)),
        commonest=frozenset([int(counts[own.forms != coder.EMPTY].max(initial=0))]),
        sites=1,
        numbers=sum(rows[coder.WHOLE :]),
        fractions=rows[coder.FLOAT],
        marks=+Counter({".": rows[coder.POINT], ",": rows[coder.COMMA]}),
        many=len(distinct) > _FEW,
    )
    if of_site:
        some = islice(distinct, 8 * _DIGESTS)  # which leave hardly any digest out
        found.digests = frozenset(crc32(text.encode(errors="replace")) % _DIGESTS for text in some)
    if not found.many:
        found.versions = _count_versions(distinct) if sum(rows[coder.POINT :]) else 0
    decimals = own.codes(*range(coder.POINT, coder.COMMA_OR_GROUP + 1))
    found.fractions += any(texts[code].rstrip("0")[-1] not in MARKS for code in decimals)
    doubtful = own.codes(coder.POINT_OR_GROUP, coder.COMMA_OR_GROUP)
    others = own.codes(coder.OTHER)
    # Text with many values is not tried cell by cell, unless a sample gives cause.
    sample = [texts[code] for code in others[:: max(1, len(others) // _SAMPLE)]]
    if sum(map(_may_be_date, sample)) > len(sample) // 10:
        others = _count_dates(found, others, texts, counts)
    elif len(others) > _SAMPLE and sum(map(_may_be_number, sample)) < len(sample) // 10:
        others = [code for code in others if len(texts[code]) <= 4 or texts[code][0] == "0"]
    doubtful += _count_numbers(found, others, texts, counts)
    _count_doubts(found, doubtful, texts, counts, has_wholes=bool(rows[coder.WHOLE]))
    found.traits = frozenset(_traits(found, column.values, own, others))
    if Trait.COMPACT in found.traits or found.zero_led:
        _count_compact(found, distinct)
    found.sparse = found.unordered = 1
    if found.identifies and found.rows == rows[coder.WHOLE] > 0:
        _measure_run(found, texts, column.codes)
    return found


def _traits(
    found: Profile, values: Sequence[Any], own: Texts, others: list[int]
) -> Iterator[Trait]:
    yield from cell_traits(values, own)
    yield from [Trait.GAPS] * bool(found.gaps)
    if found.dates:
        yield from date_traits(own.texts, others)
    if found.is_numeric:
        yield from number_traits(values, own)
        if len(found.units) > 1 or len(found.marks) > 1:
            yield Trait.ODD_NUMBERS


def _may_be_date(text: str) -> bool:
    if text.isdigit() or not _DIGIT.search(text):
        return False
    return bool(read_date(text, DAY_FIRST) or read_date(text, MONTH_FIRST))


def _may_be_number(text: str) -> bool:
    return text.isdigit() or any(read_number(text, mark) for mark in MARKS)


def _count_dates(
    found: Profile, codes: list[int], texts: list[str], counts: NDArray[np.intp]
) -> list[int]:
    """Return the codes of the values that are no dates."""
    others, years = [], set()
    for code, rows in zip(codes, counts[codes].tolist(), strict=True):
        text = texts[code]
        day_first = read_date(text, DAY_FIRST)
        month_first = day_first if text[:4].isdigit() else read_date(text, MONTH_FIRST)
        if text.isdigit() or not (day_first or month_first):
            others.append(code)
            continue
        season = _SEASON.fullmatch(text)  # 2008-09, unless other months stand beside it
        if not (season and int(season[1]) + 1 == int(season[2])):
            found.dates += rows
            found.distinct_dates += 1
        if (day := day_first or month_first or "")[:4] not in text:
            years.add((DAY_FIRST, int(day[2:4])))
            other = short_year(text, YEAR_FIRST)
            found.not_year_first += other is None
            years |= set() if other is None else {(YEAR_FIRST, other)}
        if day_first == month_first:
            continue
        # Nobody writes the month first with points.
        if day_first and month_first and "." not in text[:3]:
            found.open_orders += rows
            found.doubts = found.doubts or frozenset([text])
        else:
            found.orders[DAY_FIRST if day_first else MONTH_FIRST] += rows
    found.short_years = frozenset(years)
    return others


def _count_compact(found: Profile, distinct: list[str]) -> None:
    texts = [text for text in distinct if text.lower() not in GAPS]
    if {*map(len, texts)} in ({6}, {8}) and all(
        text.isdigit() and "1800" <= (read_date(text, YEAR_FIRST) or "") < "2200" for text in texts
    ):
        found.compact = found.filled - found.gaps
        found.compact_years = frozenset(int(text[:-4]) for text in texts)
        found.compact_days = frozenset(int(text[-2:]) for text in texts)


def _count_numbers(
    found: Profile, codes: list[int], texts: list[str], counts: NDArray[np.intp]
) -> list[int]:
    """Return the codes of the numbers whose value depends on the decimal mark."""
    doubtful = []
    for code, rows in zip(codes, counts[codes].tolist(), strict=True):
        text = texts[code]
        readings = {mark: one for mark in MARKS if (one := read_number(text, mark))}
        if not readings:
            found.gaps += rows * (text.lower() in GAPS)
            found.na += rows * (text == "NA")
            found.capital_pairs += rows * (len(text) == 2 and text.isupper() and text != "NA")
            found.zero_led += rows * (text.isdigit() and text[0] == "0")
            continue
        mark, (value, unit) = next(iter(readings.items()))
        found.numbers += rows
        found.distinct_numbers += 1
        found.fractions += value != value.to_integral_value()
        found.bracketed += rows * text.endswith(")")
        if unit:
            found.units[unit] += rows
        if len(readings) == 1:
            found.marks[mark] += rows
        elif readings["."] != readings[","]:
            doubtful.append(code)
    return doubtful


def _count_doubts(
    found: Profile, codes: list[int], texts: list[str], counts: NDArray[np.intp], has_wholes: bool
) -> None:
    """Decimals are padded with zeros in every cell or in none, and some of them are not 0."""
    cells = [texts[code] for code in codes]
    commas = np.array(["," in text for text in cells], bool)
    rows = counts[codes]
    found.open_marks = +Counter({",": int(rows[commas].sum()), ".": int(rows[~commas].sum())})
    if all(text.endswith("000") for text in cells) or (
        has_wholes and any(text.endswith("0") for text in cells)
    ):
        found.grouped = len(cells)
    found.doubts = found.doubts or frozenset(cells[:1])


def _count_versions(texts: list[str]) -> int:
    shorter = {text[:-1] for text in texts if text[-2:-1] == "."}
    twins = {*texts}
    return sum(
        (text[-3:] in (".10", ".20") and text[:-2] in shorter) or text.rstrip("0") in twins
        for text in texts
        if PADDED.fullmatch(text)
    )


def _measure_run(found: Profile, texts: list[str], codes: NDArray[np.int32]) -> None:
    numbers = np.fromiter(map(float, texts), float, len(texts))[codes]
    found.sparse = int(np.ptp(numbers) > 2 * len(numbers))
    found.unordered = int(numbers[0] not in (0, 1) or (np.diff(numbers) != 1).any())
