"""Growable arrays that work without the GIL."""

from __future__ import annotations

from typing import Any

import cython
import numpy as np
from cython import (
    Py_ssize_t,
    cast,
    double,
    p_double,
    p_int,
    p_longlong,
    p_ulonglong,
    p_void,
    ulonglong,
)
from cython.cimports.libc.stdlib import free, realloc
from cython.cimports.libc.string import memcpy, memset


class Buffer:
    """`size` items of `item_size` bytes. `ints`, `words`, `longs` and `doubles` all view them.

    A subclass for an array of structs calls `view` on its own pointer, `data`, to make it one more.
    Growing may move the items, so a pointer into a buffer is good only until it next grows.
    """

    ints: p_int
    words: p_ulonglong
    longs: p_longlong
    doubles: p_double
    typed: cython.pointer[p_void]
    size: Py_ssize_t
    capacity: Py_ssize_t

    def __init__(self, item_size: Py_ssize_t = 4) -> None:
        self.view(cython.address(self.ints), item_size)

    def view(self, data: p_void, item_size: Py_ssize_t) -> cython.int:
        self.typed, self.item_size = cast(cython.pointer[p_void], data), item_size
        return self.reserve(4)

    def __dealloc__(self) -> None:
        free(self.ints)

    @staticmethod
    def of(values: Any, dtype: Any = np.int32) -> Buffer:
        """A copy of an array, flattened."""
        array = np.ascontiguousarray(values, dtype)
        buffer: Buffer = Buffer(array.itemsize)
        buffer.extend(data_of(array), array.size)
        return buffer

    def to_array(self, dtype: Any = np.int32) -> Any:
        array = np.empty(self.size * self.item_size, np.uint8)
        memcpy(data_of(array), self.ints, array.size)
        return array.view(dtype)

    def into_array(self, dtype: Any = np.int32) -> Any:
        """Hand the items over to an array, without a copy. The buffer is left empty."""
        owner: Buffer = Buffer(self.item_size)
        owner.trade(self)
        owner.trim()
        return np.asarray(owner).view(dtype)

    @property
    def __array_interface__(self) -> dict[str, Any]:
        data = cast(cython.size_t, self.ints), False
        return {"shape": (self.size * self.item_size,), "typestr": "|u1", "data": data}

    def reserve(self, size: Py_ssize_t) -> cython.int:
        return 0 if size <= self.capacity else self._resize(max(size, 2 * self.capacity))

    def trim(self) -> cython.int:
        """Give back the memory past the items."""
        return self._resize(max(self.size, 1))

    def _resize(self, capacity: Py_ssize_t) -> cython.int:
        memory: p_void = realloc(self.ints, capacity * self.item_size)
        if not memory:
            raise MemoryError
        self._move_to(memory)
        self.capacity = capacity
        return 0

    def _move_to(self, memory: p_void) -> cython.void:
        self.ints, self.words = cast(p_int, memory), cast(p_ulonglong, memory)
        self.longs, self.doubles = cast(p_longlong, memory), cast(p_double, memory)
        self.typed[0] = memory

    def add(self, count: Py_ssize_t) -> p_int:
        """Append items for the caller to fill in."""
        return self._append(count)

    def _append(self, count: Py_ssize_t) -> p_int:
        if self.size + count > self.capacity:
            self.reserve(self.size + count)
        self.size += count
        return cast(p_int, cast(cython.p_char, self.ints) + (self.size - count) * self.item_size)

    def push(self, value: cython.int) -> cython.int:
        self._append(1)[0] = value
        return 0

    def push_word(self, value: ulonglong) -> cython.int:
        cast(p_ulonglong, self._append(1))[0] = value
        return 0

    def push_double(self, value: double) -> cython.int:
        cast(p_double, self._append(1))[0] = value
        return 0

    def extend(self, items: p_void, count: Py_ssize_t) -> cython.int:
        memcpy(self._append(count), items, count * self.item_size)
        return 0

    def assign(self, other: Buffer) -> cython.int:
        self.size = 0
        return self.extend(other.ints, other.size)

    def trade(self, other: Buffer) -> cython.void:
        """Swap contents with a buffer of the same kind."""
        memory: p_void = self.ints
        self._move_to(other.ints)
        other._move_to(memory)
        self.size, other.size = other.size, self.size
        self.capacity, other.capacity = other.capacity, self.capacity

    def pad(self, size: Py_ssize_t, byte: cython.int) -> cython.int:
        """Grow to at least `size` items, with `byte` in every byte of the new ones."""
        missing: Py_ssize_t = size - self.size
        if missing > 0:
            memset(self.add(missing), byte, missing * self.item_size)
        return 0


def data_of(array: Any) -> p_void:
    """Where the items of a contiguous array are, for as long as the caller keeps it."""
    if not array.flags.c_contiguous:
        raise ValueError("the array is not contiguous")
    return cast(p_void, cast(cython.size_t, array.ctypes.data))


def sort_words(words: p_ulonglong, count: Py_ssize_t) -> cython.void:
    """Shell sort. Most calls have a few dozen words, where it beats `qsort` and its callbacks."""
    gap: Py_ssize_t = 1
    while gap * 24 < count:
        gap = gap * 9 // 4 + 2
    while gap:
        for index in range(gap, count):
            word = words[index]
            place = index
            while place >= gap and words[place - gap] > word:
                words[place] = words[place - gap]
                place -= gap
            words[place] = word
        gap = 0 if gap == 1 else max(1, gap * 4 // 9)


def contains(values: p_int, count: cython.int, value: cython.int) -> cython.bint:
    found: cython.bint = False
    for index in range(count):
        found |= values[index] == value
    return found
