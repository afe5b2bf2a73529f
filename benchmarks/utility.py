"""High-utility itemsets: against SPMF, and several sources against their pooled data.

MRDM_SPMF_JAR is the path of SPMF's jar. Without it, mrdm runs alone.
"""

import csv
import hashlib
import os
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from pathlib import Path

from benchmarks.measure import MRDM, Row, Timing, best_of

REPEATS = 3
SPMF_SECONDS = 60
SPEED_UP = 5
TOP_SECONDS = 1
SLOW_DOWN = 5

# The algorithm that is likely to win goes first, since it sets the time limit of the others.
DENSE = ("EFIM", "HMiner", "D2HUP", "FHM")
SPARSE = ("D2HUP", "FHM", "HMiner", "EFIM")
SINGLE = [
    ("retail", 2_500, SPARSE),
    ("retail", 20_000, SPARSE),
    ("bms", 2_260_000, DENSE),
    ("foodmart", 2_000, SPARSE),
    ("chess", 350_000, DENSE),
    ("mushroom", 100_000, DENSE),
    ("connect", 14_000_000, DENSE),
]
# With the number of closed itemsets, and the sum of their utilities.
CLOSED = [("chess", 450_000, (36_684, 17_950_249_515)), ("mushroom", 100_000, (5_337, 839_290_746))]
SEVERAL = [
    ("chess", 550_000, [1] * 4),
    ("chess", 550_000, [1] * 16),
    ("bms", 2_260_000, [1] * 4),
    ("retail", 20_000, [70, 20, 9, 1]),
]


class Case:
    """One data set at one threshold, and the digest of its right result."""

    def __init__(
        self, shared: Path, scratch: Path, name: str, threshold: int, closed: object = None
    ) -> None:
        self.title = f"{name} at {threshold:,}" + (", closed" if closed else "")
        self.data = shared / "data" / "utility" / f"{name}.txt"
        self.threshold = threshold
        self.output = scratch / "itemsets.txt"
        self.options = ["--min-utility", threshold, *(["--closed"] if closed else [])]
        self.summarize = _totals if closed else _digest
        with (shared / "cases" / "itemsets.tsv").open() as table:
            self.digest = closed or next(
                row["sha256"]
                for row in csv.DictReader(table, delimiter="\t")
                if (Path(row["file"]).stem, int(row["min_utility"])) == (name, threshold)
            )

    def mrdm(self, files: Sequence[Path]) -> Timing:
        command = [MRDM, "utility", "mine", *files, *self.options, "-o", self.output]
        return self._checked(best_of(REPEATS, command), "mrdm")

    def spmf(self, jar: str, algorithms: Sequence[str]) -> tuple[Timing, str] | None:
        """The fastest algorithm. One that is well behind the best so far is stopped."""

        def command(algorithm: str) -> list[object]:
            return ["java", "-jar", jar, "run", algorithm, self.data, self.output, self.threshold]

        finished: list[tuple[Timing, str]] = []
        for algorithm in algorithms:
            limit = 1.3 * min(finished)[0].seconds if finished else SPMF_SECONDS
            try:
                timing = best_of(REPEATS, command(algorithm), limit)
            except TimeoutError:
                self.output.unlink(missing_ok=True)
            else:
                finished.append((self._checked(timing, algorithm), algorithm))
        return min(finished, default=None)

    def _checked(self, timing: Timing, program: str) -> Timing:
        """SPMF exits with 0 even when it ran nothing."""
        right = self.output.exists() and self.summarize(self.output) == self.digest
        if not right:
            raise RuntimeError(f"{program} gave a wrong result on {self.title}:\n{timing.stdout}")
        self.output.unlink()
        return timing


def rows(shared: Path, scratch: Path) -> Iterator[Row]:
    for name, threshold, algorithms in SINGLE:
        yield _against_spmf(Case(shared, scratch, name, threshold), algorithms)
    for name, threshold, totals in CLOSED:
        yield _against_spmf(Case(shared, scratch, name, threshold, totals), ["EFIM-Closed"])
    top = best_of(
        REPEATS, [MRDM, "utility", "mine", shared / "data/utility/bms.txt", "--top-k", 10]
    )
    target, met = f"at most {TOP_SECONDS} s", top.seconds <= TOP_SECONDS
    yield Row("High-utility itemsets", "bms, top 10", top, target, met=met)
    for name, threshold, shares in SEVERAL:
        yield _against_pooled(Case(shared, scratch, name, threshold), shares, scratch)


def _against_spmf(case: Case, algorithms: Sequence[str]) -> Row:
    row = Row("High-utility itemsets", case.title, case.mrdm([case.data]))
    jar = os.environ.get("MRDM_SPMF_JAR")
    best = case.spmf(jar, algorithms) if jar else None
    if best is None:
        return row
    theirs, algorithm = best
    met = SPEED_UP * row.ours.seconds <= theirs.seconds and row.ours.megabytes < theirs.megabytes
    target = f"{SPEED_UP}× as fast, in less memory"
    return row._replace(target=target, peer=f"SPMF {algorithm}", theirs=theirs, met=met)


def _against_pooled(case: Case, shares: Sequence[int], scratch: Path) -> Row:
    lines = case.data.read_bytes().splitlines(keepends=True)
    cuts = [len(lines) * share // sum(shares) for share in accumulate(shares, initial=0)]
    parts = [scratch / f"source-{number}.txt" for number in range(len(shares))]
    for part, (first, last) in zip(parts, pairwise(cuts), strict=True):
        part.write_bytes(b"".join(lines[first:last]))
    ours, pooled = case.mrdm(parts), case.mrdm([case.data])
    sizes = "" if len(set(shares)) == 1 else f" of {'/'.join(map(str, shares))}%"
    return Row(
        "Exact itemsets across sources",
        f"{case.title}, {len(shares)} sources{sizes}",
        ours,
        f"at most {SLOW_DOWN}× the time",
        "pooled",
        pooled,
        ours.seconds <= SLOW_DOWN * pooled.seconds,
    )


def _totals(path: Path) -> tuple[int, int]:
    utilities = [int(line.split()[-1]) for line in path.read_text().splitlines()]
    return len(utilities), sum(utilities)


def _digest(path: Path) -> str:
    """Of the sorted lines, each with its items in numeric order."""
    lines = []
    with path.open("rb") as stream:
        for line in stream:
            items, utility = line.split(b"#UTIL:")
            ordered = b" ".join(sorted(items.split(), key=int))
            lines.append(b"%s #UTIL: %d\n" % (ordered, int(utility)))
    return hashlib.sha256(b"".join(sorted(lines))).hexdigest()
