"""Where to cut a range of numbers."""

import numpy as np
from numpy.typing import NDArray

from mrdm.logic.facts import Facts
from mrdm.logic.options import DEFAULT_BINS


def choose_cut_points(cells: NDArray[np.int32], facts: Facts, bins: int | None) -> tuple[str, ...]:
    """The numbers among `cells` that start each of `bins` equal shares, after the first share.

    With no more different numbers than bins, each is a cut point. The order of cells is no matter.
    """
    bins = bins or DEFAULT_BINS
    constants, counts = np.unique(cells, return_counts=True)
    values = facts.values(constants)
    order = np.argsort(values)[: np.count_nonzero(~np.isnan(values))]
    constants, counts, values = constants[order], counts[order], values[order]
    levels, starts = np.unique(values, return_index=True)
    if len(levels) > bins:
        ranks = counts.sum() * np.arange(1, bins) // bins
        chosen = np.add.reduceat(counts, starts).cumsum().searchsorted(ranks, "right")
        # A cut at the least number would part nothing.
        levels = levels[np.unique(chosen.clip(1))]
    ranges = zip(values.searchsorted(levels), values.searchsorted(levels, "right"), strict=True)
    return tuple(min(facts.spell(constants[start:end])) for start, end in ranges)
