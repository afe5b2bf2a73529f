"""What the keys of a query add up to."""

import cython
import numpy as np
from cython import ulonglong
from numpy.typing import NDArray

from mrdm.queries.batch import FIRST_CLASS
from mrdm.storage.header import Header

if not cython.compiled:
    from mrdm.runtime.buffers import Buffer


class Counter:
    """Besides being frequent, a query needs a key below `first_below` and one from `last_from` on.

    It is reported if it also has `least_variables` variables. `groups` is empty, or has for each
    key a bit for each group that it is in. The first of a query's keys in each group are then
    enough to tally it and to tell whether it is closed. `stocks` is empty, or has each key's.
    """

    width: cython.int
    least_variables: cython.int
    first_below: cython.int
    last_from: cython.int

    def __cinit__(self) -> None:
        self.groups = Buffer(8)
        self.stocks = Buffer(8)

    def absorb(self, keys: Buffer, literals: cython.int, tally: Buffer) -> cython.int:
        """Whether the counter has this query already: it is then closed, and is not reported."""
        return False

    def tally(self, keys: Buffer, tally: Buffer) -> cython.int:
        """Fill `tally` with `width` words, as `batch` names them."""
        raise NotImplementedError


class KeyCounter(Counter):
    """Counts the keys of the data. With `inside`, a query must also hold for a key after those."""

    def __init__(self, header: Header, classes: NDArray[np.int32], *, inside: bool = False) -> None:
        self.width = FIRST_CLASS + len(header.classes)
        self.first_below = header.keys
        self.last_from = header.keys if inside else 0
        self.classes = Buffer.of(classes)
        self.numbers = Buffer.of(_key_numbers(header), np.uint64)

    def tally(self, keys: Buffer, tally: Buffer) -> cython.int:
        tally.size = 0
        tally.pad(self.width, 0)
        count: cython.int = keys.size
        while keys.ints[count - 1] >= self.first_below:
            count -= 1
        key_sum: ulonglong = 0
        for index in range(count):
            key_sum += self.numbers.words[keys.ints[index]]
        tally.words[0], tally.words[1] = count, key_sum
        by_class = tally.words + 2
        for index in range(count if self.width > 2 else 0):
            number = self.classes.ints[keys.ints[index]]
            by_class[number] += 1
        return 0


def _key_numbers(header: Header) -> NDArray[np.uint64]:
    """A scrambled number for each key, different at each site."""
    numbers = np.arange(header.keys, dtype=np.uint64) + np.uint64(int(header.sites[0][:16], 16))
    for factor in "9E3779B97F4A7C15", "BF58476D1CE4E5B9", "94D049BB133111EB":
        numbers *= np.uint64(int(factor, 16))
        numbers ^= numbers >> np.uint64(30)
    return numbers
