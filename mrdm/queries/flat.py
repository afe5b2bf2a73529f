"""A set of queries, laid out for kernels to read.

With `parent` as label 0 and `male` as 1, `parent(A,B), male(B)` is the ints 0 0 1 and 1 1 0.
"""

from typing import Any

import cython
import numpy as np
from cython import Py_ssize_t, cast, p_int, p_longlong

if not cython.compiled:
    from mrdm.runtime.buffers import Buffer


class FlatQueries:
    """Made from a `QuerySet`. Query i is the `count(i)` literals from `at(i)` on."""

    size: cython.int
    stride: cython.int
    tally_width: cython.int

    def __init__(self, queries: Any) -> None:
        self.size = len(queries)
        self.stride = queries.literals.shape[1]
        self.tally_width = queries.tallies.shape[1]
        self.literals = Buffer.of(queries.literals.take(queries.members, 0))
        self.starts = Buffer.of(queries.starts, np.int64)
        self.variables = Buffer.of(queries.variables)
        self.tallies = Buffer.of(queries.tallies, np.int64)

    def at(self, index: cython.int) -> p_int:
        return self.literals.ints + self.starts.words[index] * self.stride

    def count(self, index: cython.int) -> cython.int:
        return self.starts.words[index + 1] - self.starts.words[index]

    def tally(self, index: cython.int) -> p_longlong:
        return self.tallies.longs + cast(Py_ssize_t, index) * self.tally_width
