"""Databases whose answers multiply: through hubs, along branches, and around dense cycles."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks import shapes
from benchmarks.measure import MRDM, Row, best_of, run

SECTION = "Answers that multiply"
# The size, the options and the seconds of each shape that `cases/shapes.py` writes.
TARGETS = {
    "hub": (100_000, ["--key", "customer"], 3),
    "town": (30_000, [], 5),
    "events": (200, [], 10),
    "branches": (200, ["--max-vars", 6], 5),
}
VARIANTS = (
    (shapes.shops, "100,000 customers and products at 20 shops", 700_000, []),
    (shapes.towns, "30,000 people in three towns", 180_000, []),
    (shapes.accounts, "branches of 200 with two attributes", 360_000, ["--max-vars", 6]),
)


def rows(shared: Path, scratch: Path) -> Iterator[Row]:
    for name, (size, options, seconds) in TARGETS.items():
        run([sys.executable, shared / "cases" / "shapes.py", name, size, scratch / name])
        yield _mine(f"`{name}`, {size:,}", [scratch / name, *options], scratch, seconds)
    options = ["--max-vars", 6, "--distinct", "--min-count", 300]
    yield _mine("citeseer, 6 variables", [shared / "cases" / "citeseer", *options], scratch, 20)
    for shape, title, size, options in VARIANTS:
        yield _mine(title, [shapes.write(shape, size, scratch), *options], scratch)


def _mine(title: str, arguments: list[object], scratch: Path, seconds: int | None = None) -> Row:
    output = scratch / "result.jsonl"
    ours = best_of(2, [MRDM, "mine", *arguments, "-o", output])
    with output.open() as file:
        row = Row(SECTION, f"{title} ({json.loads(file.readline())['queries']:,} queries)", ours)
    if seconds is None:
        return row
    met = ours.seconds <= seconds and ours.megabytes <= 1024
    return row._replace(target=f"{seconds} s, 1 GiB", met=met)
