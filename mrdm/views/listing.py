"""Queries and rules as columns, and columns as CSV that no spreadsheet takes for a formula."""

from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any, TextIO

import numpy as np
from numpy.typing import NDArray

from mrdm.logic.constants import numeric_value
from mrdm.storage.queries import QuerySet
from mrdm.views.display import shown_texts
from mrdm.views.ranking import Measure, has_contrast, scores
from mrdm.views.subgraphs import has_smarts, smarts

type Columns = dict[str, list[Any]]
_LINES_AT_ONCE = 4096


def class_column(name: str) -> str:
    """No class can take the name of another column."""
    return f"class {name}"


def query_columns(queries: QuerySet, indexes: NDArray[np.intp]) -> Columns:
    """`id` is a query's index in the result."""
    counts = queries.counts[indexes]
    classes = zip(queries.header.classes, queries.class_counts[indexes].T.tolist(), strict=True)
    measures: list[Measure] = ["wracc", "chi2", "lift"] if has_contrast(queries) else []
    return {
        "id": indexes.tolist(),
        "query": shown_texts(queries, indexes),
        **({"smarts": smarts(queries, indexes)} if has_smarts(queries.header.language) else {}),
        "count": counts.tolist(),
        "support": (counts / queries.header.keys).tolist(),
        **{class_column(name): column for name, column in classes},
        **{measure: scores(queries, measure, indexes).tolist() for measure in measures},
        "variables": queries.variables[indexes].tolist(),
        "size": (queries.sizes[indexes] + 1).tolist(),
    }


def csv_text(term: str) -> str:
    """Prolog text that starts like a formula gets brackets, which leave it the same term."""
    if term[:1] in ("=", "+", "-", "@") and numeric_value(term) is None:
        term = f"({term})"
    return '"' + term.replace('"', '""') + '"'


def write_csv(columns: Columns, stream: TextIO) -> None:
    """All text is quoted: the csv module is slow to find out that long queries must be."""
    stream.write(",".join(name if name.isalnum() else csv_text(name) for name in columns) + "\n")
    lines = map(",".join, zip(*map(_cells, columns.values()), strict=True))
    while block := list(islice(lines, _LINES_AT_ONCE)):
        stream.write("\n".join(block) + "\n")


def _cells(column: Sequence[Any]) -> Iterable[str]:
    if column and isinstance(column[0], str):
        return map(csv_text, column)
    return map({one: "" if one is None else str(one) for one in set(column)}.__getitem__, column)
