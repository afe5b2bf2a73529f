"""Cut points that people can read: the roundest value that parts the rows about as well."""

import math
from decimal import Decimal
from typing import NamedTuple

import numpy as np

from mrdm.grounding.derived.joins import Numbers
from mrdm.grounding.derived.values import spell_number
from mrdm.grounding.inference.survey import FEW
from mrdm.logic.constants import atom

_SLACK = 0.1  # of a bin


class Cut(NamedTuple):
    """A cut at `best`, for which any point above `low` and up to `high` would do."""

    low: float
    best: float
    high: float


def equal_shares(ranked: Numbers, bins: int) -> list[Cut]:
    """For sorted numbers. A cut that falls among the least ones moves up to the next value."""
    count, cuts = len(ranked), []
    first = int(ranked.searchsorted(ranked[0], "right"))
    slack = int(_SLACK * count / bins)
    for share in range(1, bins if first < count else 0):
        at = max(first, int(ranked.searchsorted(ranked[count * share // bins])))
        low = ranked[max(at - slack, first) - 1]
        cuts.append(Cut(low, ranked[at], ranked[min(at + slack, count - 1)]))
    return list(dict.fromkeys(cuts))


def round_point(cut: Cut, ranked: Numbers, *, dates: bool) -> float:
    """Among a few values, one of them."""
    if np.count_nonzero(ranked[1:] != ranked[:-1]) < FEW or not np.isfinite(cut).all():
        return float(cut.best)
    points = _round_dates(cut.best) if dates else _round_numbers(cut)
    return next((point for point in points if cut.low < point <= cut.high), float(cut.best))


def spell_point(point: float, *, dates: bool) -> str:
    if not dates:
        return spell_number(point)
    moment = np.datetime64(int(point), "us").item()
    return atom(moment.isoformat(" ").removesuffix(" 00:00:00"))


def _round_numbers(cut: Cut) -> list[float]:
    """
    >>> _round_numbers(Cut(61, 68, 74))[:9]
    [0.0, 100.0, 0.0, 50.0, 100.0, 70.0, 60.0, 70.0, 65.0]
    """
    best, points = Decimal(float(cut.best)), [0.0]
    largest = math.ceil(math.log10(max(abs(cut.low), abs(cut.high))))
    for power in range(largest, largest - 15, -1):
        for step in (Decimal(1).scaleb(power), Decimal(5).scaleb(power - 1)):
            both = (math.floor(best / step) * step, math.ceil(best / step) * step)
            points += map(float, sorted(both, key=lambda point: abs(point - best)))
    return points


def _round_dates(best: float) -> list[float]:
    points = []
    for unit in "YMDhms":
        start = np.datetime64(int(best), "us").astype(f"datetime64[{unit}]")
        ends = start + np.arange(2).astype(f"timedelta64[{unit}]")
        both = ends.astype("datetime64[us]").astype(np.int64).tolist()
        points += sorted(map(float, both), key=lambda point: abs(point - best))
    return points
