"""Sorting itemsets that stay where they are."""

from typing import Any

import cython
import numpy as np
from cython.cimports.synthesis.kernels.memory import Buffer, ints, longs, prefetch

LOOK_AHEAD = cython.declare(cython.int, 16)


def sort_ties(itemsets: Any, keys: Any, order: Any) -> Any:
    """Sort each run of equal `keys` in `order`, which holds indexes of itemsets, by their items.

    Returns, for each place in `order`, whether its key and items are those of the place before.
    """
    shelf: _Shelf = _Shelf(itemsets)
    count: cython.Py_ssize_t = len(order)
    repeats = np.zeros(count, np.int32)
    key, index, repeated = longs(keys), longs(order), ints(repeats)
    scratch: Buffer = Buffer()
    first: cython.Py_ssize_t = 0
    with cython.nogil:
        for last in range(1, count + 1):
            if last + 2 * LOOK_AHEAD < count:
                prefetch(shelf.starts + index[last + 2 * LOOK_AHEAD])
                prefetch(shelf.sizes + index[last + 2 * LOOK_AHEAD])
                prefetch(shelf.items + shelf.starts[index[last + LOOK_AHEAD]])
            if last == count or key[last] != key[first]:
                spare = cython.cast(cython.p_longlong, scratch.room(8 * (last - first)))
                shelf.sort(index + first, last - first, spare)
                for at in range(first + 1, last):
                    repeated[at] = shelf.compare(index[at - 1], index[at]) == 0
                first = last
    return repeats.astype(bool)


@cython.final
@cython.cclass
class _Shelf:
    starts: cython.p_longlong
    sizes: cython.p_int
    items: cython.p_int

    def __init__(self, itemsets: Any) -> None:
        self.starts = longs(itemsets.starts)
        self.sizes = ints(itemsets.sizes)
        self.items = ints(itemsets.items)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def compare(self, left: cython.longlong, right: cython.longlong) -> cython.int:
        """Smaller itemsets first, then by their items."""
        if self.sizes[left] != self.sizes[right]:
            return self.sizes[left] - self.sizes[right]
        ours, theirs = self.items + self.starts[left], self.items + self.starts[right]
        for position in range(self.sizes[left]):
            if ours[position] != theirs[position]:
                return ours[position] - theirs[position]
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def sort(
        self, index: cython.p_longlong, count: cython.Py_ssize_t, spare: cython.p_longlong
    ) -> cython.void:
        """Merge sort."""
        if count < 2:
            return
        half: cython.Py_ssize_t = count // 2
        self.sort(index, half, spare)
        self.sort(index + half, count - half, spare)
        for at in range(half):
            spare[at] = index[at]
        left: cython.Py_ssize_t = 0
        right: cython.Py_ssize_t = half
        while left < half:
            if right < count and self.compare(index[right], spare[left]) < 0:
                index[left + right - half] = index[right]
                right += 1
            else:
                index[left + right - half] = spare[left]
                left += 1
