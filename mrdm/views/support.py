"""Count any query from the closed ones: its count is that of its closure."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from mrdm.errors import MrdmError
from mrdm.logic.labels import label_of, labels_of, variable_types
from mrdm.logic.language import Language
from mrdm.matching.containment import Probe, QueryIndex
from mrdm.runtime.budget import Budget
from mrdm.runtime.chunks import halt
from mrdm.runtime.threads import run_threads
from mrdm.storage.queries import QuerySet
from mrdm.syntax.queries import TypedQuery, parse_query

_ADVICE = "so only the data can count it; use mrdm query, or db.count"


class ClosureFinder:
    """A closure is the commonest closed query that has the literals, and no more variables."""

    def __init__(self, queries: QuerySet) -> None:
        self._queries = queries
        self._library = QueryIndex(queries)
        self._numbers = {label: number for number, label in enumerate(queries.labels)}
        self._order = np.lexsort((queries.sizes, -queries.counts, queries.variables))
        self._variables = queries.variables[self._order]

    def find(self, text: str, types: Sequence[str] | None) -> int | None:
        """The index of the closure, or None if the query is not frequent."""
        language = self._queries.header.language
        query = parse_query(text, language.bias, types=types, distinct=language.distinct)
        _check_language(query, language)
        rows = self._rows(query)
        if rows is None:
            return None
        probe = Probe(self._library)
        probe.take(rows)
        first, end = np.searchsorted(self._variables, [len(query.types), len(query.types) + 1])
        found: list[int] = []
        run_threads(
            [lambda: found.append(probe.first_container(self._order[first:end]))],
            stop=lambda: halt([probe.matcher]),
            found=lambda: 0,
            budget=Budget(),
        )
        return None if found[0] < 0 else found[0]

    def _rows(self, query: TypedQuery) -> NDArray[np.int32] | None:
        bias = self._queries.header.language.bias
        rows = np.zeros((len(query.literals) - 1, self._queries.literals.shape[1]), np.int32)
        for row, literal in zip(rows, query.literals[1:], strict=True):
            variables = [arg for arg in literal.args if isinstance(arg, int)]
            types = [query.types[variable] for variable in variables]
            (label,) = (one for one in labels_of(bias, literal) if variable_types(one) == types)
            if label not in self._numbers:
                return None
            row[: 1 + len(variables)] = self._numbers[label], *variables
        return rows


def _check_language(query: TypedQuery, language: Language) -> None:
    """The closed queries say nothing of a query outside their language, frequent or not."""
    if len(query.types) > language.max_vars:
        raise MrdmError(
            f"the query has {len(query.types)} variables and the result at most "
            f"{language.max_vars}, {_ADVICE}"
        )
    if language.connected and not _is_connected(query):
        raise MrdmError(f"the result has only connected queries and this one is not, {_ADVICE}")
    for literal in query.literals[1:]:
        modes = [mode for mode in language.bias.cut_points if mode.predicate == literal.predicate]
        for mode in modes:
            fits = labels_of(replace(language.bias, modes=(mode,)), literal)
            if fits and not any(
                label_of(mode, [point]) in fits for point in language.bias.cut_points[mode]
            ):
                raise MrdmError(
                    f"{query.spell(literal)} is not at one of the cut points, {_ADVICE}"
                )


def _is_connected(query: TypedQuery) -> bool:
    key, *body = (set(literal.variables) for literal in query.literals)
    piece = {len(key)}
    for _ in query.types:
        piece = piece.union(*(variables - key for variables in body if variables & piece))
    return piece | key >= set(range(len(query.types)))
