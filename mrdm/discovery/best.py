"""The objective of findings: the sets of keys with the best scores, for several goals at once.

A *goal* is a weight for each key. With ann at 1, bob at 1 and eve at -2, `smokes(A)` on {ann, eve}
totals -1 and is not kept. Something below it might reach 1, so it is entered, unless the bar, the
score that it takes to be among the best so far, is above that.
"""

from typing import Any

import cython
import numpy as np
from cython import Py_ssize_t, bint, double, p_double
from cython.cimports.mrdm.discovery.best import Leader, p_Leader
from cython.cimports.mrdm.runtime.locks import lock, unlock

from mrdm.discovery.keysets import BITS
from mrdm.search.objective import key_numbers

if not cython.compiled:
    from mrdm.discovery.bitsets import set_bits
    from mrdm.discovery.measures import Measure
    from mrdm.runtime.buffers import Buffer
    from mrdm.search.objective import Objective

LEAST_LEAN = 1.645  # what 5% of single queries reach by chance


class Leaders(Buffer):
    data: p_Leader

    def __init__(self) -> None:
        self.view(cython.address(self.data), cython.sizeof(Leader))


class Best(Objective):
    """Keeps, as rows of `KeySets`, the `exact` best sets for each goal, and others up to `kept`.

    Each literal takes `penalty` off the score, and a set must reach its goal's floor. With `lean`,
    its total under those weights must also reach `LEAST_LEAN` standard deviations. Among equals,
    smaller queries lead.
    """

    penalty: double
    flag: cython.int

    def __init__(
        self,
        measure: Measure,
        goals: Any,
        floors: Any,
        penalty: double,
        lean: Any,
        *,
        exact: cython.int,
        kept: cython.int,
    ) -> None:
        columns = np.column_stack([*goals] if lean is None else [*goals, lean])
        gains = np.column_stack(goals).clip(0)
        self.min_count, self.prunes, self.width = 1, True, BITS + (len(columns) + 63) // 64
        self.measure, self.penalty, self.must_lean = measure, penalty, lean is not None
        self.least_lean = LEAST_LEAN**2 / len(columns)
        self.goals, self.exact, self.kept = len(goals), exact, kept
        self.weights = Buffer.of(columns, np.float64)
        self.gains = Buffer.of(np.hstack([gains, gains**2]), np.float64)
        self.numbers = Buffer.of(key_numbers(len(columns)), np.uint64)
        self.bars = Buffer.of(np.repeat(floors, 2), np.float64)  # to be entered, and to be kept
        self.leaders = Leaders()
        self.leaders.pad(self.goals * kept, -1)
        for index in range(self.leaders.size):
            self.leaders.data[index].score = floors[index // kept]

    def seed(self, goal: cython.int, scores: Any, sizes: Any, names: Any) -> None:
        """Start from sets that are known to be in the language, so that the bar starts high."""
        leader = cython.declare(Leader)
        for score, size, name in zip(scores, sizes, names, strict=True):
            leader.score, leader.size, leader.name = score, size, name
            self._rank(goal, leader)

    def require(self, counts: Any, totals: Any) -> None:
        """Set `min_count`. `totals` has, for each goal, the most that each count can reach."""
        least = len(counts)
        for goal in range(self.goals):
            reach = self.measure.scores(counts, totals[goal]) - self.penalty
            enough = counts[reach >= self.bars.doubles[2 * goal] - 1e-6]
            least = min(least, enough.min(initial=least))
        self.min_count = least

    def enters(
        self, keys: Buffer, length: cython.int, variables: cython.int, scratch: Buffer
    ) -> cython.int:
        scratch.reserve(2 * self.goals)
        sums = scratch.doubles
        _add_rows(self.gains.doubles, 2 * self.goals, keys, sums)
        for goal in range(self.goals):
            if sums[goal] > 0:
                bound = self.measure.bound(keys.size, sums[goal], sums[self.goals + goal])
                if bound * (1 + 1e-9) - self.penalty * length >= self.bars.doubles[2 * goal]:
                    return True
        return False

    def keeps(
        self, keys: Buffer, length: cython.int, variables: cython.int, tally: Buffer
    ) -> cython.int:
        tally.reserve(self.goals + 1)
        sums, least = tally.doubles, keys.size * 1e-9
        _add_rows(self.weights.doubles, self.goals + self.must_lean, keys, sums)
        if self.must_lean and not self._leans(keys.size, sums[self.goals]):
            return False
        leader = cython.declare(Leader)
        leader.size, leader.name = length << 8 | variables, 0
        is_kept: bint = False
        for goal in range(self.goals):
            if sums[goal] <= least:
                continue
            bar, cost = self.bars.doubles[2 * goal + 1], self.penalty * length
            leader.score = self.measure.score(keys.size, sums[goal], bar + cost - 1e-6) - cost
            if leader.score >= bar:
                for index in range(0 if leader.name else keys.size):
                    leader.name += self.numbers.words[keys.ints[index]]
                lock(cython.address(self.flag))
                is_kept |= self._rank(goal, leader)
                unlock(cython.address(self.flag))
        if is_kept:
            tally.size = 0
            tally.pad(self.width, 0)
            tally.words[0], tally.words[1], tally.words[2] = leader.name, keys.size, leader.size
            set_bits(keys, tally.words + 3)
        return is_kept

    def _leans(self, count: double, total: double) -> bint:
        leans: bint = total > 1e-6 and total**2 >= self.least_lean * count * (
            self.numbers.size - count
        )
        return leans

    def _rank(self, goal: cython.int, new: Leader) -> bint:
        """Put a set among a goal's leaders, in place of itself or of the last, if it is better."""
        leaders = self.leaders.data + goal * self.kept
        place: cython.int = 0
        while place < self.kept - 1 and leaders[place].name != new.name:
            place += 1
        if not _leads(new, leaders[place]):
            return False
        while place and _leads(new, leaders[place - 1]):
            leaders[place] = leaders[place - 1]
            place -= 1
        leaders[place] = new
        self.bars.doubles[2 * goal] = leaders[self.exact - 1].score
        self.bars.doubles[2 * goal + 1] = leaders[self.kept - 1].score
        return True


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _leads(one: Leader, two: Leader) -> bint:
    leads: bint = one.name < two.name if one.size == two.size else one.size < two.size
    if one.score != two.score:
        leads = one.score > two.score
    return leads


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _add_rows(table: p_double, width: Py_ssize_t, keys: Buffer, sums: p_double) -> cython.void:
    """Four rows at a time, since each sum would otherwise wait for its last store."""
    for column in range(width):
        sums[column] = 0
    rows, whole = keys.ints, keys.size & ~3
    for index in range(0, whole, 4):
        one, two = table + rows[index] * width, table + rows[index + 1] * width
        three, four = table + rows[index + 2] * width, table + rows[index + 3] * width
        for column in range(width):
            sums[column] += (one[column] + two[column]) + (three[column] + four[column])
    for index in range(whole, keys.size):
        for column in range(width):
            sums[column] += table[rows[index] * width + column]
