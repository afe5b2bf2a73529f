"""Choose features for some keys of a database, by labels that the caller gives."""

from dataclasses import replace
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mrdm.api.database import Database
from mrdm.api.deriving import derive, warn_of_the_future
from mrdm.api.discovering import MAX_TOP
from mrdm.api.findings import Findings
from mrdm.discovery.features import choose_features
from mrdm.discovery.numbers import choose_numbers
from mrdm.discovery.target import Target
from mrdm.errors import MrdmError
from mrdm.grounding.derived.language import has_full_language
from mrdm.grounding.derived.proposals import is_to_many, paths_of, titles_of
from mrdm.grounding.derived.values import as_column
from mrdm.logic.constants import from_python
from mrdm.logic.derivations import Number
from mrdm.logic.language import Bias, Language
from mrdm.logic.relations import Relations
from mrdm.logic.schema import ColumnRole, Schema
from mrdm.search.run import Effort

_MOST_CLASSES = 20  # more whole numbers than this are amounts


def choose(
    database: Database,
    bias: Bias,
    largest: Language,
    rows: NDArray[np.intp],
    labels: NDArray[Any],
    top: int,
    effort: Effort,
) -> tuple[Findings, list[Number]]:
    """`top` in all. Of tables, up to half may be numbers."""
    if not isinstance(top, Integral) or not 1 <= top <= MAX_TOP:
        raise MrdmError(f"top is a whole number from 1 to {MAX_TOP:,}, not {top}")
    classes, key_classes, targets = _targets(labels)
    numbers: list[Number] = []
    if is_full := has_full_language(database.program):
        bias, offered = derive(database, bias, database.keys(bias).keys[rows], targets)
        numbers = choose_numbers(
            offered.numbers,
            lambda one: as_column(one, offered.values(one), offered.joins),
            targets,
            int(top) // 2,
        )
        longest = largest.max_literals or _literals_needed(offered.joins.schema)
        largest = replace(largest, max_literals=longest)
    last: list[Relations] = []

    def relations_for(max_vars: int) -> Relations:
        whole = database.relations(max_vars, bias)
        if not last or last[0] is not whole:  # the same relations need no new index
            last[:] = whole, replace(whole.only(rows), classes=classes, key_classes=key_classes)
        return last[1]

    largest, count = replace(largest, bias=bias), int(top) - len(numbers)
    found = choose_features(relations_for, largest, targets, count, effort, is_cautious=is_full)
    warn_of_the_future(database, found.queries, [one.derivation for one in numbers])
    return Findings(found, inputs=last[0].files), numbers


def _literals_needed(schema: Schema) -> int:
    """Two, or enough to look up any category. Counts and totals stand in for longer queries."""
    lookups = (
        len(path)
        for path in paths_of(schema)[1:]
        if not is_to_many(path) and titles_of(schema, path[-1].end, ColumnRole.CATEGORY)
    )
    return 1 + max(lookups, default=1)


def _targets(labels: NDArray[Any]) -> tuple[tuple[str, ...], NDArray[np.int32], list[Target]]:
    """Numbers are one target, and so are two classes. More are one each, the commonest first."""
    if any(label is None or label != label for label in labels.tolist()):
        raise MrdmError("y has missing values; leave those keys out")
    values, places, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    if len(values) < 2:
        raise MrdmError("y has just one value, so no query can tell keys apart")
    is_number = labels.dtype.kind in "iuf"
    if is_number and len(values) > 2 and (len(values) > _MOST_CLASSES or (values % 1).any()):
        return (), np.zeros(len(labels), np.int32), [Target(labels.astype(float))]
    names = [from_python(value) for value in values.tolist()]
    order = [1] if len(values) == 2 else np.argsort(-sizes, kind="stable")[:_MOST_CLASSES].tolist()
    targets = [Target((places == number).astype(float), (names[number],)) for number in order]
    ranks = np.argsort(np.argsort(names)).astype(np.int32)
    return tuple(sorted(names)), ranks[places], targets
