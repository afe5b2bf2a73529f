"""How well any query does on each of many shuffles of the target (Westfall and Young, 1993).

    target      ann 1, bob 1, eve 0, joe 0      `smokes(A)` on {ann, bob} sums to 2
    shuffle 1   ann 0, bob 1, eve 1, joe 0      here to 1, but `runs(A)` on {bob, eve} to 2

So a finding as good as `smokes(A)` comes up in shuffle 1 too. A query's sums for all shuffles are
added at once, as binary numbers that stand across words: one bit of each word for each shuffle.
"""

from typing import Any

import cython
import numpy as np
from cython import Py_ssize_t, bint, cast, double, longlong, p_ulonglong, ulonglong
from cython.cimports.libc.string import memcpy, memset
from cython.cimports.mrdm.discovery.permutations import SHUFFLES, WORDS
from cython.cimports.mrdm.runtime.bits import EVERY_BIT, SPREAD, leading_zeros, lowest_bit
from cython.cimports.mrdm.runtime.locks import lock, unlock

if not cython.compiled:
    from mrdm.discovery.measures import Measure
    from mrdm.runtime.buffers import Buffer
    from mrdm.search.objective import Objective


class Shuffles:
    """Whole numbers, one for each key, dealt out anew SHUFFLES times, alike on every machine.

    `bits` has WORDS words for each binary digit, or plane, of each key, and then a key of zeros.
    """

    planes: cython.int
    made: cython.int
    state: ulonglong
    mean: double
    deviation: double

    def __init__(self, values: Any) -> None:
        self.values = Buffer.of(values)
        self.mean, self.deviation, self.largest = values.mean(), values.std(), values.max()
        self.planes = int(values.max()).bit_length()
        self.bits = Buffer(8)
        self.bits.pad((self.values.size + 1) * self.planes * WORDS, 0)

    def make_more(self) -> bool:
        """Make the next 64, unless all are made."""
        if self.made == SHUFFLES:
            return False
        values, count, planes = self.values.ints, self.values.size, self.planes
        words: Buffer = Buffer(8)
        words.pad(count * planes, 0)
        word: Py_ssize_t = self.made >> 6
        with cython.nogil:
            for bit in range(min(64, SHUFFLES - self.made)):
                for key in range(count):  # Fisher and Yates, with a multiply-and-shift mixer
                    self.state += SPREAD
                    random: ulonglong = (self.state ^ self.state >> 32) * SPREAD
                    random = (random ^ random >> 32) * SPREAD
                    other: Py_ssize_t = key + ((random >> 32) * (count - key) >> 32)
                    value: ulonglong = values[other]
                    values[other], values[key] = values[key], value
                    for plane in range(planes):
                        words.words[key * planes + plane] |= (value >> plane & 1) << bit
                self.made += 1
            for index in range(words.size):
                self.bits.words[index * WORDS + word] = words.words[index]
        return True

    def add_up(self, keys: Buffer, sums: p_ulonglong) -> cython.int:
        """Fill `sums` with WORDS words for each digit of the keys' sums, and return how many."""
        digits: cython.int = max(3, 64 - leading_zeros(keys.size)) + self.planes
        memset(sums, 0, digits * WORDS * 8)
        for plane in range(self.planes):
            self._add_plane(keys, plane, digits - plane, sums + plane * WORDS)
        return digits

    def _add_plane(
        self, keys: Buffer, plane: cython.int, digits: cython.int, sums: p_ulonglong
    ) -> cython.void:
        """Eight keys go through a tree of full adders, so that few carries go any higher."""
        own = cython.declare("unsigned long long[8][16]")
        low = cython.declare("unsigned long long[3][16]")
        carries = cython.declare("unsigned long long[16]")
        memcpy(low, sums, cython.sizeof(low))
        for first in range(0, keys.size, 8):
            for index in range(8):
                is_key: bint = first + index < keys.size
                key: Py_ssize_t = keys.ints[first + index] if is_key else self.values.size
                row = self.bits.words + (key * self.planes + plane) * WORDS
                for word in range(16):
                    own[index][word] = row[word]
            for word in range(16):
                ones, twos, fours = low[0] + word, low[1] + word, low[2] + word
                one = _add(ones, own[0][word], own[1][word])
                one = _add(twos, one, _add(ones, own[2][word], own[3][word]))
                two = _add(ones, own[4][word], own[5][word])
                two = _add(twos, two, _add(ones, own[6][word], own[7][word]))
                carries[word] = _add(fours, one, two)
            for digit in range(3, digits):
                row = sums + digit * WORDS
                for word in range(16):
                    before = row[word]
                    row[word] = before ^ carries[word]
                    carries[word] &= before
        memcpy(sums, low, cython.sizeof(low))


