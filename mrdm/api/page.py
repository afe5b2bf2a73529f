"""`write_page`."""

from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

import numpy as np

from mrdm.api.database import Database
from mrdm.api.features import features
from mrdm.api.findings import Findings
from mrdm.api.result import Result, Selection
from mrdm.errors import MrdmError
from mrdm.runtime.files import PathLike, check_not_input, replacing
from mrdm.views.drawing.page import findings_page, lattice_page

KEYS_SHOWN = 5
_CELLS_AT_ONCE = 2**25


def write_page(found: Result, path: PathLike, *, keys_from: Database | None = None) -> None:
    """Write a result or findings as one HTML file that works offline.

    It names no key unless `keys_from` is given. Then it shows the first five keys of that data
    that each query covers, with their classes.
    """
    if Path(path).suffix.lower() != ".html":
        raise MrdmError(f"cannot write {path}: the name of a page must end in .html")
    check_not_input(path, [*found.inputs, *(keys_from.files if keys_from else ())])
    covered = list(_covered(keys_from, found)) if keys_from else None
    if isinstance(found, Findings):
        text = findings_page(found.found, covered)
    else:
        text = lattice_page(found.queries, covered)
    with replacing(path) as draft:
        draft.write_text(text, "utf-8", newline="\n")


def _covered(data: Database, result: Result) -> Iterator[list[str]]:
    batches = np.cumsum(result.queries.counts) // _CELLS_AT_ONCE
    for indexes in np.split(np.arange(len(result)), np.flatnonzero(np.diff(batches)) + 1):
        table = features(data, Selection(result, indexes))
        texts = [", ".join(key) for key in table.spelt_keys()]
        for row, name in enumerate(table.classes or ()):
            texts[row] += f" ({name})" if name else ""
        starts, rows, _ = table.cells.transposed(len(indexes))
        for start, end in pairwise(starts.tolist()):
            yield [texts[row] for row in rows[start:end][:KEYS_SHOWN].tolist()]
