"""Sets of keys that queries cover. The queries themselves are found again only for those chosen."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

# The columns before the bits. SIZE is the number of literals above 8 bits for that of variables.
NAME, KEYS, SIZE, BITS = range(4)


class KeySets(NamedTuple):
    """A row for each different set of the `keys` keys, in the order of their names.

    A name is a hash of the set. Its size is that of the shortest query that is known to cover it.
    """

    keys: int
    rows: NDArray[np.uint64]

    @classmethod
    def none(cls, keys: int) -> KeySets:
        return cls(keys, np.empty((0, BITS + (keys + 63) // 64), np.uint64))

    @property
    def names(self) -> NDArray[np.uint64]:
        return self.rows[:, NAME]

    @property
    def counts(self) -> NDArray[np.int64]:
        return self.rows[:, KEYS].astype(np.int64)

    @property
    def sizes(self) -> NDArray[np.int64]:
        return self.rows[:, SIZE].astype(np.int64)

    @property
    def lengths(self) -> NDArray[np.int64]:
        return self.sizes >> 8

    @property
    def variables(self) -> NDArray[np.int64]:
        return self.sizes & 255

    @property
    def bits(self) -> NDArray[np.uint64]:
        return self.rows[:, BITS:]

    def mask(self, index: int) -> NDArray[np.bool_]:
        words = self.bits[index].astype("<u8")
        return np.unpackbits(words.view(np.uint8), count=self.keys, bitorder="little").view(bool)

    def take(self, indexes: Sequence[int] | NDArray[np.intp]) -> KeySets:
        """These sets, which are then in this order."""
        return KeySets(self.keys, self.rows[np.asarray(indexes, np.intp)])

    def joined(self, *others: NDArray[np.uint64]) -> KeySets:
        rows = np.concatenate([self.rows, *others])
        order = np.lexsort([rows[:, SIZE], rows[:, NAME]])
        return KeySets(self.keys, rows[order[np.unique(rows[order, NAME], return_index=True)[1]]])
