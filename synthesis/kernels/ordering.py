"""Orders itemsets by falling score, then size, then items: {c} 9, {b} 5, {a, c} 5, {b, c} 5.

A key holds as much of that as fits a word, above the itemset's index. numpy sorts the keys, and
only itemsets whose keys tie are compared in full.
"""

from typing import Any

import cython
import numpy as np
from cython import Py_ssize_t, cast, longlong, p_int, p_longlong, p_uchar, ulonglong
from cython.cimports.libc.string import memcmp
from cython.cimports.mrdm.runtime.bits import prefetch
from cython.cimports.mrdm.runtime.buffers import Buffer
from cython.cimports.synthesis.kernels.arrays import address, ints, longs

LOOK_AHEAD = cython.declare(cython.int, 16)


class Sorter:
    def __init__(self, itemsets: Any, scores: Any) -> None:
        self.owners = itemsets, scores
        self.scores, self.starts = longs(scores), longs(itemsets.starts)
        self.sizes, self.width = ints(itemsets.sizes), itemsets.items.itemsize
        self.items = cast(p_uchar, address(itemsets.items, self.width))
        best, worst = (int(scores.max()), int(scores.min())) if len(scores) else (0, 0)
        self.best, self.score_bits = best, (best - worst).bit_length()
        self.size_bits = int(itemsets.sizes.max(initial=0)).bit_length()
        self.item_bits = len(itemsets.labels).bit_length()
        self.index_bits = len(scores).bit_length()

    def write_keys(self, keys: Any, first: Py_ssize_t) -> None:
        """Fill in `keys`, for the itemsets from `first` on."""
        out, count = longs(keys), cast(Py_ssize_t, len(keys))
        spare: cython.int = 63 - self.index_bits - self.score_bits - self.size_bits
        with cython.nogil:
            for index in range(first, first + count):
                key: ulonglong = self.best - self.scores[index]
                if spare < 0:
                    key >>= max(-spare - self.size_bits, 0)
                else:
                    key = key << self.size_bits | self.sizes[index]
                    left: cython.int = spare
                    for at in range(self.starts[index], self.starts[index] + self.sizes[index]):
                        if not left:
                            break
                        item: cython.int = (
                            self.items[at] if self.width == 1 else cast(p_int, self.items)[at]
                        )
                        bits: cython.int = min(left, self.item_bits)
                        key = key << bits | item >> (self.item_bits - bits)
                        left -= bits
                    key <<= left
                out[index - first] = key << self.index_bits | index

    def settle(self, keys: Any) -> None:
        """Turn sorted `keys` into the indexes of their itemsets, in order."""
        key, count = longs(keys), cast(Py_ssize_t, len(keys))
        mask: longlong = (cast(longlong, 1) << self.index_bits) - 1
        scratch: Buffer = Buffer(8)
        first: Py_ssize_t = 0
        with cython.nogil:
            for last in range(1, count + 1):
                ahead = key + last + LOOK_AHEAD
                if last + 2 * LOOK_AHEAD < count:
                    prefetch(self.starts + (ahead[LOOK_AHEAD] & mask))
                    prefetch(self.sizes + (ahead[LOOK_AHEAD] & mask))
                    prefetch(self.scores + (ahead[LOOK_AHEAD] & mask))
                    prefetch(self.items + self.width * self.starts[ahead[0] & mask])
                if last == count or key[last] ^ key[first] > mask:
                    for at in range(first, last):
                        key[at] &= mask
                    if last - first > 1:
                        scratch.reserve(last - first)
                        self._sort(key + first, last - first, cast(p_longlong, scratch.words))
                    first = last

    def repeats(self, order: Any) -> Any:
        """For each place in `order`, whether its itemset equals that of the place before."""
        index, found = longs(order), np.zeros(len(order), np.int32)
        repeated = ints(found)
        for at in range(1, cast(Py_ssize_t, len(order))):
            repeated[at] = self._compare(index[at - 1], index[at]) == 0
        return found.astype(bool)

    def _compare(self, left: longlong, right: longlong) -> cython.int:
        if self.scores[left] != self.scores[right]:
            return -1 if self.scores[left] > self.scores[right] else 1
        if self.sizes[left] != self.sizes[right]:
            return -1 if self.sizes[left] < self.sizes[right] else 1
        ours = self.items + self.width * self.starts[left]
        theirs = self.items + self.width * self.starts[right]
        if self.width == 1:
            order: cython.int = memcmp(ours, theirs, self.sizes[left])
            return order
        for position in range(self.sizes[left]):
            if cast(p_int, ours)[position] != cast(p_int, theirs)[position]:
                return cast(p_int, ours)[position] - cast(p_int, theirs)[position]
        return 0

    def _sort(self, index: p_longlong, count: Py_ssize_t, spare: p_longlong) -> cython.void:
        """Merge sort."""
        if count < 2:
            return
        half: Py_ssize_t = count // 2
        self._sort(index, half, spare)
        self._sort(index + half, count - half, spare)
        for at in range(half):
            spare[at] = index[at]
        left: Py_ssize_t = 0
        right: Py_ssize_t = half
        while left < half:
            if right < count and self._compare(index[right], spare[left]) < 0:
                index[left + right - half] = index[right]
                right += 1
            else:
                index[left + right - half] = spare[left]
                left += 1
