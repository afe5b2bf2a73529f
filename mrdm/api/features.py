"""`features`."""

from dataclasses import replace

import numpy as np

from mrdm.api.database import Database
from mrdm.api.result import Result, Selection
from mrdm.api.shape import Shape
from mrdm.logic.language import Language
from mrdm.logic.relations import Relations
from mrdm.views.features import Features, KeepColumns, choose_columns


def features(
    data: Database,
    result: Result | Selection,
    *,
    keep: KeepColumns = "unique",
    counts: bool = False,
    jobs: int | None = None,
) -> Features:
    """Run the queries of a result on the data that it was mined from, or on other data.

    With `unique`, the columns are the shortest query for each set of keys that was covered in
    mining. A selection is taken as it is. With `counts`, a cell is the number of answers.

    >>> import mrdm
    >>> db = mrdm.load(mrdm.example("family"))
    >>> features(db, mrdm.mine(db, min_count=1, max_vars=2))
    <Features: 4 keys, 3 queries>
    """
    if not isinstance(data, Database) or not isinstance(result, Result | Selection):
        raise TypeError("features takes what mrdm.load returns, and then a result or a selection")
    if isinstance(result, Selection):
        indexes, result = result.indexes, result.result
    else:
        indexes = choose_columns(result.queries, keep)
    data = data.read_for(result.language.bias)
    relations, _ = Shape(language=result.language).prepare(data)
    if data.program.key.has_unclassed:
        relations = _with_unclassed_keys(data, result.language, relations)
    found = Features.of(result.queries, indexes, relations, counts, jobs)
    return replace(found, schema=data.schema)


def _with_unclassed_keys(data: Database, language: Language, classed: Relations) -> Relations:
    """Those are the keys that a model is to predict. Their class is -1."""
    relations, _ = Shape(language=language).prepare(data.with_all_keys())
    known = dict(zip(map(tuple, classed.keys.tolist()), classed.key_classes.tolist(), strict=True))
    labels = [known.get(tuple(key), -1) for key in relations.keys.tolist()]
    return replace(relations, classes=classed.classes, key_classes=np.array(labels, np.int32))
