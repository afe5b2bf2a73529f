"""The loops that see every cell of a table, or every different value."""

from typing import Any

import cython
from cython import Py_ssize_t, bint, cast, p_char
from cython.cimports.cpython.unicode import PyUnicode_AsUTF8AndSize
from cython.cimports.libc.string import memcpy

if not cython.compiled:
    from mrdm.runtime.buffers import Buffer
    from mrdm.runtime.sequences import Sequences

_MOST_DIGITS = cython.declare(cython.int, 100)


class Coder:
    """Numbers the different values of a column, in the order in which they first come.

    Short texts are compared as bytes in one pool, which is much faster than a large dict of them.
    """

    def __init__(self) -> None:
        self.codes, self.text_codes, self.texts = Buffer(), Buffer(), Sequences()
        self.others: Any = {}
        self.values: Any = []

    def add(self, rows: Any, at: Py_ssize_t) -> None:
        for row in rows:
            cell = row[at]
            text = self._intern(cell) if type(cell) is str else -1
            code: cython.int = len(self.values)
            if text < 0:
                code = self.others.setdefault(cell, code)
            elif text < self.text_codes.size:
                code = self.text_codes.ints[text]
            else:
                self.text_codes.push(code)
            if code == len(self.values):
                self.values.append(cell)
            self.codes.push(code)

    def finish(self) -> tuple[Any, Any]:
        """The code of each row, and the value of each code."""
        return self.codes.to_array(), self.values

    def _intern(self, text: Any) -> cython.int:
        """The number of a text in the pool, or -1 if it is long."""
        words = cython.declare("int[16]")
        size: Py_ssize_t = 0
        letters = PyUnicode_AsUTF8AndSize(text, cython.address(size))
        if size >= 64:
            return -1
        words[size >> 2] = 0
        memcpy(words, letters, size)
        cast(p_char, words)[size] = 1  # or a final NUL would pass for padding
        return self.texts.intern(words, (size >> 2) + 1)


@cython.ccall
def is_whole(text: str) -> bint:
    """A leading zero makes a code, such as 007, which is not a number."""
    first: Py_ssize_t = text.startswith("-")
    if not 0 < len(text) - first <= _MOST_DIGITS:
        return False
    for at in range(first, len(text)):
        if not "0" <= text[at] <= "9":
            return False
    return text[first] != "0" or len(text) == 1


def spell_wholes(values: Any) -> tuple[list[str], list[int]]:
    """The spelling of each whole number and empty text for the others, and where those are."""
    spellings, others = [], []
    for value in values:
        if type(value) is int or (type(value) is str and is_whole(value)):
            spellings.append(str(value))
        else:
            others.append(len(spellings))
            spellings.append("")
    return spellings, others
