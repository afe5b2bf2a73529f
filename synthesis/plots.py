"""The comparison as a figure. This needs matplotlib."""

import numpy as np
from matplotlib.figure import Figure

from synthesis.comparison import Comparison
from synthesis.items import word

LONGEST_LABEL = 50


def plot_comparison(comparison: Comparison, best: int = 30) -> Figure:
    """Pooled and synthesized normalized utility, side by side, of the `best` patterns."""
    shown, columns = comparison.pooled[:best], comparison.columns()
    labels = [" ".join(map(word, items)) for items in shown.spelled(shown.shown_labels())]
    rows = np.arange(len(shown))
    figure = Figure(figsize=(8, 1.6 + 0.25 * len(shown)), layout="constrained")
    axes = figure.subplots()
    axes.barh(rows - 0.2, columns["pooled_normalized"][:best], 0.4, label="pooled (exact)")
    axes.barh(rows + 0.2, columns["normalized_utility"][:best], 0.4, label="synthesized (estimate)")
    axes.set_yticks(rows, [_shortened(label) for label in labels], parse_math=False)
    axes.set_ylim(max(len(shown), 1) - 0.4, -0.6)
    axes.set_xlabel("normalized utility")
    deviation = comparison.average_deviation
    title = "No pattern" if deviation is None else f"Average deviation {deviation:.4f}"
    axes.set_title(
        f"{title}; {len(comparison.missed):,} missed, {len(comparison.invented):,} invented"
    )
    figure.legend(loc="outside lower center", ncols=2, frameon=False)
    return figure


def _shortened(label: str) -> str:
    return label if len(label) <= LONGEST_LABEL else label[: LONGEST_LABEL - 1] + "…"
