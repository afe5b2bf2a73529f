"""Exact amounts. Arrays hold whole `units`, each worth 10 ** -`scale`."""

import re
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mrdm.errors import MrdmError

type Amount = int | Decimal
type Number = int | float | str | Decimal | Fraction
type Int32s = NDArray[np.int32]
type Int64s = NDArray[np.int64]

MAX_DECIMALS = 18
MAX_UNITS = 2**62  # for the sum of all absolute values, so that no bound can overflow

_DECIMAL = re.compile(r"([+-]?)(?=\.?\d)(\d{0,60})(?:\.(\d{0,60}))?(?:[eE]([+-]?\d{1,2}))?", re.A)
_RATIO = re.compile(r"\d{1,18}/[1-9]\d{0,17}")


def as_text(value: object) -> str:
    """A float is read to the digits that it holds reliably, so that 3 * 0.1 is 0.3."""
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() else f"{value:.15g}"
    return str(value).strip()


def parse_units(text: str) -> tuple[int, int] | None:
    """The units and the least scale of a decimal number, or None if `text` is not one."""
    match = _DECIMAL.fullmatch(text)
    if match is None:
        return None
    sign, whole, fraction, exponent = match.groups("")
    units, scale = int(sign + whole + fraction), len(fraction) - int(exponent or 0)
    while scale > 0 and units % 10 == 0:
        units, scale = units // 10, scale - 1
    return (units, scale) if scale >= 0 else (units * 10**-scale, 0)


def exact(value: Number, what: str) -> Fraction:
    """`value` as a fraction. Text may be a decimal, or a ratio such as 2/3."""
    text = as_text(value)
    if isinstance(value, Fraction) or _DECIMAL.fullmatch(text) or _RATIO.fullmatch(text):
        return Fraction(text)
    raise MrdmError(f"{what} must be a number such as 20000 or 0.5, not {text!r}")


def positive(value: Number, what: str) -> Fraction:
    number = exact(value, what)
    if number <= 0:
        raise MrdmError(f"{what} must be above 0, not {value}")
    return number


def amount(units: int, scale: int) -> Amount:
    return Decimal(f"{units}e-{scale}") if scale else units


def amounts(units: Int64s, scale: int) -> NDArray[Any]:
    return np.array([amount(each, scale) for each in units.tolist()], object) if scale else units


def check_sums(magnitude: int, scale: int, where: str) -> None:
    """Refuse utilities whose absolute values add up to `magnitude` units, if that is too many."""
    if magnitude >= MAX_UNITS or scale > MAX_DECIMALS:
        raise MrdmError(
            f"{where}: at {scale} decimal places, sums of these utilities would overflow; "
            "round them, or use a larger unit"
        )


def rescaled(units: Sequence[Int64s], scales: Sequence[int], where: str) -> tuple[Int64s, int]:
    """Several arrays of units as one, at the finest of their scales."""
    finest = max(scales)
    factors = [10 ** (finest - scale) for scale in scales]
    for part, factor in zip(units, factors, strict=True):
        check_sums(int(np.abs(part).max(initial=0)) * factor, finest, where)
    return np.concatenate([part * by for part, by in zip(units, factors, strict=True)]), finest
