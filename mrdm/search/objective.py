"""What a search is for. To search for something new, subclass `Objective` and pass it to `run`.

`parent(A,B), male(B)` comes as the keys [0, 1] of allen and carol, with 2 literals and 2 variables.
`Counting` keeps it, with a count of 2 in its tally.
"""

import cython
import numpy as np
from cython import bint, p_int, p_ulonglong, ulonglong
from numpy.typing import NDArray

from mrdm.queries.batch import FIRST_CLASS
from mrdm.storage.header import Header

if not cython.compiled:
    from mrdm.runtime.buffers import Buffer


class Objective:
    """Judges queries by their sorted keys, their number of literals and their number of variables.

    Keys only shrink as a query grows, so a query's keys bound all that lies below it. Those with
    fewer than `min_count` are never met, and `enters` is asked only if the objective `prunes`.
    All threads share one objective, and each brings its own buffer of words.
    """

    min_count: cython.int
    width: cython.int
    prunes: bint

    def enters(
        self, keys: Buffer, length: cython.int, variables: cython.int, scratch: Buffer
    ) -> cython.int:
        """Whether a query with some of these keys, and at least this size, could be kept.

        Once the answer is no, it must stay no for the rest of the search.
        """
        return True

    def keeps(
        self, keys: Buffer, length: cython.int, variables: cython.int, tally: Buffer
    ) -> cython.int:
        """Whether to keep this query. If so, `tally` has the `width` words that go with it."""
        raise NotImplementedError


class Counting(Objective):
    """Keeps every frequent query, with a tally as `queries.batch` names its columns."""

    def __init__(self, header: Header, classes: NDArray[np.int32], min_count: cython.int) -> None:
        self.min_count = min_count
        self.width = FIRST_CLASS + len(header.classes)
        self.classes = Buffer.of(classes)
        self.numbers = Buffer.of(key_numbers(header.keys, int(header.sites[0][:16], 16)), np.uint64)

    def keeps(
        self, keys: Buffer, length: cython.int, variables: cython.int, tally: Buffer
    ) -> cython.int:
        self.add_up(keys.ints, keys.size, tally)
        return True

    def add_key(self, key: cython.int, tally: p_ulonglong) -> cython.void:
        tally[0] += 1
        tally[1] += self.numbers.words[key]
        if self.width > 2:
            tally[2 + self.classes.ints[key]] += 1

    def add_up(self, keys: p_int, count: cython.int, tally: Buffer) -> cython.int:
        tally.size = 0
        tally.pad(self.width, 0)
        key_sum: ulonglong = 0
        for index in range(count):
            key_sum += self.numbers.words[keys[index]]
        tally.words[0], tally.words[1] = count, key_sum
        by_class = tally.words + 2
        for index in range(count if self.width > 2 else 0):
            number = self.classes.ints[keys[index]]
            by_class[number] += 1
        return 0


def key_numbers(count: int, seed: int = 1) -> NDArray[np.uint64]:
    """A scrambled number for each key, so that their sum tells sets of keys apart."""
    numbers = np.arange(count, dtype=np.uint64) + np.uint64(seed)
    for factor in "9E3779B97F4A7C15", "BF58476D1CE4E5B9", "94D049BB133111EB":
        numbers *= np.uint64(int(factor, 16))
        numbers ^= numbers >> np.uint64(30)
    return numbers
