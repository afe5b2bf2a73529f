"""`show`, `rules`, `lattice` and `features` on a large result, against the time to mine it."""

import csv
import re
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measure import MRDM, Row, best_of, run

CASE = "atoms-6"
REPEATS = 3
SHOW_SECONDS = 1
TIMES_MINING = 3
SECTION = "Views of a result"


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


def _columns(path: Path) -> list[str]:
    with path.open(newline="") as file:
        _, *table = csv.reader(file)
    return ["".join(column) for column in zip(*table, strict=True)][1:]


def _check(command: str, is_right: bool) -> None:
    if not is_right:
        raise RuntimeError(f"{CASE}: {command} gave a wrong result")
