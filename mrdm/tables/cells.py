"""From the cells of a column to constants, which are the same whatever the table came in."""

import re
import unicodedata
from collections.abc import Sequence
from datetime import date, datetime
from decimal import Decimal
from numbers import Integral, Real
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mrdm.logic.constants import atom
from mrdm.logic.schema import Spelling
from mrdm.tables import coder
from mrdm.tables.dates import read_date
from mrdm.tables.numerals import narrow, read_number, spell_float, spell_number

GAPS = frozenset(("?", "-", ".", "na", "n/a", "#n/a", "nan", "null", "nat"))
"""In lower case, what stands for a missing value among numbers and dates."""
PADDED = re.compile(r"\d+\.\d*[1-9]0+")
POWER = re.compile(r"\d(\.\d+)?e\+\d\d")
TRUTHS = {text: text.lower() for text in ("True", "TRUE", "False", "FALSE")}

_LEADING_ZEROS = re.compile(r"^([^\d.,]*)0+(?=\d)")
_NULLS = frozenset(("", "NULL", "\\N"))
_SPECIAL = frozenset(("NA", *TRUTHS))
_DECIMALS = {".": (coder.POINT, coder.POINT_OR_GROUP), ",": (coder.COMMA, coder.COMMA_OR_GROUP)}


class Texts(NamedTuple):
    """The different values of a column as tidy text, each with one of the forms in `coder`."""

    texts: list[str]
    forms: NDArray[np.uint8]

    @classmethod
    def of(cls, values: Sequence[Any]) -> Texts:
        texts, forms = coder.plain_forms(values)
        own = cls(texts, np.frombuffer(forms, np.uint8))
        for code in own.codes(coder.EMPTY):
            texts[code], forms[code] = _tidy(values[code])
        return own

    def codes(self, *forms: int) -> list[int]:
        return coder.with_forms(self.forms.tobytes(), forms)


class Spelt(NamedTuple):
    """The constant of each value, or empty text, and the codes of the values to report."""

    constants: list[str]
    strays: list[int]
    gaps: list[int]
    rounded: list[int]


def spell(values: Sequence[Any], spelling: Spelling) -> Spelt:
    """A stray among numbers stays as text. One among dates is no fact, or it would be ordered."""
    own = Texts.of(values)
    spelt = Spelt(own.texts, [], [], [])
    if spelling.dates:
        _spell_dates(spelt, spelling)
    elif spelling.decimal:
        _spell_numbers(own, spelt, spelling)
    else:
        others = own.codes(coder.OTHER, *range(coder.FLOAT, coder.COMMA_OR_GROUP + 1))
        for code in coder.spell_labels(own.texts, others, _SPECIAL):
            text = own.texts[code]
            if spelling.na and text == "NA":
                spelt.gaps.append(code)
            own.texts[code] = atom(TRUTHS.get(text, text))
    for code in spelt.gaps:
        own.texts[code] = ""
    return spelt


def _spell_dates(spelt: Spelt, spelling: Spelling) -> None:
    for code, text in enumerate(spelt.constants):
        day = text and read_date(text, spelling.dates, spelling.years_from)
        if day is None:
            (spelt.gaps if text.lower() in GAPS else spelt.strays).append(code)
        spelt.constants[code] = f"'{day}'" if day else ""


def _spell_numbers(own: Texts, spelt: Spelt, spelling: Spelling) -> None:
    texts, mark = own.texts, spelling.decimal
    rest = own.codes(coder.OTHER, *_DECIMALS["," if mark == "." else "."])
    plain = own.codes(*_DECIMALS[mark])
    for code in rest + (plain if spelling.zeros else coder.spell_decimals(texts, plain)):
        text = texts[code]
        numeral = _LEADING_ZEROS.sub(r"\1", text) if spelling.padded else text
        if spelling.zeros and PADDED.fullmatch(text):
            texts[code] = atom(text)
        elif (found := read_number(numeral, mark)) and found[1] in ("", spelling.unit):
            texts[code] = spell_number(found[0])
            if len(found[0].as_tuple().digits) > 17 and Decimal(texts[code]) != found[0]:
                spelt.rounded.append(code)
        elif text.lower() in GAPS:
            spelt.gaps.append(code)
        else:
            spelt.strays.append(code)
            texts[code] = atom(text)
    spelt.rounded.extend(code for code in own.codes(coder.FLOAT) if len(texts[code]) > 24)
    for code in spelt.rounded:
        texts[code] = spell_float(float(texts[code]))


def _tidy(value: object) -> tuple[str, int]:
    """A date is the same with and without the time of midnight."""
    if value is None:
        return "", coder.EMPTY
    if type(value) in (date, datetime):
        return str(value).removesuffix(" 00:00:00"), coder.OTHER
    if type(value) not in (str, bool) and isinstance(value, (float, Real, Decimal)):
        return _tidy_number(value)
    text = f"x{value.hex()}" if isinstance(value, bytes) else str(value)
    text = unicodedata.normalize("NFC", text).replace("\r\n", "\n").replace("\xa0", " ")
    text = text.strip().removesuffix(" 00:00:00")
    if text[-1:].isdigit() and coder.form_of(narrow(text)) != coder.OTHER:
        text = narrow(text)
    return ("", coder.EMPTY) if text in _NULLS else (text, coder.form_of(text))


def _tidy_number(value: float | Real | Decimal) -> tuple[str, int]:
    if value != value:
        return "", coder.EMPTY
    if type(value) is float:
        text = spell_float(value)
    elif isinstance(value, Decimal | Integral):
        exact = Decimal(str(value))
        text = spell_number(exact)
        if exact.is_finite() and Decimal(text) != exact:
            text = f"{exact:.25e}"  # longer than any float, so that `spell` can tell
    else:  # as its text, or a float32 would show digits that it never had
        text = spell_float(float(str(value) if isinstance(value, np.floating) else value))
    return text, coder.FLOAT if "." in text else coder.WHOLE
