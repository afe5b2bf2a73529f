"""The table and the plot in docs/benchmarks.md."""

import os
import platform
import re
from collections.abc import Iterator, Sequence
from datetime import date
from itertools import groupby
from operator import attrgetter
from pathlib import Path

from benchmarks.measure import Row, Timing

PAGE = Path(__file__).parent.parent / "docs" / "benchmarks.md"
PLOT = PAGE.parent / "images" / "benchmarks.svg"
_RACED = ("Gaston", "SPMF", "TopKWY", "FP-growth")
_PEERS = (*_RACED, "Popper", "Aleph", "SWI-Prolog")
_IN_FULL = ("Findings", "Theories", "Answers that multiply")


def line(row: Row) -> str:
    ratio = f"{row.theirs.seconds / row.ours.seconds:,.2f}" if row.theirs else ""
    verdict = {None: "", True: ": met", False: ": **missed**"}[row.met]
    other = f"{row.peer}: {_figures(row.theirs)}" if row.theirs else ""
    return f"| {row.case} | {_figures(row.ours)} | {other} | {ratio} | {row.target}{verdict} |"


def write(rows: Sequence[Row]) -> None:
    """The comparisons to peers and the headline sections in full, and a line for each other."""
    beside = [row for row in rows if row.peer.startswith(_PEERS)]
    own = [row for row in rows if row not in beside]
    tables = {
        "peers": [f"Measured on {date.today()}: {_machine()}.", "", *_table(beside)],
        "targets": _table([row for row in own if row.section in _IN_FULL]),
        "checks": ["| Checks | Met | Missed |", "|---|--:|---|", *_summaries(own)],
    }
    text = PAGE.read_text("utf-8")
    for name, lines in tables.items():
        start, end = f"<!-- make bench: {name} -->\n", "<!-- make bench: end -->"
        before, rest = text.split(start)
        text = before + start + "".join(f"{one}\n" for one in lines) + rest[rest.index(end) :]
    PAGE.write_text(text, "utf-8")
    _plot([row for row in beside if row.peer.startswith(_RACED)])


def _table(rows: Sequence[Row]) -> list[str]:
    lines = ["| Case | mrdm | Beside it | Its time / ours | Target |", "|---|---|---|--:|---|"]
    for section, own in groupby(rows, attrgetter("section")):
        lines += [f"| **{section}** | | | | |", *map(line, own)]
    return lines


def _summaries(rows: Sequence[Row]) -> Iterator[str]:
    checks = (row for row in rows if row.section not in _IN_FULL and row.met is not None)
    for section, group in groupby(checks, attrgetter("section")):
        own = list(group)
        missed = [f"{row.case} ({_outcome(row)}; {row.target})" for row in own if not row.met]
        yield f"| {section} | {len(own) - len(missed)} of {len(own)} | {'; '.join(missed)} |"


def _outcome(row: Row) -> str:
    other = f" against {row.theirs.seconds:,.2f} s" if row.theirs else ""
    return _figures(row.ours) + other


def _figures(timing: Timing) -> str:
    memory = f", {timing.megabytes:,.0f} MiB" if timing.megabytes else ""
    return f"{timing.seconds:,.2f} s{memory}"


def _machine() -> str:
    model = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    processor = model[0] if model else platform.machine()
    python = platform.python_version()
    return f"{os.cpu_count()} cores of {processor}, {memory:.0f} GiB, Python {python}"


def _plot(rows: Sequence[Row]) -> None:
    if not rows:
        return
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    figure = Figure((7.5, 1 + 0.35 * len(rows)), layout="constrained")
    axes = figure.subplots()
    names = [f"{row.case.split(' (')[0]} ({row.peer})" for row in rows]
    bars = axes.barh(names, [row.theirs.seconds / row.ours.seconds for row in rows if row.theirs])
    axes.bar_label(bars, fmt="%.1f×", padding=3)
    axes.axvline(1, color="black", linewidth=0.8)
    axes.set_xlabel("How many times as fast as the peer, whole process")
    axes.invert_yaxis()
    axes.margins(x=0.1)
    axes.spines[["top", "right"]].set_visible(False)
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "mrdm"}):
        figure.savefig(PLOT, metadata={"Date": None})
