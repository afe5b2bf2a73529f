"""The reference answers in the shared folder."""

import csv
import json
from pathlib import Path
from typing import NamedTuple


class Case(NamedTuple):
    """`figures` are the number of queries, and the sums of their counts and of their lengths."""

    files: list[Path]
    options: list[str]
    figures: dict[str, int]

    @property
    def arguments(self) -> list[object]:
        return [*self.files, *self.options]

    def found_in(self, result: Path) -> dict[str, int]:
        figures = dict.fromkeys(("queries", "counts", "literals"), 0)
        with result.open(encoding="utf-8") as file:
            next(file)
            for query in map(json.loads, file):
                figures["queries"] += 1
                figures["counts"] += query["count"]
                figures["literals"] += len(query["literals"])
        return {name: figures[name] for name in self.figures}

    def check(self, result: Path) -> None:
        if self.figures and (found := self.found_in(result)) != self.figures:
            raise RuntimeError(f"wrong result for {self.arguments}: {found}, not {self.figures}")


def reference(shared: Path, name: str) -> Case:
    with (shared / "cases" / "queries.tsv").open() as table:
        (row,) = (row for row in csv.DictReader(table, delimiter="\t") if row["name"] == name)
    figures = {key: int(row[key]) for key in ("queries", "counts", "literals") if row[key] != "-"}
    return Case([shared / file for file in row["files"].split()], row["options"].split(), figures)
