"""The facts that clauses can use, which the searches for all classes share."""

import time
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from mrdm.discovery.theories.pool import Mask
from mrdm.errors import TimeLimitError
from mrdm.logic.relations import Relations
from mrdm.matching.coverage import coverage
from mrdm.queries.encoding import encode
from mrdm.storage.queries import QuerySet

_GROWTH = 2  # the guess at how much longer rules take with a variable more


class Background:
    """The relations for the most variables so far, which also serve fewer."""

    def __init__(self, relations_for: Callable[[int], Relations], variables: int) -> None:
        self._relations_for, self._variables, self._seconds = relations_for, variables, 0.0
        self.relations = relations_for(variables)
        self.encoding = encode(self.relations, 1)

    def widen(self, variables: int, seconds: float) -> None:
        """Rules cannot be cut short, so they are not run if they might take more than `seconds`."""
        if variables <= self._variables:
            return
        if _GROWTH * self._seconds > seconds:
            raise TimeLimitError("stopped: there is no time to run the rules again")
        started = time.monotonic()
        relations = self._relations_for(variables)
        if relations is not self.relations:
            self.relations, self.encoding = relations, encode(relations, 1)
        self._variables, self._seconds = variables, time.monotonic() - started

    def covered(self, queries: QuerySet, jobs: int | None) -> Mask:
        """A row for each query, and a column for each key."""
        labels = np.unique(queries.literals[queries.members, 0]).tolist()
        used = {queries.labels[label].predicate for label in labels}
        tables = {
            mode: own for mode, own in self.relations.tables.items() if mode.predicate in used
        }
        cells = coverage(queries, replace(self.relations, tables=tables), jobs=jobs)
        return cells.dense(0, len(self.relations.keys), len(queries)).T.astype(bool)
