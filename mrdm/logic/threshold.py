"""How many keys make a query frequent."""

import math
from decimal import Decimal, InvalidOperation
from fractions import Fraction
from numbers import Integral
from typing import NamedTuple, TypeAlias

from mrdm.errors import MrdmError

Share: TypeAlias = str | float | Fraction


class Threshold(NamedTuple):
    """A share of the keys or, if that is None, at `least` so many. Shares are exact.

    >>> Threshold.of(0.1, None).count_for(230)
    23
    """

    share: Fraction | None
    least: int = 1

    @classmethod
    def of(cls, min_support: Share | None, min_count: int | None) -> "Threshold | None":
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


def parse_share(value: Share) -> Fraction:
    """`10%` or `0.1`. A bare 1 could mean one key or all of them, so it is refused."""
    text = str(value).strip()
    is_percentage = text.endswith("%")
    try:
        number = value if isinstance(value, Fraction) else _fraction(text.removesuffix("%"))
    except (InvalidOperation, ValueError, OverflowError):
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


def _fraction(text: str) -> Fraction:
    number = Decimal(text)
    if abs(number.adjusted()) > 100:
        raise OverflowError
    return Fraction(number)
