"""Decides from a prefix's sums which itemsets to report, and which branches to enter.

    prefix {c}, threshold 10   utility  local  subtree  count
    itself                           8     15               2
    a                               13     15        0      2    report {a, c}
    d                                5     12       11      1    grow

For closed itemsets, a is in both transactions, so it is absorbed: the only branch is {a, c}. As
in LCM, a prefix that skipped such an item has no closed itemset below it. An item that was dropped
for its bound needs no such check, since whatever always comes with it is below that bound too.
"""

from typing import Any

import cython
import numpy as np
from cython import bint, cast, longlong, p_int, pointer, sizeof
from cython.cimports.libc.stdlib import qsort
from cython.cimports.mrdm.runtime.buffers import sort_words
from cython.cimports.synthesis.kernels.arrays import view
from cython.cimports.synthesis.kernels.structures import ABSORB, GROW, ITSELF, Sums

if not cython.compiled:
    from mrdm.runtime.buffers import Buffer

LONG_ROW = cython.declare(cython.int, 32)
NEVER = cython.declare(longlong, 2**62)


class Prefix:
    def __init__(self, codes: Any = None) -> None:
        self.codes = Buffer() if codes is None else Buffer.of(codes)  # ascending
        self.ordered_at = NEVER  # how many transactions it had when its items were last reordered

    def add(self, code: cython.int) -> cython.int:
        place: cython.Py_ssize_t = self.codes.size
        self.codes.add(1)
        while place and self.codes.ints[place - 1] > code:
            self.codes.ints[place] = self.codes.ints[place - 1]
            place -= 1
        self.codes.ints[place] = code
        return 0


class Selector:
    def __init__(self, plan: Any) -> None:
        self.threshold, self.min_count = plan.threshold, plan.min_count
        self.min_size, self.max_size = plan.order.min_size, plan.max_size
        self.closed, self.required = plan.order.closed, len(plan.required)
        self.top_bits = int(plan.top_k).bit_length() if plan.top_k and not self.closed else 0
        self.codes, self.gains = Buffer.of(plan.codes), Buffer(8)
        self.items, self.sizes, self.units, self.counts = Buffer(), Buffer(), Buffer(8), Buffer(8)

    def take(self) -> list[Any]:
        """The items, sizes, utilities and counts of what was reported. Use them at once."""
        found = [view(self.items, np.int32), view(self.sizes, np.int32)]
        found += [view(self.units, np.int64), view(self.counts, np.int64)]
        self.items.size = self.sizes.size = self.units.size = self.counts.size = 0
        return found

    def descend(self, prefix: Prefix, item: cython.int, out: Prefix) -> cython.int:
        """Make `out` the prefix of the branch on `item`."""
        out.codes.assign(prefix.codes)
        out.ordered_at = prefix.ordered_at
        return 0 if item == ITSELF else out.add(self.codes.ints[item])

    def select(self, prefix: Prefix, sums: pointer[Sums], count: cython.int) -> cython.int:
        """Report, and give the `sums` their roles. Returns the number of branches."""
        size: cython.int = prefix.codes.size
        width: cython.double = 0  # of a row, on average by utility
        for index in range(1, count):
            if not sums[index].cells:
                return 0
            width += sums[index].local
        if self.top_bits:
            self._raise_threshold(size, sums, count)
        if count > LONG_ROW:  # small branches first: they raise a top-k threshold soonest
            qsort(sums + 1, count - 1, sizeof(Sums), _by_local)
        for index in range(1, count if self.closed else 0):
            if sums[index].count == sums[0].count:
                sums[index].role = ABSORB
                prefix.add(self.codes.ints[sums[index].item])
        if prefix.codes.size > self.max_size:
            return 0
        if prefix.codes.size > size:
            sums[0].role, sums[0].subtree = GROW, sums[0].local
            return 1
        # Long rows have too many subsets, unless the items that they all hold are decided last.
        if width > LONG_ROW * cast(cython.double, sums[0].local) and (
            sums[0].count < prefix.ordered_at and size + 2 < self.max_size
        ):
            sums[0].role, sums[0].subtree = GROW, sums[0].local
            prefix.ordered_at = sums[0].count
            return 1
        if self.closed or size == self.required:  # any other was reported from its parent
            self._offer(prefix, sums)
        may_grow: bint = size + (1 if self.closed else 2) <= self.max_size
        branches: cython.int = 0
        for index in range(1, count):
            if not self.closed:
                self._offer(prefix, sums + index)
            if may_grow and sums[index].subtree >= self.threshold:
                sums[index].role = GROW
                branches += 1
        return branches

    def wants(self, size: cython.int, utility: longlong, count: longlong) -> bint:
        high: bint = utility >= self.threshold and count >= self.min_count
        return high and self.min_size <= size <= self.max_size

    def report(self, size: cython.int, utility: longlong, count: longlong) -> p_int:
        """Returns where the itemset's codes go, with room for one more."""
        self.sizes.push(size)
        self.units.push_word(utility)
        self.counts.push_word(count)
        codes = self.items.add(size + 1)
        self.items.size -= 1
        return codes

    def _raise_threshold(
        self, size: cython.int, sums: pointer[Sums], count: cython.int
    ) -> cython.int:
        """Take the prefix with the items that all its transactions hold. Leaving out any of the
        `top_bits` cheapest gives more than k itemsets, so the least of them is a threshold."""
        self.gains.size = 0
        for index in range(1, count):
            if sums[index].count == sums[0].count and sums[index].utility >= sums[0].utility:
                self.gains.push_word(sums[index].utility - sums[0].utility)
        size += self.gains.size
        if (
            self.gains.size > self.top_bits
            and self.min_size + self.top_bits <= size <= self.max_size
        ):
            sort_words(self.gains.words, self.gains.size)
            least: longlong = sums[0].utility
            for index in range(self.top_bits, self.gains.size):
                least += self.gains.words[index]
            self.threshold = max(self.threshold, least)
        return 0

    def _offer(self, prefix: Prefix, sums: pointer[Sums]) -> cython.int:
        size: cython.int = prefix.codes.size + (sums[0].item != ITSELF)
        if not self.wants(size, sums[0].utility, sums[0].count):
            return 0
        codes, held = self.report(size, sums[0].utility, sums[0].count), prefix.codes.ints
        code: cython.int = 2**31 - 1 if sums[0].item == ITSELF else self.codes.ints[sums[0].item]
        place: cython.int = 0
        for position in range(prefix.codes.size):
            codes[position + (held[position] > code)] = held[position]
            place += held[position] < code
        codes[place] = code
        return 0


def _by_local(left: cython.p_const_void, right: cython.p_const_void) -> cython.int:
    one, other = cast(pointer[Sums], left), cast(pointer[Sums], right)
    order: cython.int = (one[0].local < other[0].local) - (one[0].local > other[0].local)
    difference: cython.int = one[0].item - other[0].item
    return order or difference
