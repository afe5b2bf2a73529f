"""The score of a set of keys, from its count and the total of its weights, and a bound on it.

Of 8 keys, 4 are ill and weigh 1, and the others -1. `smokes(A)` covers 3 ill keys and 1 other, a
total of 2. No query that contains it can do better than to keep just its gains, the 3.
"""

from typing import Any

import cython
import numpy as np
from cython import double
from cython.cimports.libc.math import lgamma, log, sqrt

if not cython.compiled:
    from mrdm.runtime.buffers import Buffer


class Measure:
    """The plain total, which ranks as WRAcc does."""

    def score(self, count: cython.int, total: double, floor: double) -> double:
        """For a positive total. A score below `floor` may be given as any other below it."""
        return total

    def bound(self, count: cython.int, gains: double, squares: double) -> double:
        """The best score of a subset. `gains` and `squares` are sums over the positive weights."""
        return gains

    def scores(self, counts: Any, totals: Any) -> Any:
        """For arrays, with -inf where a total is not positive."""
        sizes: Buffer = Buffer.of(counts)
        found: Buffer = Buffer.of(totals, np.float64)
        values = found.doubles
        for index in range(found.size):
            count, total = sizes.ints[index], values[index]
            values[index] = self.score(count, total, 0) if total > count * 1e-9 else -np.inf
        return found.to_array(np.float64)


class ChiSquare(Measure):
    """The square of the total over its variance, for weights of mean 0 and variance 1.

    `few` and `many` are added to the keys inside and outside the set. Where the weights are skewed,
    that keeps a handful of rare keys from scoring more than their chance deserves.
    """

    keys: double
    few: double
    many: double

    def __init__(self, keys: double, few: double = 0, many: double = 0) -> None:
        self.keys, self.few, self.many = keys, few, many

    def score(self, count: cython.int, total: double, floor: double) -> double:
        return total * total / self._spread(count)

    def bound(self, count: cython.int, gains: double, squares: double) -> double:
        """By Cauchy and Schwarz, it takes gains² / squares keys to gather all the gains."""
        least: double = max(1.0, gains * gains / squares)
        return gains * gains / min(self._spread(least), self._spread(count))

    def _spread(self, count: double) -> double:
        inside: double = min(count, self.keys - 1)
        return (inside + self.few) * (self.keys - inside + self.many) / self.keys


class Fisher(Measure):
    """Minus the logarithm of the one-sided Fisher tail, for a standardised target of 0s and 1s."""

    keys: cython.int
    hits: cython.int
    rate: double
    deviation: double

    def __init__(self, keys: cython.int, hits: cython.int) -> None:
        self.keys, self.hits = keys, hits
        self.rate = cython.cast(double, hits) / keys
        self.deviation = sqrt(self.rate * (1 - self.rate))
        self.log_factorials = Buffer(8)
        for number in range(keys + 1):
            self.log_factorials.push_double(lgamma(number + 1))

    def score(self, count: cython.int, total: double, floor: double) -> double:
        own = cython.cast(cython.int, total * self.deviation + count * self.rate + 0.5)
        others: cython.int = self.keys - self.hits
        first: double = self._log_choose(self.keys, count) - self._log_choose(self.hits, own)
        first -= self._log_choose(others, count - own)
        if first < floor:
            return first
        term: double = 1
        tail: double = 1
        while own < min(count, self.hits) and term > 1e-17 * tail:
            term *= (self.hits - own) / (own + 1.0) * (count - own) / (others - count + own + 1.0)
            tail += term
            own += 1
        score: double = first - log(tail)
        return score

    def bound(self, count: cython.int, gains: double, squares: double) -> double:
        own = cython.cast(cython.int, gains * self.deviation / (1 - self.rate) + 0.5)
        return self._log_choose(self.keys, own) - self._log_choose(self.hits, own)

    def _log_choose(self, n: cython.int, k: cython.int) -> double:
        logs = self.log_factorials.doubles
        ways: double = logs[n] - logs[k] - logs[n - k]
        return ways
