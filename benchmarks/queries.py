"""Closed queries: the reference cases, the peers, threads and start-up.

MRDM_GASTON is the path of Gaston 1.1's binary. Without it, mrdm runs alone.
"""

import hashlib
import json
import os
from collections.abc import Iterator
from pathlib import Path

from benchmarks import peers
from benchmarks.cases import Case, reference
from benchmarks.measure import MRDM, Row, Timing, best_of, run

SECTION = "Closed queries"
EXAMPLES = Path(__file__).parent.parent / "examples"
# Seconds and GiB.
TARGETS = {
    "atoms-4": (0.5, None),
    "atoms-6": (1.5, 1),
    "atoms-7": (15, 2),
    "treebank-4": (2, None),
    "students-4": (0.4, None),
}


def mine(case: Case, scratch: Path, *options: object, repeats: int = 3) -> Timing:
    """The result is left in `scratch/result.jsonl`."""
    output = scratch / "result.jsonl"
    timing = best_of(repeats, [MRDM, "mine", *case.arguments, *options, "-o", output])
    case.check(output)
    return timing


def rows(shared: Path, scratch: Path) -> Iterator[Row]:
    yield from _subgraphs(shared, scratch)
    for name, (seconds, gigabytes) in TARGETS.items():
        case = reference(shared, name)
        ours = mine(case, scratch)
        met = ours.seconds <= seconds and ours.megabytes <= 1024 * (gigabytes or 1024)
        target = f"{seconds} s" + (f", {gigabytes} GiB" if gigabytes else "")
        yield Row(SECTION, _title(name, case.figures["queries"]), ours, target, met=met)
        if name == "atoms-6":
            theirs = peers.prolog_counting(case, scratch / "result.jsonl", scratch)
            met = 100 * ours.seconds <= theirs.seconds
            yield Row(SECTION, name, ours, "100× as fast", "SWI-Prolog, counting", theirs, met)
    for name in "treebank", "students":
        for max_vars in 5, 6:
            yield _deeper(reference(shared, f"{name}-4"), name, max_vars, scratch)
    for name, options in ("atoms-8", ["--max-vars", 8]), ("treebank-7", ["--max-vars", 7]):
        case = reference(shared, f"{name.split('-')[0]}-4")._replace(figures={})
        ours = mine(case, scratch, *options, repeats=2)
        digest = _digest(scratch)
        alone = mine(case, scratch, *options, "--jobs", 1, repeats=1)
        if _digest(scratch) != digest:
            raise RuntimeError(f"{name} depends on the number of threads")
        yield two_threads(_title(name, _header(scratch)["queries"]), ours, alone)
    for name, command, seconds in (
        ("`mrdm --help`", ["--help"], 0.15),
        ("`examples/family`", ["mine", EXAMPLES / "family"], 0.3),
    ):
        ours = best_of(9, [MRDM, *command])
        yield Row(SECTION, name, ours, f"{seconds} s", met=ours.seconds <= seconds)


def _subgraphs(shared: Path, scratch: Path) -> Iterator[Row]:
    binary = os.environ.get("MRDM_GASTON")
    by_rules = reference(shared, "graphs-all")
    run([MRDM, "split", *by_rules.files, "--parts", 1, "-o", scratch / "edges"])
    sources = {
        "nci1": reference(shared, "nci1").files[0],
        "graphs-all": scratch / "edges" / "part-1.pl",
    }
    for name, facts in sources.items():
        peers.write_graphs(facts, graphs := scratch / f"{name}.lg")
        case = reference(shared, name)._replace(files=[graphs])
        ours, queries = mine(case, scratch), case.figures["queries"]
        row = Row(SECTION, _title(name, queries), ours)
        if binary:
            count = _header(scratch)["min_count"]
            theirs = peers.gaston(binary, graphs, count, scratch / "result.jsonl", scratch)
            met = 5 * ours.seconds <= theirs.seconds
            row = row._replace(target="5× as fast", peer="Gaston 1.1", theirs=theirs, met=met)
        yield row
        if name == "nci1":
            yield two_threads(name, ours, mine(case, scratch, "--jobs", 1, repeats=2))
    yield Row(SECTION, "graphs-all, `edge` by rules", mine(by_rules, scratch))


def _deeper(case: Case, name: str, max_vars: int, scratch: Path) -> Row:
    """No reference figures exist, so Prolog checks a sample."""
    ours = mine(case._replace(figures={}), scratch, "--max-vars", max_vars)
    run([MRDM, "verify", *case.files, "--result", scratch / "result.jsonl", "--sample", 30])
    return Row(SECTION, _title(f"{name}-{max_vars}", _header(scratch)["queries"]), ours)


def two_threads(name: str, ours: Timing, alone: Timing) -> Row:
    met = 1.8 * ours.seconds <= alone.seconds
    return Row(SECTION, f"{name}, two threads", ours, "1.8× as fast", "one thread", alone, met)


def _digest(scratch: Path) -> bytes:
    with (scratch / "result.jsonl").open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()


def _header(scratch: Path) -> dict[str, int]:
    with (scratch / "result.jsonl").open() as file:
        return json.loads(file.readline())


def _title(name: str, queries: int) -> str:
    return f"{name} ({queries:,} queries)"
