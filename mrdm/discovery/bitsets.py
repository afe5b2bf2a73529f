"""Sets of keys as rows of words: the keys 0, 1 and 3 are the word 0b1011."""

from typing import Any

import cython
import numpy as np
from cython import Py_ssize_t, double, p_ulonglong, ulonglong
from cython.cimports.mrdm.runtime.bits import ONE, lowest_bit

if not cython.compiled:
    from mrdm.runtime.buffers import Buffer


def set_bits(keys: Buffer, words: p_ulonglong) -> cython.void:
    for index in range(keys.size):
        words[keys.ints[index] >> 6] |= ONE << (keys.ints[index] & 63)


def totals(bits: Any, weights: Any) -> Any:
    """For each row, the sum of the weights of its keys."""
    rows: Buffer = Buffer.of(bits, np.uint64)
    width: Py_ssize_t = bits.shape[1]
    values: Buffer = Buffer.of(weights, np.float64)
    found: Buffer = Buffer(8)
    row: Py_ssize_t
    place: Py_ssize_t
    with cython.nogil:
        for row in range(rows.size // width):
            total: double = 0
            for place in range(width):
                word: ulonglong = rows.words[row * width + place]
                while word:
                    total += values.doubles[64 * place + lowest_bit(word)]
                    word &= word - 1
            found.push_double(total)
    return found.to_array(np.float64)
