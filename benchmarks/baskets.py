"""Closed itemsets of one table, beside pyfim's FP-growth where that is installed.

Both read the same baskets and write every itemset with its count.
"""

import sys
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path

from benchmarks.cases import Case
from benchmarks.measure import MRDM, Row, best_of

SECTION = "Closed itemsets"
# The threshold, the number of closed itemsets, and their items together with a key atom for each.
CASES = {
    "chess": (1600, 366_530, 3_447_603),
    "mushroom": (80, 52_952, 579_061),
    "connect": (20_000, 474_298, 7_541_008),
    "retail": (10, 159_397, 612_843),
}

_FP_GROWTH = """
import sys, fim
source, count, output = sys.argv[1:]
with open(source) as file:
    found = fim.fpgrowth([line.split() for line in file], target="c", supp=-int(count), zmin=0)
with open(output, "w") as file:
    file.writelines(f"{' '.join(items)} ({count})\\n" for items, count in found)
"""


def rows(shared: Path, scratch: Path) -> Iterator[Row]:
    result, listed = scratch / "result.jsonl", scratch / "itemsets.txt"
    for name, (count, queries, literals) in CASES.items():
        text = (shared / "data" / "utility" / f"{name}.txt").read_text()
        inputs = _write([line.partition(":")[0].split() for line in text.splitlines()], scratch)
        peer = [sys.executable, "-c", _FP_GROWTH, *inputs["baskets"], count, listed]
        theirs = best_of(5, peer) if find_spec("fim") else None
        for form, arguments in inputs.items():
            ours = best_of(5, [MRDM, "mine", *arguments, "--min-count", count, "-o", result])
            Case([], [name, form], {"queries": queries, "literals": literals}).check(result)
            row = Row(SECTION, f"{name} at {count:,}, as {form}", ours)
            if theirs:
                met = ours.seconds <= theirs.seconds
                row = row._replace(target="as fast", peer="FP-growth", theirs=theirs, met=met)
            yield row


def _write(baskets: list[list[str]], folder: Path) -> dict[str, list[object]]:
    lines, facts, table = (folder / f"items.{suffix}" for suffix in ("dat", "pl", "csv"))
    with lines.open("w") as file:
        file.writelines(f"{' '.join(items)}\n" for items in baskets)
    with facts.open("w") as file:
        print(":- modeh(1, basket(+basket)). :- modeb(*, item(+basket, #item)).", file=file)
        for key, items in enumerate(baskets):
            print(f"basket({key}).", *(f"item({key},{item})." for item in items), file=file)
    with table.open("w") as file:
        print("transaction,item", file=file)
        for key, items in enumerate(baskets):
            file.writelines(f"{key},{item}\n" for item in items)
    return {"baskets": [lines], "facts": [facts], "CSV rows": [table, "--key", "transaction"]}
