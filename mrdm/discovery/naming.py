"""The objective that finds a short form for each of some sets of keys.

For the set {ann, bob}, `smokes(A)` on {ann, bob, eve} is entered and `runs(A)` on {ann} is not.
Which of several equally short queries comes first would depend on the threads, so this runs on one.
"""

from typing import Any

import cython
import numpy as np
from cython import Py_ssize_t, bint

if not cython.compiled:
    from mrdm.discovery.bitsets import set_bits
    from mrdm.runtime.buffers import Buffer
    from mrdm.search.objective import Counting


class Naming(Counting):
    """Keeps, for each of the `KeySets`, the first query of its size. `order` says for which."""

    def __init__(self, header: Any, classes: Any, sets: Any) -> None:
        Counting.__init__(self, header, classes, sets.counts.min())
        self.prunes, self.words = True, sets.bits.shape[1]
        self.bits = Buffer.of(sets.bits, np.uint64)
        self.counts = Buffer.of(sets.counts)
        self.lengths = Buffer.of(sets.lengths)
        self.variables = Buffer.of(sets.variables)
        self.waiting = Buffer.of(np.arange(len(sets.rows)))
        self.order = Buffer()

    def enters(
        self, keys: Buffer, length: cython.int, variables: cython.int, scratch: Buffer
    ) -> cython.int:
        return self._first_inside(keys, 0, length, variables, scratch) >= 0

    def keeps(
        self, keys: Buffer, length: cython.int, variables: cython.int, tally: Buffer
    ) -> cython.int:
        place = self._first_inside(keys, keys.size, length, variables, tally)
        if place < 0:
            return False
        self.order.push(self.waiting.ints[place])
        self.waiting.size -= 1
        self.waiting.ints[place] = self.waiting.ints[self.waiting.size]
        self.add_up(keys.ints, keys.size, tally)
        return True

    def _first_inside(
        self,
        keys: Buffer,
        least: cython.int,
        length: cython.int,
        variables: cython.int,
        scratch: Buffer,
    ) -> cython.int:
        """The place of a waiting set of `least` or more of these keys, that allows this size."""
        scratch.size = 0
        for place in range(self.waiting.size):
            number: Py_ssize_t = self.waiting.ints[place]
            fits: bint = least <= self.counts.ints[number] <= keys.size
            if fits and length <= self.lengths.ints[number]:
                if variables > self.variables.ints[number]:
                    continue
                if not scratch.size:
                    scratch.pad(self.words, 0)
                    set_bits(keys, scratch.words)
                own = self.bits.words + number * self.words
                for word in range(self.words):
                    if own[word] & ~scratch.words[word]:
                        break
                else:
                    return place
        return -1
