"""Numbers as people and programs write them in tables, with either decimal mark."""

import re
from decimal import Decimal
from numbers import Real

import numpy as np

from mrdm.logic.constants import number

# As in `is_whole`, no number has a leading zero.
_SPACES = " '\u2019\u202f"
NUMBER = {
    mark: re.compile(
        rf"[-+\u2212]?(?:(?:0|[1-9]\d{{0,99}}|[1-9]\d{{0,2}}(?:[{group}{_SPACES}]\d{{3}}){{1,30}})"
        rf"(?:[{mark}]\d{{1,99}})?|[{mark}]\d{{1,99}})(?:[eE][-+]\d\d?)?",
        re.ASCII,
    )
    for mark, group in (".,", ",.")
}
_TO_PYTHON = {
    mark: str.maketrans(f"{mark}\u2212", ".-", group + _SPACES) for mark, group in (".,", ",.")
}
_EXACT = 2**53
_NARROW = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}


def is_number(text: str) -> bool:
    return bool(NUMBER["."].fullmatch(text) or NUMBER[","].fullmatch(text))


def spell_value(value: object) -> str | None:
    """The spelling of a number or a missing value, and None for what is read as text."""
    if value is None:
        return ""
    if isinstance(value, bool) or not isinstance(value, Real | Decimal):
        return None
    return str(value) if isinstance(value, np.integer) else _spell_float(float(str(value)))


def _spell_float(value: float) -> str:
    """12.0 is 12, since one gap turns a column of whole numbers into floats."""
    if value != value:
        return ""
    return str(int(value)) if value.is_integer() and abs(value) <= _EXACT else number(value)


def narrow(text: str) -> str:
    """East Asian keyboards type letters and digits in full width."""
    return text.translate(_NARROW)


def spell_numeral(text: str, mark: str) -> str:
    """`text` fits `NUMBER[mark]`."""
    numeral = text.translate(_TO_PYTHON[mark])
    is_int = "." not in numeral and "e" not in numeral.lower()
    return str(int(numeral)) if is_int else _spell_float(float(numeral))
