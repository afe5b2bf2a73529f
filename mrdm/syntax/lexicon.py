"""Numbers the different byte strings of a text, so that each is decoded and parsed once."""

from typing import Any

import cython
from cython import Py_ssize_t, cast, p_uchar
from cython.cimports.cpython.unicode import PyUnicode_DecodeUTF8
from cython.cimports.libc.string import memcmp

if not cython.compiled:
    from mrdm.runtime.buffers import Buffer


class Lexicon:
    """A hash table of pieces of `text`, which is at most half full.

    A slot is 0, or a piece's hash in the high half and its number plus one in the low half.
    """

    text: p_uchar

    def __init__(self, data: Any) -> None:
        self.text = data
        self.starts = Buffer(8)
        self.lengths = Buffer(8)
        self.slots = Buffer(8)
        self.slots.pad(1024, 0)

    def number(self, start: Py_ssize_t, length: Py_ssize_t) -> cython.int:
        code: cython.uint = 5381
        for at in range(start, start + length):
            code = (code ^ self.text[at]) * 16777619
        code ^= code >> 15
        slot: Py_ssize_t = code & (self.slots.size - 1)
        while self.slots.words[slot]:
            piece: cython.int = cast(cython.int, self.slots.words[slot]) - 1
            if (
                self.slots.words[slot] >> 32 == code
                and cast(Py_ssize_t, self.lengths.words[piece]) == length
                and memcmp(self.text + self.starts.words[piece], self.text + start, length) == 0
            ):
                return piece
            slot = (slot + 1) & (self.slots.size - 1)
        self.starts.push_word(start)
        self.lengths.push_word(length)
        self.slots.words[slot] = cast(cython.ulonglong, code) << 32 | self.starts.size
        if 2 * self.starts.size > self.slots.size:
            self.grow()
        return self.starts.size - 1

    def grow(self) -> cython.int:
        old: Buffer = self.slots
        self.slots = Buffer(8)
        self.slots.pad(2 * old.size, 0)
        for index in range(old.size):
            if old.words[index]:
                slot: Py_ssize_t = (old.words[index] >> 32) & (self.slots.size - 1)
                while self.slots.words[slot]:
                    slot = (slot + 1) & (self.slots.size - 1)
                self.slots.words[slot] = old.words[index]
        return 0

    def texts(self) -> list[str]:
        """Each piece, by number."""
        text = cast(cython.p_char, self.text)
        return [
            PyUnicode_DecodeUTF8(text + self.starts.words[n], self.lengths.words[n], cython.NULL)
            for n in range(self.starts.size)
        ]
