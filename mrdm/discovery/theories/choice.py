"""A good theory among the clauses of a pool: drop a few clauses, add the best, and repeat."""

import random

import numpy as np
from numpy.typing import NDArray

from mrdm.discovery.theories.pool import Bits, Chosen, Pool, Task, counts
from mrdm.runtime.budget import Budget

_CAUTIONS = 1, 1, 1.5, 2, 4, 16  # what a false positive weighs while clauses are added
_OVERTIME = 0.1  # seconds, in which to use what a search has found at the last moment


def choose(pool: Pool, task: Task, start: Chosen, tries: float, budget: Budget) -> Chosen:
    """A theory that costs no more than `start`. It ends after `tries` that bring nothing."""
    is_useful = pool.useful(task)
    is_useful[list(start)] = True
    places = np.flatnonzero(is_useful)
    if not len(places):
        return ()
    cover = _Cover(pool.sets.bits[places], pool.sizes[places], task)
    first = np.searchsorted(places, start).tolist()
    best = current = cover.trimmed(cover.grown(first, 1, False, []))
    least = cost = cover.cost(best)
    chance, failures = random.Random(len(pool)), 0
    # Always: each clause's best replacement, and three covers from nothing.
    moves = [([one for one in first if one != old], 1.0, False) for old in first]
    moves += [([], 1, False), ([], 1, True), ([], _CAUTIONS[-1], False)]
    while (moves or failures < tries) and budget.seconds_left() > -_OVERTIME * bool(moves):
        if moves:
            trial = cover.grown(*moves.pop(), [])
        else:
            dropped = chance.sample(current, min(len(current), chance.randint(1, 3)))
            kept = [clause for clause in current if clause not in dropped]
            barred = dropped[: chance.randint(0, 1)]
            trial = cover.grown(kept, chance.choice(_CAUTIONS), chance.random() < 0.5, barred)
            failures += 1
        trial = cover.trimmed(trial)
        if (own := cover.cost(trial)) <= max(cost, least + 1):
            current, cost = trial, own
        if own < least:
            best, least, failures = trial, own, 0
    return tuple(sorted(places[best].tolist()))


class _Cover:
    def __init__(self, bits: Bits, sizes: NDArray[np.int64], task: Task) -> None:
        self.sizes, self.weight = sizes, task.weight
        self.most = task.max_clauses or len(sizes)
        self.wanted = int(task.positives.sum())
        self.hits, self.misses = (bits & own for own in task.bits)

    def cost(self, chosen: list[int]) -> int:
        hits, misses = (np.bitwise_or.reduce(own[chosen]) for own in (self.hits, self.misses))
        errors = self.wanted - counts(hits) + counts(misses)
        return int(self.sizes[chosen].sum() + self.weight * errors)

    def grown(
        self, kept: list[int], caution: float, by_price: bool, barred: list[int]
    ) -> list[int]:
        """Add the clause of the highest gain, or of the lowest price, for as long as one pays."""
        chosen, live = list(kept), np.delete(np.arange(len(self.sizes)), barred)
        while len(chosen) < self.most:
            hits = counts(self.hits[live] & ~np.bitwise_or.reduce(self.hits[chosen]))
            may_pay = self.weight * hits > self.sizes[live]
            live, hits = live[may_pay], hits[may_pay]
            misses = counts(self.misses[live] & ~np.bitwise_or.reduce(self.misses[chosen]))
            costs = self.sizes[live] + caution * misses
            ranks = costs / hits if by_price else costs - self.weight * hits
            pays = np.flatnonzero(self.weight * hits > self.sizes[live] + misses)
            if not len(pays):
                break
            chosen.append(int(live[pays[ranks[pays].argmin()]]))
        return chosen

    def trimmed(self, chosen: list[int]) -> list[int]:
        """Without the clauses that no longer pay."""
        while chosen:
            hits, misses = (counts(_alone(own[chosen])) for own in (self.hits, self.misses))
            gains = self.weight * (hits - misses) - self.sizes[chosen]
            if gains.min() > 0:
                break
            chosen = np.delete(chosen, gains.argmin()).tolist()
        return chosen


def _alone(bits: Bits) -> Bits:
    """Of each row, the keys that no other row has."""
    before = np.bitwise_or.accumulate(bits)[:-1]
    return np.asarray(bits & ~np.bitwise_or.reduce(bits[1:] & before))
