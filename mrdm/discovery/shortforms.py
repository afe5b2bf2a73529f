"""From sets of keys to the shortest queries that cover them."""

from dataclasses import replace

import numpy as np

from mrdm.discovery.deepening import Level
from mrdm.discovery.keysets import KeySets
from mrdm.discovery.naming import Naming
from mrdm.logic.threshold import Threshold
from mrdm.queries.alphabet import stride_of
from mrdm.queries.batch import FIRST_CLASS
from mrdm.storage.header import Header
from mrdm.storage.queries import QuerySet


def header_of(level: Level, has_classes: bool) -> Header:
    relations = level.relations if has_classes else replace(level.relations, classes=())
    return replace(Header.of(relations, level.language, Threshold(None)), kind="findings")


def short_forms(level: Level, sets: KeySets, header: Header) -> QuerySet:
    """A query for each set, in order. They depend on the sets alone, not on how they were found."""
    if not len(sets.rows):
        none, stride = np.empty(0, np.int32), stride_of(header.language.bias)
        tallies = np.empty((0, FIRST_CLASS + len(header.classes)), np.int64)
        starts = np.zeros(1, np.int64)
        return QuerySet(header, [], none.reshape(0, stride), none, starts, none, tallies)
    language = replace(
        level.language,
        max_vars=int(sets.variables.max()),
        max_literals=max(1, int(sets.lengths.max())),
    )
    naming = Naming(header, level.relations.key_classes, sets)
    (batch,) = level.search.run(language, naming, replace(level.effort, jobs=1)).batches
    return QuerySet.of(header, level.search.labels, batch).take(np.argsort(naming.order.to_array()))
