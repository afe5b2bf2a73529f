"""Where to cut a range of numbers or dates."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mrdm.logic.facts import Facts
from mrdm.logic.modes import Mode
from mrdm.logic.options import DEFAULT_BINS
from mrdm.logic.program import Program, Spread
from mrdm.logic.sheets import count_cells

_MARKS = 256


def draw_cut_points(
    mode: Mode, cells: NDArray[np.int32], program: Program, bins: int | None, *, dates: bool = False
) -> tuple[str, ...]:
    """The cut points of a mode. The program remembers what they were drawn from."""
    constants, counts = _in_order(*count_cells(cells), program.facts, dates)
    bins = bins or DEFAULT_BINS
    chosen = _cuts(counts, bins)
    points = tuple(program.facts.spell(constants[chosen]))
    # Each mark stands for the values from itself up to the next, so the own cuts stay exact.
    if len(counts) > _MARKS:
        marks = np.array(sorted({0, *chosen, *_cuts(counts, _MARKS)}))
        constants, counts = constants[marks], np.add.reduceat(counts, marks)
    spread = Spread((*program.facts.spell(constants),), (*counts.tolist(),), bins, dates)
    program.declared.spreads[mode] = spread
    return points


def pooled_cut_points(spreads: Sequence[Spread]) -> tuple[str, ...]:
    """Exact if no site has more than 256 different values, and else within 1/256 of the rows."""
    facts = Facts()
    cells = facts.number(constant for one in spreads for constant in one.constants)
    weights = np.bincount(cells, [count for one in spreads for count in one.counts]).astype(int)
    everything = np.arange(len(weights), dtype=np.int32)
    constants, counts = _in_order(everything, weights, facts, spreads[0].dates)
    return tuple(facts.spell(constants[_cuts(counts, min(one.bins for one in spreads))]))


def useful_cut_points(points: tuple[str, ...], spreads: Sequence[Spread]) -> tuple[str, ...]:
    """For `at least`, not the least value. Two values need no order, since each is a label."""
    size = len({constant for one in spreads for constant in one.constants})
    return () if size <= 2 else points[len(points) == size :]


def _in_order(
    constants: NDArray[np.int32], counts: NDArray[np.intp], facts: Facts, dates: bool
) -> tuple[NDArray[np.int32], NDArray[np.intp]]:
    """One constant for each different value, rising, and its rows. Others are left out."""
    values: NDArray[Any] = facts.names(constants) if dates else facts.values(constants)
    order = np.flatnonzero(values != "" if dates else ~np.isnan(values))
    order = order[np.argsort(values[order])]
    constants, counts, values = constants[order], counts[order], values[order]
    differs = values[1:] != values[:-1]
    if differs.all():
        return constants, counts
    starts = np.flatnonzero(np.append(True, differs))
    ends, firsts = np.append(starts[1:], len(order)), constants[starts]
    for at in np.flatnonzero(ends - starts > 1):  # such as 1 and 1.0
        equal = constants[starts[at] : ends[at]]
        firsts[at] = equal[facts.spell(equal).argmin()]
    return firsts, np.add.reduceat(counts, starts)


def _cuts(counts: NDArray[np.intp], bins: int) -> list[int]:
    """The values that start each of `bins` equal shares, after the first. All, if they are few."""
    if len(counts) <= bins:
        return list(range(len(counts)))
    ranks = counts.sum() * np.arange(1, bins) // bins
    # A cut at the least value would part nothing.
    return sorted({*np.maximum(counts.cumsum().searchsorted(ranks, "right"), 1).tolist()})
