"""Findings as columns, in plain words, and as a plot."""

import math
from typing import TYPE_CHECKING
lazy from textwrap import fill

import numpy as np
from numpy.typing import NDArray

from mrdm.runtime.extras import needs_extra
from mrdm.storage.findings import FindingSet
from mrdm.views.listing import Columns, query_columns

if TYPE_CHECKING:
    from matplotlib.figure import Figure

ALPHA = 0.05
REAL, CHANCE, UNTESTED = "real", "could be chance", "not tested"
_Z = 1.96  # for 95%
_LABEL_WIDTH = 60


def verdict(adjusted_p: float | None) -> str:
    return UNTESTED if adjusted_p is None else REAL if adjusted_p <= ALPHA else CHANCE


def finding_columns(findings: FindingSet, indexes: NDArray[np.intp]) -> Columns:
    """A target of classes has a `rate`, and one of numbers a `mean`."""
    columns, aim = query_columns(findings.queries, indexes), findings.aim
    for measure in ("wracc", "chi2", "lift"):  # those are of whatever class a query favours
        columns.pop(measure, None)
    figures = [findings.figures[index] for index in indexes.tolist()]
    name, sign = "rate" if aim.classes else "mean", -1 if aim.direction == "low" else 1
    shares = zip(columns["support"], figures, strict=True)
    return columns | {
        name: [own.mean for own in figures],
        f"base_{name}": [aim.mean] * len(figures),
        "wracc": [sign * share * (own.mean - aim.mean) for share, own in shares],
        "p": [own.p for own in figures],
        "adjusted_p": [own.adjusted_p for own in figures],
        "verdict": [verdict(own.adjusted_p) for own in figures],
    }


def conclusion(findings: FindingSet) -> str:
    verdicts = [verdict(own.adjusted_p) for own in findings.figures]
    if UNTESTED in verdicts:
        return "There was no time to test these against chance, so any of them could be chance."
    if REAL not in verdicts:
        return "Nothing here is better than chance."
    real = verdicts.count(REAL)
    which = f"{real} of {len(verdicts)}" if real < len(verdicts) else "All" if real > 1 else "It"
    return (
        f"{which} {'is' if real == 1 else 'are'} real: in at most {ALPHA:.0%} of 1,000 shuffles of "
        "the target did any query do as well."
    )


def in_words(findings: FindingSet, index: int) -> str:
    """One finding's interval and significance."""
    own, aim = findings.figures[index], findings.aim
    name, style = (f"rate of {aim}", ".1%") if aim.classes else ("mean", ".4g")
    low, high = interval(findings, index)
    tested = "" if own.adjusted_p is None else f", and {own.adjusted_p:.3f} allowing for the search"
    return (
        f"{verdict(own.adjusted_p).capitalize()}: p is {max(own.p, 1e-300):.2g} by itself{tested}. "
        f"The {name} is {own.mean:{style}} (95% interval {low:{style}} to {high:{style}}), and "
        f"{aim.mean:{style}} among all keys. On new data the gap will mostly be smaller."
    )


def interval(findings: FindingSet, index: int) -> tuple[float, float]:
    """Wilson's 95% interval for a rate, and the normal one for a mean."""
    count, (mean, deviation, *_) = int(findings.queries.counts[index]), findings.figures[index]
    if not findings.aim.classes:
        half = _Z * deviation / math.sqrt(max(1, count - 1))
        return mean - half, mean + half
    extra = _Z**2 / count
    middle, half = mean + extra / 2, math.sqrt(extra * (mean * (1 - mean) + extra / 4))
    return (middle - half) / (1 + extra), (middle + half) / (1 + extra)


def plot_findings(findings: FindingSet) -> Figure:
    with needs_extra("plot"):
        from matplotlib.figure import Figure

    aim, count = findings.aim, len(findings.figures)
    columns = finding_columns(findings, np.arange(count))
    labels = [fill(text.partition(", ")[2], _LABEL_WIDTH) for text in columns["query"]]
    row_height = 0.2 + 0.16 * max((1 + label.count("\n") for label in labels), default=1)
    figure = Figure(figsize=(10, 1.4 + row_height * count), layout="constrained")
    axes = figure.subplots()
    axes.axvline(aim.mean, color="grey", linestyle="--", label="all keys")
    for word, colour in (REAL, "C0"), (CHANCE, "darkgrey"), (UNTESTED, "darkgrey"):
        if rows := [row for row in range(count) if columns["verdict"][row] == word]:
            lows, highs = np.transpose([interval(findings, row) for row in rows])
            axes.hlines(rows, lows, highs, colour)
            means = [findings.figures[row].mean for row in rows]
            axes.plot(means, rows, "o", color=colour, label=word)
    axes.set_yticks(range(count), labels, parse_math=False, fontsize=8)
    axes.set_ylim(max(count, 1) - 0.5, -0.5)
    measured = f"rate of {aim}" if aim.classes else "mean"
    axes.set_xlabel(f"{measured}, with its 95% interval", parse_math=False)
    figure.legend(loc="outside lower center", ncols=3, frameon=False)
    return figure
