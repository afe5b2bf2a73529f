"""The objectives that find clauses for a theory. Both keep them as rows of `KeySets`.

A clause of 3 literals, its head among them, that covers 20 positives and 2 negatives has a *price*
of (3 + 2) / 20 for each positive, and a *gain* of 20 - 2 - 3.
"""

from typing import Any

import cython
import numpy as np
from cython import Py_ssize_t, bint, double, longlong, ulonglong
from cython.cimports.mrdm.runtime.bits import lowest_bit
from cython.cimports.mrdm.runtime.locks import lock, unlock

from mrdm.discovery.keysets import BITS
from mrdm.discovery.theories.pool import packed, unpacked
from mrdm.logic.language import MAX_LITERALS
from mrdm.search.objective import key_numbers

if not cython.compiled:
    from mrdm.discovery.bitsets import set_bits
    from mrdm.runtime.buffers import Buffer
    from mrdm.search.objective import Objective


class Candidates(Objective):
    """Once it `is_late`, nothing more is entered, and so the search ends with what it has."""

    weight: double
    exact: bint
    is_late: bint

    def __init__(self, task: Any) -> None:
        keys = len(task.positives)
        self.prunes, self.width = True, BITS + (keys + 63) // 64
        self.min_count = 1 if task.exact else 2
        self.weight, self.exact = task.weight, task.exact
        self.positives, self.negatives = Buffer.of(task.positives), Buffer.of(task.negatives)
        self.numbers = Buffer.of(key_numbers(keys), np.uint64)

    def _count(self, keys: Buffer, flags: Buffer) -> cython.int:
        count: cython.int = 0
        for index in range(keys.size):
            count += flags.ints[keys.ints[index]]
        return count

    def _name(self, keys: Buffer) -> ulonglong:
        name: ulonglong = 0
        for index in range(keys.size):
            name += self.numbers.words[keys.ints[index]]
        return name

    def _describe(
        self, keys: Buffer, length: cython.int, variables: cython.int, tally: Buffer
    ) -> cython.int:
        tally.size = 0
        tally.pad(self.width, 0)
        tally.words[0], tally.words[1] = self._name(keys), keys.size
        tally.words[2] = length << 8 | variables
        set_bits(keys, tally.words + 3)
        return True


class Cheapest(Candidates):
    """Keeps, for each positive, the clause of the lowest price and that of the highest gain.

    So one search finds all the clauses of a cover. The pool's clauses set the first `prices`.
    """

    flag: cython.int

    def __init__(self, task: Any, pool: Any) -> None:
        Candidates.__init__(self, task)
        self.prices = Buffer.of(np.where(task.positives, task.weight, 0), np.float64)
        may_gain = task.positives & (not task.exact or task.max_clauses is not None)
        self.gains = Buffer.of(np.where(may_gain, 0, np.inf), np.float64)
        hits, costs = pool.scores(task)
        useful = pool.useful(task) & (task.weight * hits > costs)
        rows: Buffer = Buffer.of(pool.sets.bits[useful] & task.bits[0], np.uint64)
        keys: Buffer = Buffer()
        width: Py_ssize_t = len(task.bits[0])
        row: Py_ssize_t
        for row, (count, cost) in enumerate(np.column_stack([hits, costs])[useful].tolist()):
            keys.size = 0
            for place in range(width):
                word: ulonglong = rows.words[row * width + place]
                while word:
                    keys.push(64 * place + lowest_bit(word))
                    word &= word - 1
            self._record(keys, cost / count, self.weight * count - cost)

    def enters(
        self, keys: Buffer, length: cython.int, variables: cython.int, scratch: Buffer
    ) -> cython.int:
        hits: cython.int = 0 if self.is_late else self._count(keys, self.positives)
        size: double = length + 1
        return hits > 0 and self._improves(keys, size / hits, self.weight * hits - size)

    def keeps(
        self, keys: Buffer, length: cython.int, variables: cython.int, tally: Buffer
    ) -> cython.int:
        hits, misses = self._count(keys, self.positives), self._count(keys, self.negatives)
        cost: double = length + 1 + misses
        if (misses and self.exact) or self.weight * hits <= cost:
            return False
        price, gain = cost / hits, self.weight * hits - cost
        if not self._improves(keys, price, gain):
            return False
        lock(cython.address(self.flag))
        self._record(keys, price, gain)
        unlock(cython.address(self.flag))
        return self._describe(keys, length, variables, tally)

    def _improves(self, keys: Buffer, price: double, gain: double) -> bint:
        for index in range(keys.size):
            key = keys.ints[index]
            if price < self.prices.doubles[key] or gain > self.gains.doubles[key]:
                return True
        return False

    def _record(self, keys: Buffer, price: double, gain: double) -> cython.void:
        for index in range(keys.size):
            key = keys.ints[index]
            self.prices.doubles[key] = min(self.prices.doubles[key], price)
            self.gains.doubles[key] = max(self.gains.doubles[key], gain)


class Undominated(Candidates):
    """Keeps every clause that a theory of a cost below `bound` might need.

    A clause is not needed if another covers its positives, and has no more literals and negatives
    together than it has literals. `covering` has a bit for each of 64 such others, for each key.
    """

    bound: longlong
    wanted: cython.int

    def __init__(self, task: Any, pool: Any, bound: int) -> None:
        Candidates.__init__(self, task)
        self.bound, self.wanted = bound, task.positives.sum()
        hits, costs = pool.scores(task)
        others = np.argsort(costs / (hits + 1e-9), kind="stable")[:64]
        masks = np.zeros((len(task.positives), 64), bool)
        masks[:, : len(others)] = unpacked(pool.sets.bits[others], len(masks)).T
        masks[~task.positives] = True
        self.covering = Buffer.of(packed(masks), np.uint64)
        masks = np.zeros((MAX_LITERALS + 3, 64), bool)
        masks[:, : len(others)] = costs[others] <= np.arange(len(masks))[:, None]
        self.affordable = Buffer.of(packed(masks), np.uint64)
        self.seen = Buffer(8)  # lossy: each word has a set's name above the least length it had
        self.seen.pad(1 << 18, 0)

    def enters(
        self, keys: Buffer, length: cython.int, variables: cython.int, scratch: Buffer
    ) -> cython.int:
        return not self.is_late and self._may_pay(keys, length + 1, 0)

    def keeps(
        self, keys: Buffer, length: cython.int, variables: cython.int, tally: Buffer
    ) -> cython.int:
        misses = self._count(keys, self.negatives)
        if (misses and self.exact) or not self._may_pay(keys, length + 1, misses):
            return False
        name = self._name(keys)
        slot = self.seen.words + (name & (self.seen.size - 1))
        before: ulonglong = slot[0]
        if before >> 8 == name >> 8 and cython.cast(cython.int, before & 255) <= length:
            return False
        slot[0] = name >> 8 << 8 | length
        return self._describe(keys, length, variables, tally)

    def _may_pay(self, keys: Buffer, size: cython.int, negatives: cython.int) -> bint:
        """The positives that it leaves cost an error, or a clause with a body."""
        hits = self._count(keys, self.positives)
        rest: double = min(2.0, self.weight * (self.wanted - hits))
        if self.weight * hits <= size or size + negatives + rest >= self.bound:
            return False
        others: ulonglong = self.affordable.words[size]
        for index in range(keys.size):
            others &= self.covering.words[keys.ints[index]]
            if not others:
                return True
        return False
