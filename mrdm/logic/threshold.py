"""How many keys make a query frequent."""

import math
from collections.abc import Mapping
from decimal import Decimal, InvalidOperation
from fractions import Fraction
from numbers import Integral, Rational, Real
from typing import NamedTuple

from mrdm.errors import MrdmError, warn

type Share = str | float | Fraction


class Threshold(NamedTuple):
    """A share of the keys or, if that is None, at `least` so many. Shares are exact.

    >>> Threshold.of(0.1, None).count_for(230)
    23
    """

    share: Fraction | None
    least: int = 1

    @classmethod
    def of(cls, min_support: Share | None, min_count: int | None) -> Threshold | None:
        if min_support is not None and min_count is not None:
            raise MrdmError("give --min-support or --min-count, not both")
        if min_support is not None:
            return cls(parse_share(min_support))
        if min_count is None:
            return None
        if not isinstance(min_count, Integral) or min_count < 1:
            raise MrdmError(f"--min-count must be a whole number from 1 up, not {min_count}")
        return cls(None, int(min_count))

    def count_for(self, keys: int) -> int:
        return self.least if self.share is None else max(1, math.ceil(self.share * keys))


DEFAULT_THRESHOLD = Threshold(Fraction(1, 10))


def default_threshold(classes: Mapping[str, int]) -> Threshold:
    """10% of the keys or, if that is more than there are positive examples, 10% of those."""
    positives, least = classes.get("pos", 0), DEFAULT_THRESHOLD.count_for(sum(classes.values()))
    if not 0 < positives < least:
        return DEFAULT_THRESHOLD
    count = DEFAULT_THRESHOLD.count_for(positives)
    warn(
        f"10% of the keys is {least:,}, more than the {positives:,} positives, so the threshold is "
        f"10% of those: {count:,}. For another, give --min-support or --min-count"
    )
    return Threshold(None, count)


def parse_share(value: Share) -> Fraction:
    """`10%`, `0.1` or `5/6`. A bare 1 could mean one key or all of them, so it is refused."""
    text = str(value).strip()
    is_percentage = text.endswith("%")
    try:
        number = value if isinstance(value, Fraction) else _fraction(text.removesuffix("%"))
        is_single = isinstance(value, Real) and not isinstance(value, float | Rational)
        number = (
            number if isinstance(value, Fraction) else _simplest(number, 7 if is_single else 15)
        )
    except InvalidOperation, ValueError, OverflowError, ZeroDivisionError:
        raise MrdmError(f"--min-support takes a share such as 10% or 0.1, not {text}") from None
    share = number / 100 if is_percentage else number
    if share >= 1 and not is_percentage and not isinstance(value, Fraction):
        raise MrdmError(
            f"--min-support {text} is ambiguous: for a number of keys use --min-count "
            f"{math.ceil(share)}, and for a share use a percentage such as 5% or 100%"
        )
    if not 0 < share <= 1:
        raise MrdmError(
            f"--min-support must be above 0% and at most 100%, not {text}; "
            "--min-count 1 finds every query that has an answer"
        )
    return share


def percentage(share: Fraction) -> str:
    return f"{float(100 * share):g}%"


def _simplest(number: Fraction, digits: int) -> Fraction:
    """The simple fraction that a float with so many good digits stands for.

    >>> print(_simplest(Fraction(5 / 6), 15), _simplest(Fraction("0.8333"), 15))
    5/6 8333/10000
    """
    near = (number.limit_denominator(10**power) for power in range(digits))
    return next((one for one in near if abs(one - number) * 10**digits <= abs(number)), number)


def _fraction(text: str) -> Fraction:
    if "/" in text:
        return Fraction(*map(int, text.split("/", 1)))
    number = Decimal(text)
    if abs(number.adjusted()) > 100:
        raise OverflowError
    return Fraction(number)
