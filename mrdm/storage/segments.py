"""Bulk copying of the variable-length parts of queries.

With the literals `parent(A,B)`, `male(B)` and `tall(B)`, the members 0 1 0 2 and the starts 0 2 4
are two *segments*: the queries `parent(A,B), male(B)` and `parent(A,B), tall(B)`.
"""

from collections.abc import Sequence
from typing import Any

import cython
import numpy as np
from cython import Py_ssize_t, cast, p_char, p_longlong
from cython.cimports.libc.string import memcpy
from cython.cimports.mrdm.runtime.bits import prefetch

if not cython.compiled:
    from mrdm.runtime.buffers import Buffer, data_of


def gather_segments(values: Any, starts: Any, indexes: Any) -> tuple[Any, Any]:
    """The segments `values[starts[i]:starts[i + 1]]` for i in `indexes`, and their new starts."""
    source, firsts = np.ascontiguousarray(values), starts.take(indexes).astype(np.int64, copy=False)
    sizes = np.diff(starts).take(indexes)
    new_starts = np.cumulative_sum(sizes, dtype=np.int64, include_initial=True)
    target = np.empty(new_starts[len(sizes)], source.dtype)
    origin, goal = cast(p_char, data_of(source)), cast(p_char, data_of(target))
    begins, ends = cast(p_longlong, data_of(firsts)), cast(p_longlong, data_of(new_starts))
    count: Py_ssize_t = len(sizes)
    width: Py_ssize_t = source.itemsize
    with cython.nogil:
        for index in range(count):
            prefetch(origin + begins[min(index + 16, count - 1)] * width)
            length = (ends[index + 1] - ends[index]) * width
            memcpy(goal + ends[index] * width, origin + begins[index] * width, length)
    return target, new_starts


class Joiner:
    """Joins a fixed set of texts into lines."""

    def __init__(self, texts: Sequence[bytes]) -> None:
        self.text = Buffer.of(np.frombuffer(b"".join(texts), np.uint8), np.uint8)
        self.ends = Buffer.of(np.cumsum([0, *map(len, texts)]), np.int64)
        self.lines = Buffer(1)

    def join(self, head: bytes, members: Any, sizes: Any, tails: Sequence[bytes]) -> bytes:
        """Line i is `head`, the texts of the next `sizes[i]` members, and `tails[i]`."""
        numbers: Buffer = Buffer.of(members)
        counts: Buffer = Buffer.of(sizes)
        text, ends = cast(p_char, self.text.ints), self.ends.words
        place: Py_ssize_t = 0
        self.lines.size = 0
        for index in range(counts.size):
            self.lines.extend(cast(p_char, head), len(head))
            for _ in range(counts.ints[index]):
                number = numbers.ints[place]
                self.lines.extend(text + ends[number], ends[number + 1] - ends[number])
                place += 1
            tail: bytes = tails[index]
            self.lines.extend(cast(p_char, tail), len(tail))
        return cast(p_char, self.lines.ints)[: self.lines.size]  # type: ignore[index, return-value]
