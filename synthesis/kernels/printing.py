"""Itemsets as lines of text: the codes 0, 2 and 995 units at scale 1 give `a c #UTIL: 99.5`."""

from typing import Any

import cython
import numpy as np
from cython.cimports.libc.string import memcpy
from cython.cimports.mrdm.runtime.bits import prefetch
from cython.cimports.mrdm.runtime.buffers import Buffer
from cython.cimports.synthesis.kernels.arrays import address, ints, longs, view

SHORT_WORD = cython.declare(cython.int, 16)
LONGEST_NUMBER = cython.declare(cython.int, 24)


@cython.final
@cython.cclass
class Printer:
    """Prints `opening`, the items' words with spaces between, `closing`, and the utility."""

    words: bytes
    ends: Any
    opening: bytes
    closing: bytes
    utilities: cython.bint

    def __init__(
        self, words: list[str], opening: str = "", closing: str = "", utilities: bool = False
    ) -> None:
        spaced = [word.encode() + b" " for word in words]
        self.words = b"".join(spaced) + bytes(SHORT_WORD)
        self.ends = np.cumsum([0, *map(len, spaced)], dtype=np.int64)
        self.opening = opening.encode()
        self.closing = closing.encode()
        self.utilities = utilities

    def lines(self, itemsets: Any) -> memoryview:
        starts, sizes = longs(itemsets.starts), ints(itemsets.sizes)
        width: cython.int = itemsets.items.itemsize
        items = cython.cast(cython.p_uchar, address(itemsets.items, width))
        units = longs(itemsets.units)
        count: cython.Py_ssize_t = len(itemsets)
        scale: cython.int = itemsets.scale
        ends = longs(self.ends)
        words = cython.cast(cython.p_char, self.words)
        opening = cython.cast(cython.p_char, self.opening)
        closing = cython.cast(cython.p_char, self.closing)
        opening_size: cython.Py_ssize_t = len(self.opening)
        closing_size: cython.Py_ssize_t = len(self.closing)
        frame: cython.Py_ssize_t = opening_size + closing_size + LONGEST_NUMBER + SHORT_WORD
        longest: cython.Py_ssize_t = np.diff(self.ends).max(initial=0)
        out: Buffer = Buffer(1)
        with cython.nogil:
            for index in range(count):
                if index + 8 < count:
                    prefetch(items + width * starts[index + 8])
                    prefetch(items + width * (starts[index + 8] + sizes[index + 8]))
                out.reserve(out.size + frame + sizes[index] * longest)
                line = cython.cast(cython.p_char, out.ints) + out.size
                end = _copy(line, opening, opening_size)
                for at in range(starts[index], starts[index] + sizes[index]):
                    item: cython.int = (
                        items[at] if width == 1 else cython.cast(cython.p_int, items)[at]
                    )
                    size: cython.longlong = ends[item + 1] - ends[item]
                    if size <= SHORT_WORD:  # a copy of fixed size is one instruction
                        memcpy(end, words + ends[item], 16)
                    else:
                        memcpy(end, words + ends[item], size)
                    end += size
                end = _copy(end - 1, closing, closing_size)
                if self.utilities:
                    end = _decimal(end, units[index], scale)
                end[0] = ord("\n")
                out.size += end + 1 - line
        return memoryview(view(out, np.uint8))


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _copy(out: cython.p_char, text: cython.p_char, size: cython.Py_ssize_t) -> cython.p_char:
    memcpy(out, text, size)
    return out + size


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _decimal(out: cython.p_char, units: cython.longlong, scale: cython.int) -> cython.p_char:
    """Write `units` / 10 ** `scale`, and return where it ends."""
    if units < 0:
        out[0] = ord("-")
        return _decimal(out + 1, -units, scale)
    digits = cython.declare("char[24]")
    count: cython.int = 0
    while units or count <= scale:
        digits[count] = ord("0") + units % 10
        units //= 10
        count += 1
    while count:
        if count == scale:
            out[0] = ord(".")
            out += 1
        count -= 1
        out[0] = digits[count]
        out += 1
    return out
