"""A scikit-learn transformer and a classifier, whose samples are the keys of a database."""

from copy import copy
from dataclasses import replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from mrdm.api.choosing import choose
from mrdm.api.database import Database
from mrdm.api.deriving import needed_language
from mrdm.api.effort import EffortOptions, effort_of
from mrdm.api.learning import Lesson
from mrdm.api.predicting import predict_rows
from mrdm.api.result import Result
from mrdm.api.shape import Shape
from mrdm.api.training import training_bias
from mrdm.errors import MrdmError
from mrdm.grounding.derived.values import number_table
from mrdm.logic.constants import from_python, to_python
from mrdm.logic.derivations import Number
from mrdm.logic.relations import Relations
from mrdm.logic.threshold import Share, Threshold, default_threshold
from mrdm.runtime.budget import MAX_QUERIES
from mrdm.runtime.extras import needs_extra
from mrdm.search.run import mine_relations
from mrdm.views.features import Features, KeepColumns, choose_columns, column_names
lazy from mrdm.views.sql.statements import feature_statement

with needs_extra("sklearn"):
    from scipy.sparse import hstack
    from sklearn.base import BaseEstimator, ClassifierMixin, TransformerMixin
    from sklearn.utils.multiclass import check_classification_targets
    from sklearn.utils.validation import check_consistent_length, check_is_fitted, column_or_1d

_CHOOSING_SECONDS = 3


def examples(database: Database) -> tuple[NDArray[np.object_], NDArray[Any] | None]:
    """`X` and `y`: a row for each key with a column for each argument, and the classes, if any."""
    relations = database.relations(len(database.bias.key.slots))
    keys = np.array(_values(relations), object).reshape(relations.keys.shape)
    return keys, np.array(relations.classes)[relations.key_classes] if relations.classes else None


class _OnDatabase(BaseEstimator):  # type: ignore[misc]
    database: Database

    def __sklearn_clone__(self) -> Self:
        """Clones share the database, and with it the rules that it has evaluated."""
        empty = copy(self)
        empty.database = None  # type: ignore[assignment]
        clone: Self = BaseEstimator.__sklearn_clone__(empty)
        clone.database = self.database
        return clone


class QueryFeatures(TransformerMixin, _OnDatabase):  # type: ignore[misc]
    """Mines the keys that `fit` is given, and turns keys into a sparse matrix of queries.

    `X` has keys of `database`, as `examples` gives them; with one argument, a flat list will do.
    The options are those of `mrdm.mine` and `mrdm.features`. With `top`, `y` chooses that many
    queries as `mrdm.discover` would, in 3 seconds by default. After `fit`, column j is the query
    `result_[indexes_[j]]`. On tables, up to half of `top` may be counts, sums and other
    `numbers_`, whose columns come last. To transform the keys of other data, use
    `set_params(database=...)`.
    """

    def __init__(
        self,
        database: Database,
        *,
        top: int | None = None,
        max_literals: int | None = None,
        time_limit: float | None = None,
        min_support: Share | None = None,
        min_count: int | None = None,
        max_vars: int | None = None,
        distinct: bool | None = None,
        connected: bool | None = None,
        keep: KeepColumns = "unique",
        counts: bool = False,
        max_queries: int = MAX_QUERIES,
        max_memory: float | None = None,
        jobs: int | None = None,
    ) -> None:
        self.database = database
        self.top = top
        self.max_literals = max_literals
        self.time_limit = time_limit
        self.min_support = min_support
        self.min_count = min_count
        self.max_vars = max_vars
        self.distinct = distinct
        self.connected = connected
        self.keep = keep
        self.counts = counts
        self.max_queries = max_queries
        self.max_memory = max_memory
        self.jobs = jobs

    def fit(self, X: Any, y: Any = None) -> Self:
        """A key that is given twice counts once. `y` is used only with `top`."""
        limits = EffortOptions(jobs=self.jobs, max_queries=self.max_queries)
        limits |= EffortOptions(max_memory=self.max_memory, time_limit=self.time_limit)
        threshold = Threshold.of(self.min_support, self.min_count)
        if self.top is None and self.max_literals is not None:
            raise MrdmError("max_literals goes with top")
        if self.top is not None and (threshold or y is None):
            raise MrdmError("with top, fit needs y, and takes no min_support or min_count")
        if self.top is not None and self.time_limit is None:
            limits["time_limit"] = _CHOOSING_SECONDS
        effort = effort_of(**limits)
        shape = Shape(self.max_vars, self.distinct, self.connected)
        relations, language = shape.prepare(self.database)
        rows, firsts = np.unique(_rows(relations, X), return_index=True)
        if not len(rows):
            raise MrdmError("there are no keys to fit on")
        bias = training_bias(self.database, rows, language.max_vars)

        if self.top is None:
            declared = Threshold.of(self.database.program.declared.min_support, None)
            relations = self.database.relations(language.max_vars, bias).only(rows)
            threshold = threshold or declared or default_threshold(relations.class_sizes)
            language = replace(language, bias=relations.bias)
            queries = mine_relations(relations, language, threshold, effort)
            self.result_ = Result(queries, inputs=relations.files)
            self.numbers_: list[Number] = []
        else:
            check_consistent_length(X, y)
            largest = shape.largest(self.database, self.max_literals)
            labels = column_or_1d(y)[firsts]
            self.result_, self.numbers_ = choose(
                self.database, bias, largest, rows, labels, self.top, effort
            )
        self.indexes_ = choose_columns(self.result_.queries, self.keep)
        return self

    def transform(self, X: Any) -> Any:
        check_is_fitted(self)
        queries = self.result_.queries
        language = needed_language(queries)
        data = self.database.read_for(language.bias).with_all_keys()
        relations, _ = Shape(language=language).prepare(data)
        relations = relations.only(_rows(relations, X))
        table = Features.of(queries, self.indexes_, relations, self.counts, self.jobs).to_sparse()
        if not self.numbers_:
            return table
        return hstack([table, number_table(self.numbers_, data.program, relations.keys)], "csr")

    def to_sql(self, dialect: str | None = None) -> str:
        """One SELECT of each key and its columns, on the tables of `database`."""
        check_is_fitted(self)
        queries = self.result_.queries
        schema = self.database.read_for(queries.header.language.bias).schema
        return feature_statement(
            queries, self.indexes_, self.counts, dialect, schema, self.numbers_
        )

    def get_feature_names_out(self, input_features: object = None) -> NDArray[np.object_]:
        check_is_fitted(self)
        names = column_names(self.result_.queries, self.indexes_)
        return np.array([*names, *map(str, self.numbers_)], object)


