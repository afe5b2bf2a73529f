"""`write_page`."""

from collections.abc import Iterator, Sequence
from itertools import pairwise, repeat
from pathlib import Path

import numpy as np

from mrdm.api.database import Database
from mrdm.api.features import features
from mrdm.api.findings import Findings
from mrdm.api.predicting import predict
from mrdm.api.result import Result, Selection
from mrdm.api.theory import Theory
from mrdm.errors import MrdmError
from mrdm.runtime.files import PathLike, check_not_input, replacing
from mrdm.views.drawing.page import findings_page, lattice_page
from mrdm.views.drawing.theory import row_numbers, theory_page

KEYS_SHOWN = 5
_CELLS_AT_ONCE = 2**25


def write_page(
    found: Result | Theory, path: PathLike, data: Database | None = None, *, show_keys: bool = False
) -> None:
    """Write a result, findings or a theory as one HTML file that works offline.

    A theory's clauses are counted on `data`. The page names no key unless `show_keys` is set: then
    each query or clause has its first five keys in `data`, with their classes.
    """
    if Path(path).suffix.lower() != ".html":
        raise MrdmError(f"cannot write {path}: the name of a page must end in .html")
    check_not_input(path, [*found.inputs, *(data.files if data else ())])
    if isinstance(found, Theory):
        if data is None:
            raise MrdmError("the page of a theory counts its clauses on data; give --data")
        text = _theory_text(found, data, show_keys)
    elif show_keys != (data is not None):
        raise MrdmError("give both --data and --show-keys to have keys on the page, or neither")
    elif isinstance(found, Findings):
        text = findings_page(found.found, list(_covered(data, found)) if data else None)
    else:
        text = lattice_page(found.queries, list(_covered(data, found)) if data else None)
    with replacing(path) as draft:
        draft.write_text(text, "utf-8", newline="\n")


def _theory_text(theory: Theory, data: Database, show_keys: bool) -> str:
    made = predict(data, theory)
    rules = theory.rules.clauses.get(made.predicate, [])
    fired: dict[int | None, list[str]] = {number: [] for number in row_numbers(rules, made)}
    for key, name, number in zip(made.keys, made.classes, made.clauses, strict=True):
        if len(fired[number]) < KEYS_SHOWN:
            fired[number].append(_key_text(key, name))
    return theory_page(rules, made, list(fired.values()) if show_keys else None)


def _key_text(key: Sequence[str], name: str | None) -> str:
    return ", ".join(key) + (f" ({name})" if name else "")


def _covered(data: Database, result: Result) -> Iterator[list[str]]:
    batches = np.cumsum(result.queries.counts) // _CELLS_AT_ONCE
    for indexes in np.split(np.arange(len(result)), np.flatnonzero(np.diff(batches)) + 1):
        table = features(data, Selection(result, indexes))
        texts = list(
            map(_key_text, table.spelt_keys(), table.classes or repeat(None), strict=False)
        )
        starts, rows, _ = table.cells.transposed(len(indexes))
        for start, end in pairwise(starts.tolist()):
            yield [texts[row] for row in rows[start:end][:KEYS_SHOWN].tolist()]
