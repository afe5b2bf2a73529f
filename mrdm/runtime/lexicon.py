"""Numbers different texts. Kept as bytes, they take a third of the memory of a dict of strings."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any
from zlib import crc32

import cython
from cython import Py_ssize_t, cast, p_char, p_int, p_uchar, p_ulonglong, ulonglong
from cython.cimports.cpython.exc import PyErr_CheckSignals
from cython.cimports.cpython.unicode import PyUnicode_AsUTF8AndSize, PyUnicode_DecodeUTF8
from cython.cimports.libc.string import memcmp, memcpy
from cython.cimports.mrdm.runtime.bits import SPREAD, prefetch

if not cython.compiled:
    from mrdm.runtime.buffers import Buffer

_AHEAD = cython.declare(cython.int, 16)


def _hash(text: p_uchar, length: Py_ssize_t) -> cython.uint:
    """Eight bytes at a time, since IRIs and the like are long."""
    code: ulonglong = length
    word: ulonglong = 0
    for at in range(0, length - 7, 8):
        memcpy(cython.address(word), text + at, 8)
        code = (code ^ word) * SPREAD
        code ^= code >> 32
    word = 0
    for at in range(length & ~7, length):
        word = word << 8 | text[at]
    code = (code ^ word << 3) * SPREAD
    return cast(cython.uint, (code ^ code >> 32) * SPREAD >> 32)


@cython.cfunc
def _decimal(text: p_uchar, length: Py_ssize_t) -> cython.double:
    """Up to 15 digits and their power of ten are exact, so the quotient is rounded rightly."""
    first: Py_ssize_t = length > 0 and text[0] == ord("-")
    digits: cython.double = 0
    scale: cython.double = 0
    if not 0 < length - first <= 15:
        return float("nan")
    for at in range(first, length):
        if text[at] == ord(".") and not scale and first < at < length - 1:
            scale = 1
        elif ord("0") <= text[at] <= ord("9"):
            digits, scale = 10 * digits + (text[at] - ord("0")), 10 * scale
        else:
            return float("nan")
    return (-digits if first else digits) / (scale or 1)


class Lexicon:
    """Each different text gets the next number, from 0. `pool` holds them end to end, as UTF-8.

    A slot is 0, or a text's hash in the high half and its number plus one in the low half.
    """

    size: cython.int

    def __init__(self) -> None:
        self.pool, self.starts, self.slots = Buffer(1), Buffer(8), Buffer(8)
        self.starts.push_word(0)
        self.slots.pad(256, 0)
        self.decoded: list[str | None] = []

    def numbers(self, texts: Iterable[str]) -> Any:
        numbers: Buffer = Buffer()
        for text in texts:
            numbers.push(self.intern_text(text))
            PyErr_CheckSignals()
        return numbers.to_array()

    def take(self, other: Lexicon, replaced: Mapping[int, str]) -> Any:
        """The number here of each text of the other, or of what it is `replaced` by.

        The other gives up its slots to save memory, so afterwards it can only be read.
        """
        other.slots = Buffer(8)
        other.slots.pad(256, 0)
        numbers: Buffer = Buffer()
        numbers.pad(other.size, 0xFF)
        for at, text in replaced.items():
            numbers.ints[at] = self.intern_text(text)
        for number in range(other.size):
            ahead: cython.int = number + _AHEAD
            if ahead < other.size:
                prefetch(self._home(_hash(other.at(ahead), other.length(ahead))))
            if numbers.ints[number] < 0:
                numbers.ints[number] = self.intern(other.at(number), other.length(number))
            PyErr_CheckSignals()
        return numbers.to_array()

    def texts(self, numbers: Iterable[int]) -> list[str]:
        """Each is decoded once, so its repeats share one string."""
        self.decoded += [None] * (self.size - len(self.decoded))
        found = []
        for number in numbers:
            if not 0 <= number < self.size:
                raise IndexError(number)
            if (text := self.decoded[number]) is None:
                text = self.decoded[number] = self.text(number)
            found.append(text)
        return found

    def checksums(self, count: cython.int) -> Any:
        """The CRC-32 of each of the first texts, as zlib has it."""
        sums: Buffer = Buffer()
        steps: Buffer = Buffer.of([crc32(bytes([byte]), 2**32 - 1) for byte in range(256)], "u4")
        for number in range(min(count, self.size)):
            text = self.at(number)
            code: cython.uint = -1
            for at in range(self.length(number)):
                code = ~steps.ints[(code ^ text[at]) & 255] ^ code >> 8
            sums.push(~code)
        return sums.into_array("u4")

    def decimals(self, numbers: Any) -> Any:
        """The value of each text that is a short decimal, such as -12.5, and NaN for any other."""
        wanted: Buffer = Buffer.of(numbers)
        values: Buffer = Buffer(8)
        for index in range(wanted.size):
            number = wanted.ints[index]
            values.push_double(_decimal(self.at(number), self.length(number)))
        return values.into_array("f8")

    def text(self, number: cython.int) -> str:
        if not 0 <= number < self.size:
            raise IndexError(number)
        start = cast(p_char, self.at(number))
        text: str = PyUnicode_DecodeUTF8(start, self.length(number), cython.NULL)
        return text

    def at(self, number: cython.int) -> p_uchar:
        return cast(p_uchar, self.pool.ints) + self.starts.words[number]

    def length(self, number: cython.int) -> Py_ssize_t:
        return self.starts.words[number + 1] - self.starts.words[number]

    def intern_text(self, text: Any) -> cython.int:
        length: Py_ssize_t = 0
        start = cast(p_uchar, PyUnicode_AsUTF8AndSize(text, cython.address(length)))
        return self.intern(start, length)

    def intern_spans(self, text: p_uchar, spans: Buffer, numbers: Buffer) -> cython.int:
        """Append the number of each start and length in `spans`, a few hundred at most.

        A look-up waits for memory three times, so each wait is begun for all of them at once.
        """
        count: Py_ssize_t = spans.size // 2
        found: p_int = numbers.add(count)
        for at in range(count):
            found[at] = _hash(text + spans.words[2 * at], spans.words[2 * at + 1])
            prefetch(self._home(found[at]))
        for at in range(count):
            prefetch(self.starts.words + cast(cython.uint, self._home(found[at])[0]))
        for at in range(count):
            prefetch(self.at(max(0, cast(cython.int, self._home(found[at])[0]) - 1)))
        for at in range(count):
            found[at] = self._intern(text + spans.words[2 * at], spans.words[2 * at + 1], found[at])
        return 0

    def intern(self, text: p_uchar, length: Py_ssize_t) -> cython.int:
        return self._intern(text, length, _hash(text, length))

    def _home(self, code: cython.uint) -> p_ulonglong:
        return self.slots.words + (code & (self.slots.size - 1))

    def _intern(self, text: p_uchar, length: Py_ssize_t, code: cython.uint) -> cython.int:
        slot: Py_ssize_t = code & (self.slots.size - 1)
        while self.slots.words[slot]:
            number: cython.int = cast(cython.int, self.slots.words[slot]) - 1
            if (
                self.slots.words[slot] >> 32 == code
                and self.length(number) == length
                and memcmp(self.at(number), text, length) == 0
            ):
                return number
            slot = (slot + 1) & (self.slots.size - 1)
        self.pool.extend(text, length)
        self.starts.push_word(self.pool.size)
        self.size += 1
        self.slots.words[slot] = cast(ulonglong, code) << 32 | self.size
        if 3 * cast(Py_ssize_t, self.size) > 2 * self.slots.size:
            self._grow()
        return self.size - 1

    def _grow(self) -> cython.int:
        old: Buffer = self.slots
        slots: Buffer = Buffer(8)
        slots.pad(2 * old.size, 0)
        for index in range(old.size):
            if old.words[index]:
                slot: Py_ssize_t = (old.words[index] >> 32) & (slots.size - 1)
                while slots.words[slot]:
                    slot = (slot + 1) & (slots.size - 1)
                slots.words[slot] = old.words[index]
        self.slots = slots
        return 0
