"""The theory of least cost among the clauses of a pool, by branch and bound.

A theory's clauses are taken in the order of their new false positives, the most first. So each
bounds the false positives of the rest, and each positive that is left costs at least an error, or
its share of the literals of a clause that may still follow.
"""

from typing import Any

import cython
import numpy as np
from cython import Py_ssize_t, bint, cast, double, longlong, p_ulonglong, ulonglong
from cython.cimports.mrdm.runtime.bits import bit_count, lowest_bit
from cython.cimports.mrdm.runtime.buffers import sort_words

if not cython.compiled:
    from mrdm.runtime.buffers import Buffer

MOST_CLAUSES, MOST_KEYS = 1 << 22, 1 << 20  # that the bits of a rank can hold


class Proof:
    """`run` looks for theories of a cost below `bound`, and ends early once it `is_late`."""

    is_late: bint
    bound: longlong
    weight: longlong
    most: Py_ssize_t
    hit_words: Py_ssize_t
    width: Py_ssize_t

    def __init__(self, pool: Any, task: Any, bound: int) -> None:
        self.bound, self.weight = bound, task.weight
        self.most = task.max_clauses or len(pool)
        self.places = np.flatnonzero(pool.useful(task) & (pool.scores(task)[1] < bound))
        bits = pool.sets.bits[self.places]
        self.rows = Buffer.of(np.hstack([bits & own for own in task.bits]), np.uint64)
        self.open = Buffer.of(np.hstack(task.bits), np.uint64)
        self.width, self.hit_words = self.open.size, self.open.size // 2
        self.sizes = Buffer.of(pool.sizes[self.places])
        self.ranked = Buffer.of(np.arange(len(self.places)), np.uint64)
        self.floors = Buffer.of(np.zeros(len(self.places)), np.float64)
        self.shares = Buffer.of(np.zeros(64 * self.hit_words), np.float64)
        self.path, self.best = Buffer(), Buffer()

    def run(self) -> tuple[int, ...] | None:
        """The best theory that it found, if any."""
        before = self.bound
        with cython.nogil:
            self._drop_dominated()
            self._branch(0, self.ranked.size, 0)
        return None if self.bound == before else tuple(self.places[self.best.to_array()].tolist())

    def _drop_dominated(self) -> cython.int:
        """Another will do if it has the positives, and a literal less for each new negative."""
        order = self.ranked.words
        for index in range(self.ranked.size):
            row = self.rows.words + index * self.width
            cost: ulonglong = self.sizes.ints[index]
            cost += _shared(row, row, self.hit_words, self.width)
            order[index] |= cost << 43 | (0x1FFFFF - _shared(row, row, 0, self.hit_words)) << 22
        sort_words(order, self.ranked.size)
        kept: Py_ssize_t = 0
        for index in range(self.ranked.size):
            clause: Py_ssize_t = order[index] & 0x3FFFFF
            row = self.rows.words + clause * self.width
            for earlier in range(0 if self.is_late else kept):
                spare: longlong = self.sizes.ints[clause] - self.sizes.ints[order[earlier]]
                other = self.rows.words + order[earlier] * self.width
                word: Py_ssize_t = 0
                while spare >= 0 and word < self.hit_words and not row[word] & ~other[word]:
                    word += 1
                while spare >= 0 and self.hit_words <= word < self.width:
                    spare -= bit_count(other[word] & ~row[word])
                    word += 1
                if spare >= 0 and word == self.width:
                    break
            else:
                order[kept] = clause
                kept += 1
        self.ranked.size = self.floors.size = kept
        return 0

    def _branch(self, first: Py_ssize_t, end: Py_ssize_t, spent: longlong) -> cython.int:
        """Extend the path, whose literals and false positives are `spent`, by some of `ranked`."""
        depth, start = self.path.size, self.ranked.size
        free = self.open.words + depth * self.width
        left = _shared(free, free, 0, self.hit_words)
        if spent + self.weight * left < self.bound:
            self.bound = spent + self.weight * left
            self.best.assign(self.path)
        if depth == self.most or self.is_late:
            return 0
        self._rank(first, end, spent, free)
        self._set_floors(start, spent, left, free)
        self.open.pad((depth + 2) * self.width, 0)
        for index in range(self.ranked.size - 1, start - 1, -1):
            if self.floors.doubles[index] > self.bound - 1 + 1e-6 or self.is_late:
                continue
            entry = self.ranked.words[index]
            clause: Py_ssize_t = entry & 0x3FFFFF
            row, free = self.rows.words + clause * self.width, self.open.words + depth * self.width
            for word in range(self.width):
                free[self.width + word] = free[word] & ~row[word]
            self.path.push(clause)
            self._branch(start, index, spent + self.sizes.ints[clause] + (entry >> 43))
            self.path.size = depth
        self.ranked.size = self.floors.size = start
        return 0

    def _rank(
        self, first: Py_ssize_t, end: Py_ssize_t, spent: longlong, free: p_ulonglong
    ) -> cython.int:
        """Add those that may still pay, by their new negatives and then their new positives."""
        start = self.ranked.size
        for index in range(first, end):
            clause: Py_ssize_t = self.ranked.words[index] & 0x3FFFFF
            row, size = self.rows.words + clause * self.width, self.sizes.ints[clause]
            hits = _shared(row, free, 0, self.hit_words)
            if self.weight * hits > size:
                misses = _shared(row, free, self.hit_words, self.width)
                if spent + size + misses < self.bound:
                    self.ranked.push_word(misses << 43 | hits << 22 | clause)
        sort_words(self.ranked.words + start, self.ranked.size - start)
        return 0

    def _set_floors(
        self, start: Py_ssize_t, spent: longlong, left: longlong, free: p_ulonglong
    ) -> cython.int:
        shares = self.shares.doubles
        for key in range(self.shares.size):
            shares[key] = self.weight
        total: double = self.weight * left
        for index in range(start, self.ranked.size):
            entry = self.ranked.words[index]
            clause: Py_ssize_t = entry & 0x3FFFFF
            row, size = self.rows.words + clause * self.width, self.sizes.ints[clause]
            share: double = size / cast(double, entry >> 22 & 0x1FFFFF)
            before: double = 0
            after: double = 0
            for word in range(self.hit_words):
                bits: ulonglong = row[word] & free[word]
                while bits:
                    own = shares + 64 * word + lowest_bit(bits)
                    before += own[0]
                    own[0] = min(own[0], share)
                    after += own[0]
                    bits &= bits - 1
            self.floors.push_double(spent + size + (entry >> 43) + total - before)
            total += after - before
        return 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _shared(one: p_ulonglong, two: p_ulonglong, first: Py_ssize_t, end: Py_ssize_t) -> longlong:
    count: longlong = 0
    for word in range(first, end):
        count += bit_count(one[word] & two[word])
    return count
