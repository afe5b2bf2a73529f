"""Popper's tasks, from the start of the process to their relations at six variables."""

import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measure import Row, best_of

SECTION = "Loading"


def rows(shared: Path, scratch: Path) -> Iterator[Row]:
    for task in ("imdb3", "iggp-gt-chicken-goal", "robots-linear"):
        script = f"import mrdm; mrdm.load({str(shared / 'data/popper' / task)!r}).relations(6)"
        ours = best_of(3, [sys.executable, "-c", script])
        title = f"Popper's {task}, with its rules evaluated"
        yield Row(SECTION, title, ours, "0.5 s", met=ours.seconds <= 0.5)
