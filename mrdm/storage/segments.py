"""Bulk copying of the variable-length parts of queries."""

from collections.abc import Sequence
from typing import Any

import cython
import numpy as np
from cython import Py_ssize_t, cast, p_char

if not cython.compiled:
    from mrdm.runtime.buffers import Buffer


def gather_segments(values: Any, starts: Any, indexes: Any) -> tuple[Any, Any]:
    """The segments `values[starts[i]:starts[i + 1]]` for i in `indexes`, and their new starts."""
    new_starts = np.concatenate([[0], np.cumsum(np.diff(starts)[indexes])])
    source: Buffer = Buffer.of(values, values.dtype)
    firsts: Buffer = Buffer.of(starts[indexes], np.int64)
    ends: Buffer = Buffer.of(new_starts, np.int64)
    target: Buffer = Buffer(values.itemsize)
    target.reserve(new_starts[len(indexes)])
    for index in range(firsts.size):
        first = cast(p_char, source.ints) + firsts.words[index] * source.item_size
        target.extend(first, ends.words[index + 1] - ends.words[index])
    return target.to_array(values.dtype), new_starts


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
