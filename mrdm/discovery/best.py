"""The objective of findings: the sets of keys with the best scores, for several goals at once.

A *goal* is a weight for each key, or NaN for a key that it does not count. With ann at 1, bob at 1
and eve at -2, `smokes(A)` on {ann, eve} totals -1 and is not kept. Something below it might reach
1, so it is entered, unless the *bar*, the score of the best so far, is above that.
"""

from typing import Any

import cython
import numpy as np
from cython import bint, cast, double, p_void
from cython.cimports.mrdm.discovery.best import Leader, p_Leader
from cython.cimports.mrdm.runtime.locks import lock, unlock

from mrdm.discovery.keysets import BITS
from mrdm.search.objective import key_numbers

if not cython.compiled:
    from mrdm.discovery.bitsets import set_bits
    from mrdm.discovery.measures import Measure
    from mrdm.discovery.sums import ColumnSums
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
        measures: Any,
        goals: Any,
        floors: Any,
        penalty: double,
        lean: Any,
        *,
        exact: cython.int,
        kept: cython.int,
    ) -> None:
        keys, weights, counted = len(goals[0]), np.nan_to_num(goals), ~np.isnan(goals)
        gains = weights.clip(0)
        self.min_count, self.prunes, self.width = 1, True, BITS + (keys + 63) // 64
        self.measures, self.penalty, self.must_lean = list(measures), penalty, lean is not None
        self.addresses = Buffer.of(list(map(id, self.measures)), np.uint64)
        self.least_lean = LEAST_LEAN**2 / keys
        self.goals, self.exact, self.kept = len(goals), exact, kept
        self.weights = ColumnSums([*weights, *counted] + [lean] * self.must_lean)
        self.gains = ColumnSums([*gains, *counted, *gains**2])
        self.numbers = Buffer.of(key_numbers(keys), np.uint64)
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

    def require(self, count: cython.int) -> None:
        self.min_count = count

    def bar(self, goal: cython.int) -> float:
        return float(self.bars.doubles[2 * goal])

    def enters(
        self, keys: Buffer, length: cython.int, variables: cython.int, scratch: Buffer
    ) -> cython.int:
        sums, goals = self.gains.over(keys, scratch), self.goals
        for goal in range(goals):
            if sums[goal] > 0:
                measure = cast(p_void, self.addresses.words[goal])
                count = cast(cython.int, sums[goals + goal])
                bound = cast(Measure, measure).bound(count, sums[goal], sums[2 * goals + goal])
                if bound * (1 + 1e-9) - self.penalty * length >= self.bars.doubles[2 * goal]:
                    return True
        return False

    def keeps(
        self, keys: Buffer, length: cython.int, variables: cython.int, tally: Buffer
    ) -> cython.int:
        sums = self.weights.over(keys, tally)
        if self.must_lean and not self._leans(keys.size, sums[2 * self.goals]):
            return False
        leader = cython.declare(Leader)
        leader.size, leader.name = length << 8 | variables, 0
        is_kept: bint = False
        for goal in range(self.goals):
            count = cast(cython.int, sums[self.goals + goal])
            if sums[goal] <= count * 1e-9:
                continue
            bar, cost = self.bars.doubles[2 * goal + 1], self.penalty * length
            measure = cast(p_void, self.addresses.words[goal])
            leader.score = cast(Measure, measure).score(count, sums[goal], bar + cost - 1e-6) - cost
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
        spread: double = count * (self.numbers.size - count)
        leans: bint = total > 1e-6 and total**2 >= self.least_lean * spread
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
