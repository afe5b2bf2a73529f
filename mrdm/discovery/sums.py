"""The sums of several columns of numbers over a set of keys.

Keys of one class that the same findings cover have the same row. So for ann, bob and eve at
(1, 0), (1, 0) and (-2, 1), the first row is counted twice and multiplied once.
"""

from typing import Any

import cython
import numpy as np
from cython import Py_ssize_t, p_double
from cython.cimports.libc.string import memset

if not cython.compiled:
    from mrdm.runtime.buffers import Buffer


class ColumnSums:
    """Key k has the row `places[k]` of `rows`, which are all different."""

    def __init__(self, columns: Any) -> None:
        table = np.ascontiguousarray(np.column_stack(columns), np.float64)
        spelt = table.view(f"V{8 * table.shape[1]}").ravel()
        _, firsts, places = np.unique(spelt, return_index=True, return_inverse=True)
        self.rows, self.places = Buffer.of(table[firsts], np.float64), Buffer.of(places)
        self.height, self.width = len(firsts), table.shape[1]

    def over(self, keys: Buffer, scratch: Buffer) -> p_double:
        """The sums, which last as long as `scratch` is left alone."""
        width, height, rows, places = self.width, self.height, self.rows.doubles, self.places.ints
        scratch.reserve(width + 2 * height)
        sums, own = scratch.doubles, keys.ints
        memset(sums, 0, width * 8)
        if 2 * height < keys.size:
            # Four counts for each row, since each would otherwise wait for its last store.
            counts = scratch.ints + 2 * width
            memset(counts, 0, height * 16)
            for index in range(keys.size):
                counts[4 * places[own[index]] + (index & 3)] += 1
            for place in range(height):
                four, row = counts + 4 * place, rows + place * width
                count: cython.double = four[0] + four[1] + four[2] + four[3]
                for column in range(width if count else 0):
                    sums[column] += count * row[column]
            return sums
        pairs: Py_ssize_t = keys.size & ~1
        for index in range(0, pairs, 2):
            one, two = rows + places[own[index]] * width, rows + places[own[index + 1]] * width
            for column in range(width):
                sums[column] += one[column] + two[column]
        for column in range(width if pairs < keys.size else 0):
            sums[column] += rows[places[own[pairs]] * width + column]
        return sums
