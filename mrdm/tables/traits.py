"""The traits of a column, from its different values."""

import re
from collections.abc import Iterator, Sequence
from datetime import date
from decimal import Decimal
from typing import Any

import numpy as np

from mrdm.logic.traits import Trait
from mrdm.tables import coder
from mrdm.tables.cells import POWER, Texts
from mrdm.tables.dates import DAY_FIRST, MONTH_FIRST, YEAR_FIRST, read_date
from mrdm.tables.numerals import MARKS, read_number

_TYPES: dict[Trait, Any] = {
    Trait.NULLS: type(None),
    Trait.TEXT: str,
    Trait.BOOLEANS: bool,
    Trait.FLOATS: np.float32,
    Trait.NUMBERS: int | float | Decimal,
    Trait.MOMENTS: date,
    Trait.BYTES: bytes,
    Trait.OBJECTS: object,
}
_NINES = str.maketrans("012345678", "9" * 9)
_ISO = r"9999-99-99[ T]99:99(:99(\.9+)?)?"
_CLOCK = r"(,? +99?:99(:99)?( ?[AaPp][Mm])?)?"
_SHAPES = {
    Trait.ISO: rf"9999-99-99|{_ISO}",
    Trait.ZONED: rf"{_ISO}(Z|[-+]99:99)",
    Trait.LOOSELY_ZONED: rf"{_ISO}( UTC|[-+]99|[-+]9999)",
    Trait.YEAR_FIRST: rf"9999([-/. ]+99?){{2}}{_CLOCK}",
    Trait.IN_ORDER: rf"(99?[-/. ]+){{2}}99(99)?{_CLOCK}",
    Trait.MONTH_NAME: rf"(99?[-/. ]+[A-Za-z]+|[A-Za-z]+[-/. ]+99?)[-/., ]+99(99)?{_CLOCK}",
    Trait.YEAR_MONTH: r"9999-99",
    Trait.MONTH_YEAR: r"[A-Za-z]+[-/., ]+9999",
    Trait.COMPACT: r"9{6}(99)?",
    Trait.ODD_DATES: r"(?s).*9.*",
}
_NUMBER_LIKE = re.compile(
    r"[-+(]?[\d.]*[,' ][\d.,' ]*\d\)?|[-+(]?\d*\.[\d.]*\.\d+|-0|-?inf.*", re.I
)


def cell_traits(values: Sequence[Any], own: Texts) -> Iterator[Trait]:
    for kind in (kinds := set(map(type, values))):
        trait = next(trait for trait, types in _TYPES.items() if issubclass(kind, types))
        is_zoned = trait is Trait.MOMENTS and any(getattr(one, "tzinfo", None) for one in values)
        yield Trait.OBJECTS if is_zoned else trait
    for code in own.codes(coder.EMPTY):
        if values[code] is not None:
            yield Trait.BLANKS if isinstance(values[code], str) else Trait.FLOATS
    if any(own.texts[code][-1] == "0" for code in own.codes(coder.POINT, coder.COMMA)):
        yield Trait.POINTS
    if str not in kinds or own.texts == values:
        return
    for value, text in zip(values, own.texts, strict=True):
        if type(value) is str and value != text:
            yield from _untidiness(value, text)


def _untidiness(value: str, text: str) -> Iterator[Trait]:
    spaced = value.replace("\r\n", "\n").replace("\xa0", " ").strip(" \t\r\n")
    if spaced != value:
        yield Trait.PADDED if spaced == value.strip(" ") else Trait.SPACED
    if text and spaced != text:
        yield Trait.MIDNIGHT if spaced == f"{text} 00:00:00" else Trait.UNUSUAL


def number_traits(values: Sequence[Any], own: Texts) -> Iterator[Trait]:
    """For a column of mostly numbers."""
    if any(isinstance(values[code], str) and values[code] for code in own.codes(coder.EMPTY)):
        yield Trait.STRAYS
    wholes = [own.texts[code] for code in np.flatnonzero(own.forms == coder.WHOLE)[:9]]
    if wholes and all(len(text) in (6, 8) and read_date(text, YEAR_FIRST) for text in wholes):
        yield Trait.COMPACT
    if own.codes(coder.COMMA, coder.COMMA_OR_GROUP):
        yield Trait.FORMATTED
    for text in map(own.texts.__getitem__, own.codes(coder.OTHER)):
        found = read_number(text, MARKS[0]) or read_number(text, MARKS[1])
        if found is None or found[0].is_infinite():
            yield Trait.ODD_NUMBERS if _NUMBER_LIKE.fullmatch(text) else Trait.STRAYS
        elif not any(map(str.isdigit, text)):  # $ -
            yield Trait.ODD_NUMBERS
        elif text.strip("0123456789+-.eE"):
            yield Trait.FORMATTED
        elif POWER.fullmatch(text):
            yield Trait.POWERS


def date_traits(texts: list[str], others: list[int]) -> Iterator[Trait]:
    """For a column with dates. `others` are the codes of the text that is none."""
    for shape in set("\0".join(texts).translate(_NINES).split("\0")):
        fitting = (trait for trait, form in _SHAPES.items() if re.fullmatch(form, shape))
        if trait := next(fitting, None):
            yield trait
        if ":99.9" in shape:
            yield Trait.FRACTIONS
    for text in map(texts.__getitem__, others):
        is_date = read_date(text, DAY_FIRST) or read_date(text, MONTH_FIRST)
        if "9" in text.translate(_NINES) and not (is_date or text.startswith("0000-00-00")):
            yield Trait.ODD_DATES
