"""Queries as features: a row for each key, and a column for each query."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray
lazy from pandas import DataFrame, Index

from mrdm.errors import MrdmError, warn
from mrdm.logic.constants import to_python
from mrdm.logic.relations import Relations
from mrdm.logic.schema import Schema
from mrdm.matching.coverage import Sparse, coverage
from mrdm.runtime.extras import needs_extra
from mrdm.runtime.files import PathLike, check_not_input, replacing
from mrdm.storage.queries import QuerySet
from mrdm.views.display import shown_texts
from mrdm.views.feature_files import arff_lines, csv_lines
from mrdm.views.ranking import check_choice, check_complete
from mrdm.views.selection import maximal, reduced
lazy from mrdm.views.sql.statements import feature_statement

type KeepColumns = Literal["unique", "all", "reduced", "maximal"]
_WRITERS = {".csv": csv_lines, ".arff": arff_lines}


def choose_columns(queries: QuerySet, keep: KeepColumns) -> NDArray[np.intp]:
    """They depend on the result alone, so training and test tables have the same."""
    check_choice("--keep", keep, KeepColumns)
    if keep == "maximal":
        check_complete(queries, "--keep maximal")
    if queries.header.kind == "findings":
        return np.arange(len(queries))
    if keep == "unique" and queries.features is not None:
        return np.flatnonzero(queries.features)
    if keep == "unique":
        warn(
            "a result that was merged from files does not say which queries cover the same keys, "
            "so every reduced query is a column"
        )
    if keep == "all":
        return np.arange(len(queries))
    return np.flatnonzero(maximal(queries) if keep == "maximal" else reduced(queries))


def column_names(queries: QuerySet, indexes: NDArray[np.intp]) -> list[str]:
    """The text of each query and, where only their types tell two apart, its index."""
    texts = shown_texts(queries, indexes)
    uses = Counter(texts)
    pairs = zip(texts, indexes.tolist(), strict=True)
    return [text if uses[text] == 1 else f"{text} % {index}" for text, index in pairs]


def check_suffix(path: PathLike) -> None:
    if Path(path).suffix.lower() not in (*_WRITERS, ".sql"):
        raise MrdmError(f"cannot write {path}: name it .csv, .arff for Weka, or .sql")


@dataclass(frozen=True, eq=False, repr=False)
class Features:
    """Column j is query `indexes[j]` of the result.

    A cell is 1 if the query covers the key or, with `counts`, the number of its answers.
    """

    queries: QuerySet
    indexes: NDArray[np.intp]
    relations: Relations
    counts: bool
    cells: Sparse
    schema: Schema | None = None
    """That of the data, which says how its cells are stored."""

    @classmethod
    def of(
        cls,
        queries: QuerySet,
        indexes: NDArray[np.intp],
        relations: Relations,
        counts: bool,
        jobs: int | None,
    ) -> Features:
        cells = coverage(queries.take(indexes), relations, counts=counts, jobs=jobs)
        return cls(queries, indexes, relations, counts, cells)

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.relations.keys), len(self.indexes)

    @cached_property
    def names(self) -> list[str]:
        return column_names(self.queries, self.indexes)

    @property
    def keys(self) -> list[tuple[str | int | float, ...]]:
        """The key of each row, as `Database.covered` gives keys."""
        return [tuple(map(to_python, key)) for key in self.spelt_keys()]

    @property
    def classes(self) -> list[str | None] | None:
        """The class of each row, if keys have classes; None for a row that has none."""
        names = [*self.relations.classes, None]
        labels = self.relations.key_classes.tolist()
        return [names[label] for label in labels] if self.relations.classes else None

    def spelt_keys(self) -> Iterator[Sequence[str]]:
        spell = self.relations.constants.__getitem__
        return zip(*(map(spell, column) for column in self.relations.keys.T.tolist()), strict=True)

    def to_sparse(self) -> Any:
        """A `scipy.sparse.csr_matrix` of floats."""
        with needs_extra("sklearn"):
            from scipy.sparse import csr_matrix
        starts, columns, values = self.cells
        return csr_matrix(
            (values if self.counts else np.ones(len(columns)), columns, starts), self.shape
        )

    def to_frame(self) -> DataFrame:
        """A dense table, indexed by key."""
        keys = [key if len(key) > 1 else key[0] for key in self.keys]
        table = self.cells.dense(0, self.shape[0], self.shape[1])
        return DataFrame(table, Index(keys), self.names, copy=False)

    def to_sql(self, dialect: str | None = None) -> str:
        """One SELECT that computes this table from the tables of the data."""
        return feature_statement(self.queries, self.indexes, self.counts, dialect, self.schema)

    def save(self, path: PathLike, dialect: str | None = None) -> None:
        """Write `.csv`, sparse `.arff` for Weka, or the statement as `.sql`."""
        check_suffix(path)
        check_not_input(path, self.relations.files)
        writer = _WRITERS.get(Path(path).suffix.lower())
        if writer and dialect:
            raise MrdmError("--dialect is for an output that is named .sql")
        with replacing(path) as draft, draft.open("wb") as file:
            file.writelines(writer(self) if writer else [self.to_sql(dialect).encode()])

    def __repr__(self) -> str:
        return "<Features: {:,} keys, {:,} queries>".format(*self.shape)
