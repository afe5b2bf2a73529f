"""Numbers as people and programs write them in tables, with either decimal mark."""

import math
import re
import unicodedata
from decimal import Decimal, InvalidOperation

from mrdm.logic.constants import number

MARKS = (".", ",")

_EXACT = 2**53
_LONGEST = 101
# Only a sieve, which spares most text the work below.
_NUMERAL = re.compile(r"([A-Z]{1,2}\$)?[\W\d]+([eE\uff25\uff45][\W\d]+)?|\W*(?i:inf(inity)?)")
_SIGNS = str.maketrans("\u2212\u2019\u202f\xa0'", "-    ")
_NARROW = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}


def narrow(text: str) -> str:
    """East Asian keyboards type letters and digits in full width."""
    return text.translate(_NARROW)


def read_number(text: str, mark: str) -> tuple[Decimal, str] | None:
    """The exact value and the unit, if any. A leading zero makes a code, which is no number.

    >>> read_number("($1,050.25)", "."), read_number("1,2E7", ","), read_number("007", ".")
    ((Decimal('-1050.25'), '$'), (Decimal('1.2E+7'), ''), None)
    """
    if len(text) > _LONGEST or not _NUMERAL.fullmatch(text):
        return None
    text, unit = _without_unit(narrow(text).translate(_SIGNS))
    if text.startswith("(") and text.endswith(")"):
        text = f"-{text[1:-1].strip()}"
    if text == "-" and unit not in ("", "%"):  # zero, in Excel's format for accounts
        text = "0"
    sign = text[:1] if text.startswith(("+", "-")) else ""
    whole, point, rest = text[len(sign) :].partition(mark)
    first, *groups = whole.replace("," if mark == "." else ".", " ").split(" ")
    # India has groups of two before the last.
    is_grouped = groups and 0 < len(first) <= 3 and first[0] != "0" and len(groups[-1]) == 3
    if groups and not (is_grouped and {*map(len, groups[:-1])} in ({2}, {3}, set())):
        return None
    if (first[:1] == "0" and first[1:2].isdigit()) or not text.isascii() or " " in rest:
        return None
    try:
        value = Decimal(f"{sign}{first}{''.join(groups)}{point and '.'}{rest}")
    except InvalidOperation:
        return None
    is_code = value.is_nan() or text == "-0" or len(first) >= _LONGEST
    return None if is_code or math.isinf(value) != value.is_infinite() else (value, unit)


def _without_unit(text: str) -> tuple[str, str]:
    """A currency or percent sign stands before or after all the digits."""
    for at, char in enumerate(text):
        if not char.isdigit() and (char == "%" or unicodedata.category(char) == "Sc"):
            before, after = text[:at].strip(), text[at + 1 :].strip()
            if char == "$" and len(before) <= 2 and before.isalpha() and before.isupper():
                return after, before + char  # R$, US$
            if before in ("", "-", "+", "(") or after in ("", ")"):
                return before + after, char
    return text, ""


def spell_number(value: Decimal) -> str:
    """A whole number is exact. Any other becomes the nearest float, as it would in Prolog."""
    if value.is_finite() and value == value.to_integral_value():
        is_power = value.as_tuple().exponent > 0 and Decimal(repr(float(value))) == value  # type: ignore[operator]
        if not is_power:
            return str(int(value))
    return spell_float(float(value))


def spell_float(value: float) -> str:
    """12.0 is 12, since one gap turns a column of whole numbers into floats."""
    return str(int(value)) if value.is_integer() and abs(value) <= _EXACT else number(value)
