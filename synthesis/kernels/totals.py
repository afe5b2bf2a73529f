"""Single passes over all the transactions of a source.

In `a:5 b:-2` and `a:1`, item b has the utility -2, the gain 0, the weight 5 and the count 1.
"""

from typing import Any

import cython
import numpy as np
from cython.cimports.synthesis.kernels.arrays import ints, longs


def sum_repeats(starts: Any, items: Any, utilities: Any, labels: int) -> int:
    """Add up, in place, the cells of an item within each row. Returns how many cells are left."""
    places = np.full(labels, -1, np.int64)
    start, item, utility, place = longs(starts), ints(items), longs(utilities), longs(places)
    rows: cython.Py_ssize_t = len(starts) - 1
    read: cython.longlong = 0
    written: cython.longlong = 0
    with cython.nogil:
        for row in range(rows):
            while read < start[row + 1]:
                if place[item[read]] >= start[row]:
                    utility[place[item[read]]] += utility[read]
                else:
                    place[item[read]] = written
                    item[written], utility[written] = item[read], utility[read]
                    written += 1
                read += 1
            start[row + 1] = written
    return written


def magnitude(utilities: Any) -> int:
    """The sum of the absolute values, however large."""
    utility = longs(utilities)
    count: cython.Py_ssize_t = len(utilities)
    high: cython.ulonglong = 0
    low: cython.ulonglong = 0
    for index in range(count):
        size: cython.ulonglong = -utility[index] if utility[index] < 0 else utility[index]
        high += size >> 32
        low += cython.cast(cython.uint, size)
    return (int(high) << 32) + int(low)


def item_totals(transactions: Any) -> Any:
    """Each item's utility, gain (positive utility), weight (its transactions' gain) and count."""
    start, item = longs(transactions.starts), ints(transactions.items)
    utility = longs(transactions.utilities)
    totals = np.zeros((len(transactions.labels), 4), np.int64)
    table = longs(totals)
    rows: cython.Py_ssize_t = len(transactions)
    with cython.nogil:
        for row in range(rows):
            gain: cython.longlong = 0
            for at in range(start[row], start[row + 1]):
                gain += max(utility[at], 0)
            for at in range(start[row], start[row + 1]):
                total = table + 4 * cython.cast(cython.Py_ssize_t, item[at])
                total[0] += utility[at]
                total[1] += max(utility[at], 0)
                total[2] += gain
                total[3] += 1
    return totals


def utility_in(transactions: Any, rows: Any, wanted: Any, size: cython.int) -> tuple[int, int]:
    """The utility and count, within `rows`, of the `size` items whose places in `wanted` are 1."""
    start, item = longs(transactions.starts), ints(transactions.items)
    utility, row, member = longs(transactions.utilities), longs(rows), ints(wanted)
    count: cython.Py_ssize_t = len(rows)
    total: cython.longlong = 0
    holders: cython.longlong = 0
    for index in range(count):
        found: cython.int = 0
        earned: cython.longlong = 0
        for at in range(start[row[index]], start[row[index] + 1]):
            found += member[item[at]]
            earned += member[item[at]] * utility[at]
        total += earned if found == size else 0
        holders += found == size
    return total, holders
