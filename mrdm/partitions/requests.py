"""Round two, which makes a merge exact above count 1.

A globally frequent query is frequent at some site, so it lies inside a query of the request. Each
site answers with the closed queries of its data and the frozen request together that hold in both.
These are closed globally, their counts are the site's, and their intersections across sites are
all the globally closed queries inside the request.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mrdm.logic.relations import Relations
from mrdm.logic.threshold import Threshold
from mrdm.partitions.counting import Answering
from mrdm.partitions.freezing import freeze
from mrdm.partitions.intersect import pool
from mrdm.queries.batch import FIRST_CLASS
from mrdm.queries.encoding import Encoding, encode
from mrdm.search.objective import Counting
from mrdm.search.run import Effort, Search
from mrdm.storage.header import Header
from mrdm.storage.queries import QuerySet


def maximal_queries(inputs: Sequence[QuerySet], header: Header, effort: Effort) -> QuerySet:
    """The queries of the inputs that lie inside no other, without their counts."""
    queries = pool(inputs, header).queries
    frozen = replace(header, keys=len(queries), classes={})
    counting = Counting(frozen, np.zeros(0, np.int32), 1)
    language = replace(header.language, distinct=True)
    batches = Search(language.bias, freeze(queries)).run(language, counting, effort).batches
    alone = [batch.where(batch.tallies[:, 0] == 1) for batch in batches]
    width = FIRST_CLASS + len(header.classes)
    blank = [each._replace(tallies=np.zeros((len(each.sizes), width), np.int64)) for each in alone]
    return QuerySet.gather(header, queries.labels, blank)


def answer_request(relations: Relations, request: QuerySet, effort: Effort) -> QuerySet:
    asked = request.header
    own = Header.of(relations, asked.language, Threshold(None))
    header = replace(asked, kind="answer", keys=own.keys, classes=own.classes, sites=own.sites)
    search = Search(asked.language.bias, _beside(encode(relations, 1), request))
    found = search.run(asked.language, Answering(own, relations.key_classes), effort)
    return QuerySet.gather(header, request.labels, found.batches)


def _beside(data: Encoding, request: QuerySet) -> Encoding:
    """The data, less the labels that the request lacks, and then the frozen request."""
    frozen = freeze(request, data.objects)
    numbers = {label: number for number, label in enumerate(request.labels)}
    renumbered = np.array([numbers.get(label, -1) for label in data.labels], np.int32)
    tables = [np.column_stack([renumbered[table[:, 0]], table[:, 1:]]) for table in data.facts]
    return frozen._replace(
        facts=[*(table[table[:, 0] >= 0] for table in tables), *frozen.facts],
        keys=np.concatenate([data.keys, frozen.keys]),
    )