class Chance(Objective):
    """Raises `best`, each shuffle's best score, as far as tells it apart from the sorted `marks`.

    `mark` is the lowest that some shuffle has yet to reach. Only a query whose sum can reach its
    `least_sums` can matter (Tarone, 1990), so that bound rises as the shuffles' scores come in.
    """

    mark: cython.int
    flag: cython.int

    def __init__(self, shuffles: Shuffles, measure: Measure, marks: Any, best: Any) -> None:
        self.shuffles, self.measure, self.prunes, self.width = shuffles, measure, True, 1
        self.marks = Buffer.of(marks, np.float64)
        self.best = Buffer.of(np.zeros(SHUFFLES) if best is None else best, np.float64)
        self.needs = Buffer(8)
        self.needs.pad(shuffles.values.size + 1, -1)
        most = np.cumulative_sum(np.sort(shuffles.values.to_array())[::-1], include_initial=True)
        counts = np.arange(len(most))
        reach = measure.scores(counts, (most - counts * shuffles.mean) / shuffles.deviation)
        least = np.searchsorted(np.maximum.accumulate(reach), marks).clip(1, len(most) - 1)
        sums = np.minimum(most[least - 1] + 1, most.max() - shuffles.largest)
        self.least_sums = Buffer.of(sums, np.int64)
        self._advance()
        self.min_count = least[self.mark] if self.mark < len(marks) else len(most)

    def settles(self, scores: Any) -> bool:
        """Whether the finished search tells, of each shuffle, if it reaches each of these."""
        bar = self.marks.doubles[self.mark] if self.mark < self.marks.size else np.inf
        return bool(((scores >= bar) | (scores <= self.best.to_array(np.float64).min())).all())

    def enters(
        self, keys: Buffer, length: cython.int, variables: cython.int, scratch: Buffer
    ) -> cython.int:
        sums = cython.declare("unsigned long long[768]")
        mark = self.mark
        if mark == self.marks.size:
            return False
        least = self.least_sums.longs[mark]
        if keys.size * self.shuffles.mean >= least:
            return True
        digits = self.shuffles.add_up(keys, sums)
        for word in range(WORDS):  # noqa: SIM110
            if _reaching(sums + word, digits, least):
                return True
        return False

    def keeps(
        self, keys: Buffer, length: cython.int, variables: cython.int, tally: Buffer
    ) -> cython.int:
        sums = cython.declare("unsigned long long[768]")
        mark = self.mark
        need: longlong = self._need(keys.size, mark) if mark < self.marks.size else 0
        if not need:
            return False
        digits = self.shuffles.add_up(keys, sums)
        for word in range(WORDS):
            bits: ulonglong = _reaching(sums + word, digits, need)
            while bits:
                bit = lowest_bit(bits)
                bits &= bits - 1
                total: longlong = 0
                for digit in range(digits):
                    total |= (sums[digit * WORDS + word] >> bit & 1) << digit
                best = self.best.doubles + 64 * word + bit
                score = self._score(keys.size, total)
                if score > best[0]:
                    lock(cython.address(self.flag))
                    best[0] = max(best[0], score)
                    self._advance()
                    unlock(cython.address(self.flag))
        return False

    def _score(self, count: cython.int, total: longlong) -> double:
        excess: double = (total - count * self.shuffles.mean) / self.shuffles.deviation
        return self.measure.score(count, excess, 0) if excess > count * 1e-9 else 0

    def _need(self, count: cython.int, mark: cython.int) -> longlong:
        """The least sum with which so many keys reach the mark, or 0. It is kept below the mark."""
        known: longlong = self.needs.longs[count]
        if known >> 44 != mark:
            low = cast(longlong, count * self.shuffles.mean)
            every = cast(longlong, self.shuffles.values.size * self.shuffles.mean + 0.5)
            end: longlong = 1 + min(every, cast(longlong, count) * self.shuffles.largest)
            high: longlong = end
            while low + 1 < high:
                middle: longlong = (low + high) >> 1
                if self._score(count, middle) >= self.marks.doubles[mark]:
                    high = middle
                else:
                    low = middle
            known = self.needs.longs[count] = cast(longlong, mark) << 44 | high * (high < end)
        return known & ((cast(longlong, 1) << 44) - 1)

    def _advance(self) -> cython.void:
        lowest: double = self.best.doubles[0]
        for shuffle in range(SHUFFLES):
            lowest = min(lowest, self.best.doubles[shuffle])
        while self.mark < self.marks.size and lowest >= self.marks.doubles[self.mark]:
            self.mark += 1


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _add(digit: p_ulonglong, one: ulonglong, two: ulonglong) -> ulonglong:
    """Add two bits to a digit, 64 times over, and return the carries."""
    before: ulonglong = digit[0]
    digit[0] = before ^ one ^ two
    return (before & one) | ((before ^ one) & two)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _reaching(sums: p_ulonglong, digits: cython.int, least: longlong) -> ulonglong:
    """Those of 64 sums that are at least `least`."""
    reaching: ulonglong = 0 if least >> digits else EVERY_BIT
    for digit in range(digits if reaching else 0):
        own = sums[digit * WORDS]
        reaching = reaching & own if least >> digit & 1 else reaching | own
    return reaching
