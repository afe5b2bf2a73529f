"""Queries as arrays, in the order in which one thread found them."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

# The columns of a tally. Each is a sum over the keys that a query covers, so the tallies of
# partitions add up. KEY_SUM adds a random number per key: equal sums mean equal keys.
COUNT = 0
KEY_SUM = 1
FIRST_CLASS = 2


class Batch(NamedTuple):
    """Query i has the next `sizes[i]` of `members`, which are rows of `literals`.

    `digests` depend on nothing but the query, and settle the order of a result.
    """

    literals: NDArray[np.int32]
    members: NDArray[np.int32]
    sizes: NDArray[np.int32]
    variables: NDArray[np.int32]
    digests: NDArray[np.uint64]
    tallies: NDArray[np.int64]

    def where(self, keep: NDArray[np.bool_]) -> Batch:
        members = self.members[np.repeat(keep, self.sizes)]
        return Batch(
            self.literals,
            members,
            self.sizes[keep],
            self.variables[keep],
            self.digests[keep],
            self.tallies[keep],
        )
