"""The order of a file's queries, which their numbers and the header's `features` refer to.

It follows from the queries alone, so it is found again after the lines were sorted.
"""

from hashlib import blake2b

import numpy as np
from numpy.typing import NDArray

from mrdm.storage.queries import QuerySet

_SPREAD = np.uint64(0x9E3779B97F4A7C15)


def written_order(queries: QuerySet) -> NDArray[np.intp]:
    return np.lexsort((_digests(queries), -queries.counts, queries.sizes, queries.variables))


def _digests(queries: QuerySet) -> NDArray[np.uint64]:
    """Those by which `Collector` breaks ties. Version 1 of the format fixes them."""
    labels = (blake2b(str(label).encode(), digest_size=8).digest() for label in queries.labels)
    hashes = np.frombuffer(b"".join(labels), "<u8")[queries.literals[:, 0]]
    slots = queries.literals[:, 1:].T.astype(np.uint64)
    digests = np.zeros(len(queries), np.uint64)
    longer, sizes = np.arange(len(queries)), queries.sizes
    for place in range(sizes.max(initial=0)):
        longer = longer[sizes[longer] > place]
        rows, own = queries.members[queries.starts[longer] + place], digests[longer]
        own = (own ^ own >> 31 ^ hashes[rows]) * _SPREAD
        for variables in slots:
            own = (own + variables[rows]) * _SPREAD
        digests[longer] = own
    return digests