class TheoryClassifier(ClassifierMixin, _OnDatabase):  # type: ignore[misc]
    """Learns a theory, `theory_`, from the keys that `fit` is given, and predicts with it.

    `X` is as for `QueryFeatures`, and the options are those of `mrdm.learn`.
    """

    def __init__(
        self,
        database: Database,
        *,
        exact: bool = False,
        time_limit: float | None = None,
        max_literals: int | None = None,
        max_vars: int | None = None,
        distinct: bool | None = None,
        connected: bool | None = None,
        max_memory: float | None = None,
        jobs: int | None = None,
    ) -> None:
        self.database = database
        self.exact = exact
        self.time_limit = time_limit
        self.max_literals = max_literals
        self.max_vars = max_vars
        self.distinct = distinct
        self.connected = connected
        self.max_memory = max_memory
        self.jobs = jobs

    def fit(self, X: Any, y: Any) -> Self:
        """A key that is given twice counts once."""
        check_consistent_length(X, y)
        check_classification_targets(y := column_or_1d(y, warn=True))
        limits = EffortOptions(
            jobs=self.jobs, max_memory=self.max_memory, time_limit=self.time_limit
        )
        shape = Shape(self.max_vars, self.distinct, self.connected)
        lesson = Lesson(self.database, shape, self.max_literals, self.exact, limits)
        rows, firsts = np.unique(_rows(lesson.keys(), X), return_index=True)
        self.classes_, labels = np.unique(y, return_inverse=True)
        self.theory_ = lesson.learn(None, rows, (self._names(), labels[firsts]))
        return self

    def predict(self, X: Any) -> NDArray[Any]:
        check_is_fitted(self)
        language = self.theory_.language
        bias = language.bias if language else self.database.bias
        data = self.database.read_for(bias).with_all_keys()
        rows, places = np.unique(_rows(data.keys(bias), X), return_inverse=True)
        numbers = {name: number for number, name in enumerate(self._names())}
        found = predict_rows(data, self.theory_, rows).predicted
        labels = np.array([numbers[name or self.theory_.default] for name in found], np.intp)
        return np.asarray(self.classes_[labels[places]])

    def _names(self) -> list[str]:
        return list(map(from_python, self.classes_.tolist()))


def _values(relations: Relations) -> list[tuple[object, ...]]:
    spell = relations.constants.__getitem__
    columns = (map(to_python, map(spell, column)) for column in relations.keys.T.tolist())
    return list(zip(*columns, strict=True))


def _rows(relations: Relations, keys: Any) -> NDArray[np.intp]:
    arity = relations.keys.shape[1]
    table = np.asarray(keys, object)
    table = (
        table.reshape(-1, arity) if table.ndim == 1 and (arity == 1 or not len(table)) else table
    )
    if table.shape[1:] != (arity,):
        raise MrdmError(f"X must have a row for each key, with its {arity} argument(s) as columns")
    rows = {key: row for row, key in enumerate(_values(relations))}
    if len(rows) < len(relations.keys):
        raise MrdmError("two keys, such as 1 and 1.0, are one value in Python; rename one of them")
    try:
        return np.array([rows[tuple(key)] for key in table.tolist()], np.intp)
    except KeyError as error:
        given = ", ".join(map(repr, error.args[0]))
        raise MrdmError(f"{given} is not a key of {relations.bias.key.predicate}") from None
