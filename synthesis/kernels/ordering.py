"""Sorts itemsets that tie, by size and then by items: {b}, {a, c}, {b, c}."""

from typing import Any

import cython
import numpy as np
from cython import Py_ssize_t, longlong, p_int, p_longlong
from cython.cimports.libc.string import memcmp
from cython.cimports.mrdm.runtime.bits import prefetch
from cython.cimports.mrdm.runtime.buffers import Buffer
from cython.cimports.synthesis.kernels.arrays import address, ints, longs

LOOK_AHEAD = cython.declare(cython.int, 16)


def sort_ties(itemsets: Any, keys: Any, order: Any) -> Any:
    """Sort each run of equal `keys` in `order`, which holds indexes of itemsets, by their items.

    Returns, for each place in `order`, whether its key and items are those of the place before.
    """
    sorter: _Sorter = _Sorter(itemsets)
    count: Py_ssize_t = len(order)
    repeats = np.zeros(count, np.int32)
    key, index, repeated = longs(keys), longs(order), ints(repeats)
    scratch: Buffer = Buffer(8)
    first: Py_ssize_t = 0
    with cython.nogil:
        for last in range(1, count + 1):
            if last + 2 * LOOK_AHEAD < count:
                prefetch(sorter.starts + index[last + 2 * LOOK_AHEAD])
                prefetch(sorter.sizes + index[last + 2 * LOOK_AHEAD])
                prefetch(sorter.items + sorter.width * sorter.starts[index[last + LOOK_AHEAD]])
            if last == count or key[last] != key[first]:
                scratch.reserve(last - first)
                sorter.sort(index + first, last - first, cython.cast(p_longlong, scratch.words))
                for at in range(first + 1, last):
                    repeated[at] = sorter.compare(index[at - 1], index[at]) == 0
                first = last
    return repeats.astype(bool)


@cython.final
@cython.cclass
class _Sorter:
    starts: p_longlong
    sizes: p_int
    items: cython.p_uchar
    width: cython.int  # of an item, in bytes

    def __init__(self, itemsets: Any) -> None:
        self.starts = longs(itemsets.starts)
        self.sizes = ints(itemsets.sizes)
        self.width = itemsets.items.itemsize
        self.items = cython.cast(cython.p_uchar, address(itemsets.items, self.width))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def compare(self, left: longlong, right: longlong) -> cython.int:
        """Smaller itemsets first, then by their items."""
        if self.sizes[left] != self.sizes[right]:
            return self.sizes[left] - self.sizes[right]
        if self.width == 1:
            start = self.items + self.starts[left]
            order: cython.int = memcmp(start, self.items + self.starts[right], self.sizes[left])
            return order
        items = cython.cast(p_int, self.items)
        ours, theirs = items + self.starts[left], items + self.starts[right]
        for position in range(self.sizes[left]):
            if ours[position] != theirs[position]:
                return ours[position] - theirs[position]
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def sort(self, index: p_longlong, count: Py_ssize_t, spare: p_longlong) -> cython.void:
        """Merge sort."""
        if count < 2:
            return
        half: Py_ssize_t = count // 2
        self.sort(index, half, spare)
        self.sort(index + half, count - half, spare)
        for at in range(half):
            spare[at] = index[at]
        left: Py_ssize_t = 0
        right: Py_ssize_t = half
        while left < half:
            if right < count and self.compare(index[right], spare[left]) < 0:
                index[left + right - half] = index[right]
                right += 1
            else:
                index[left + right - half] = spare[left]
                left += 1
