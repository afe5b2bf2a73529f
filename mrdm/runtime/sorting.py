"""Orders and ranks of whole numbers, by way of numpy's plain sort, which is many times quicker."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def stable_order(values: NDArray[np.integer[Any]]) -> NDArray[np.int64]:
    """As a stable `argsort`.

    >>> stable_order(np.array([5, -1, 5, 0])).tolist()
    [1, 3, 0, 2]
    """
    shift = len(values).bit_length()
    if max(int(values.max(initial=0)), -int(values.min(initial=0))).bit_length() + shift > 63:
        return np.argsort(values, kind="stable")
    words: NDArray[np.int64] = np.left_shift(values, shift, dtype=np.int64)
    words |= np.arange(len(values), dtype=np.uint32)
    words.sort()
    words &= (1 << shift) - 1
    return words


def ranks(values: NDArray[np.integer[Any]]) -> NDArray[np.int32]:
    """Renumber values that are not negative from 0, keeping their order.

    >>> ranks(np.array([7, 2, 7, 4])).tolist()
    [2, 0, 2, 1]
    """
    largest = int(values.max(initial=0))
    if largest > 8 * len(values):
        return np.asarray(np.unique(values, return_inverse=True)[1], np.int32)
    numbers = np.cumsum(np.bincount(values) > 0, dtype=np.int32) - 1
    return np.asarray(numbers.take(values), np.int32)
