"""`python -m benchmarks [SECTION...]`. The docs are rewritten once every section has been run."""

import os
import pickle
import sys
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import report
from benchmarks.measure import Row

KEPT = Path(__file__).parent.parent / "build" / "bench"  # the latest rows of each section
SECTIONS = (
    "queries",
    "answers",
    "baskets",
    "findings",
    "theories",
    "partitions",
    "views",
    "utility",
    "readers",
    "tasks",
    "breadth",
    "discovery",
)


def measure(section: str, shared: Path) -> list[Row]:
    rows = []
    with TemporaryDirectory() as scratch:
        for row in import_module(f"benchmarks.{section}").rows(shared, Path(scratch)):
            print(report.line(row), flush=True)
            rows.append(row)
    return rows


def main(sections: list[str]) -> None:
    if "MRDM_SHARED" not in os.environ:
        sys.exit("Set MRDM_SHARED to the folder of public data sets; see docs/benchmarks.md")
    if unknown := set(sections) - set(SECTIONS):
        sys.exit(f"There is no section {min(unknown)}; there are {', '.join(SECTIONS)}")
    shared = Path(os.environ["MRDM_SHARED"]).resolve()
    KEPT.mkdir(parents=True, exist_ok=True)
    for section in sections or SECTIONS:
        (KEPT / section).write_bytes(pickle.dumps(measure(section, shared)))
    if all((KEPT / section).exists() for section in SECTIONS):
        report.write([row for one in SECTIONS for row in pickle.loads((KEPT / one).read_bytes())])


if __name__ == "__main__":
    main(sys.argv[1:])
