"""Queries as data.

A frozen query is a key of its own, with an object for each variable and a fact for each literal.
Under `distinct`, the answers of X at that key are the renamings that put X inside the query. So
the closed queries of frozen queries are their intersections over all renamings, and the miner's
index finds those without trying each pair.
"""

import numpy as np

from mrdm.queries.encoding import Encoding, scope_slots
from mrdm.storage.queries import QuerySet


def freeze(queries: QuerySet, first_object: int = 0) -> Encoding:
    bias = queries.header.language.bias
    offsets = first_object + np.cumulative_sum(
        queries.variables, dtype=np.int32, include_initial=True
    )
    facts = queries.literals[queries.members]
    facts[:, 1:] += np.repeat(offsets[:-1], queries.sizes)[:, None]
    keys = (offsets[:-1, None] + np.arange(len(bias.key.slots))).astype(np.int32)
    return Encoding(
        queries.labels, [facts], keys, int(offsets[-1]), scope_slots(bias, queries.labels)
    )
