"""A quick test that a frozen query is too poor in some label to contain another query.

A *stock* counts the literals of each label, modulo 16: up to 7, in four bits each.
"""

import cython
from cython import p_int, p_ulonglong, ulonglong
from cython.cimports.mrdm.runtime.bits import EVERY_BIT, ONE, lowest_bit


def stock_of(literals: p_int, count: cython.int, stride: cython.int) -> ulonglong:
    stock: ulonglong = 0
    for index in range(count):
        shift: cython.int = 4 * (literals[index * stride] & 15)
        stock += ONE << shift if stock >> shift & 7 != 7 else 0
    return stock


def well_stocked(stocks: p_ulonglong, keys: ulonglong, need: ulonglong) -> ulonglong:
    """Those of 64 keys that have enough. A count that falls short borrows its top bit."""
    tops: ulonglong = EVERY_BIT // 15 * 8
    kept: ulonglong = 0
    while keys:
        key = lowest_bit(keys)
        keys &= keys - 1
        kept |= cython.cast(ulonglong, ((stocks[key] | tops) - need) & tops == tops) << key
    return kept
