"""The reference answers in the shared folder."""

import csv
import json


def reference(shared, name):
    """The arguments of `mrdm mine` for a case, and its queries, counts and literals."""
    with (shared / "cases" / "queries.tsv").open() as table:
        (row,) = (row for row in csv.DictReader(table, delimiter="\t") if row["name"] == name)
    arguments = [*(shared / file for file in row["files"].split()), *row["options"].split()]
    figures = {key: int(row[key]) for key in ("queries", "counts", "literals") if row[key] != "-"}
    return arguments, figures


def figures_of(path, wanted):
    figures = dict.fromkeys(("queries", "counts", "literals"), 0)
    with path.open(encoding="utf-8") as file:
        next(file)
        for query in map(json.loads, file):
            figures["queries"] += 1
            figures["counts"] += query["count"]
            figures["literals"] += len(query["literals"])
    return {key: figures[key] for key in wanted}
