"""`show`, `rules`, `lattice` and `features` on a large result, against the time to mine it."""

import csv
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks import shapes
from benchmarks.cases import reference
from benchmarks.measure import MRDM, Row, best_of, run

CASE = "atoms-6"
REPEATS = 3
SHOW_SECONDS = 1
TIMES_MINING = 3
SECTION = "Views of a result"
SHAPES = {
    "hub": (100_000, ["--key", "customer"]),
    "town": (30_000, []),
    "events": (200, []),
    "branches": (200, ["--max-vars", "6"]),
}


def rows(shared: Path, scratch: Path) -> Iterator[Row]:
    with (shared / "cases" / "queries.tsv").open() as table:
        (case,) = (row for row in csv.DictReader(table, delimiter="\t") if row["name"] == CASE)
    data = [shared / name for name in case["files"].split()]
    result, graph, columns = (scratch / f"views.{end}" for end in ("jsonl", "graphml", "csv"))
    mining = best_of(REPEATS, [MRDM, "mine", *data, *case["options"].split(), "-o", result])

    show = best_of(REPEATS, [MRDM, "show", result])
    _check("show", show.stdout == mining.stdout)
    yield Row(SECTION, f"{CASE}: show", show, f"{SHOW_SECONDS} s", met=show.seconds <= SHOW_SECONDS)

    features = [MRDM, "features", *data, "--result", result, "-o", columns]
    timings = {
        "lattice, as GraphML": best_of(REPEATS, [MRDM, "lattice", result, "-o", graph]),
        "lattice, as HTML": best_of(REPEATS, [MRDM, "lattice", result, "-o", scratch / "v.html"]),
        "rules, as CSV": best_of(REPEATS, [MRDM, "rules", result, "--format", "csv"]),
        "features": best_of(REPEATS, features),
    }
    _check("lattice", len(re.findall(rb"<node\b", graph.read_bytes())) == int(case["queries"]))
    rules = list(csv.DictReader(timings["rules, as CSV"].stdout.splitlines()))
    _check("rules", bool(rules) and all(0.8 <= float(rule["confidence"]) <= 1 for rule in rules))
    chosen = _columns(columns)
    run([*features, "--keep", "all"])
    every = _columns(columns)
    _check("features", sum(column.count("1") for column in every) == int(case["counts"]))
    _check("features", sorted(chosen) == sorted(set(every)))

    target = f"within {TIMES_MINING}× of mining"
    for name, timing in timings.items():
        met = timing.seconds <= TIMES_MINING * mining.seconds
        yield Row(SECTION, f"{CASE}: {name}", timing, target, "mrdm mine", mining, met)
    yield from _largest(shared, scratch)
    yield from _multiplying(shared, scratch)


def _largest(shared: Path, scratch: Path) -> Iterator[Row]:
    result = scratch / "largest.jsonl"
    mining = run([MRDM, "mine", *reference(shared, "atoms-7").arguments, "-o", result])
    ours = best_of(2, [MRDM, "rules", result])
    yield Row(SECTION, "atoms-7: rules", ours, "", "mrdm mine", mining)


def _multiplying(shared: Path, scratch: Path) -> Iterator[Row]:
    """Features where answers multiply. Large keys get the queries of a small database."""
    result, cases = scratch / "shape.jsonl", []
    for shape, (size, options) in SHAPES.items():
        run([sys.executable, shared / "cases" / "shapes.py", shape, size, scratch / shape])
        cases.append((f"{shape} {size:,}", scratch / shape, scratch / shape, options))
    small, large = (shapes.write(shapes.large_keys, size, scratch) for size in (2000, 10**6))
    cases.append(("keys with 50,000 objects, distinct", small, large, ["--distinct"]))
    for name, mined, data, options in cases:
        run([MRDM, "mine", mined, *options, "-o", result])
        for flags in [], ["--counts"]:
            command = [MRDM, "features", data, "--result", result, "-o", scratch / "shape.csv"]
            yield Row(SECTION, " ".join([f"{name}: features", *flags]), run([*command, *flags]))


def _columns(path: Path) -> list[str]:
    with path.open(newline="") as file:
        _, *table = csv.reader(file)
    return ["".join(column) for column in zip(*table, strict=True)][1:]


def _check(command: str, is_right: bool) -> None:
    if not is_right:
        raise RuntimeError(f"{CASE}: {command} gave a wrong result")
