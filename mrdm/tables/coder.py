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

# The forms of a cell. Those from WHOLE on are numbers; a FLOAT was never text.
EMPTY, OTHER, WHOLE, FLOAT, POINT, COMMA, POINT_OR_GROUP, COMMA_OR_GROUP = range(8)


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


def plain_forms(values: Any) -> tuple[list[str], bytearray]:
    """The text and the form of each whole number and plain ASCII text. Others are left EMPTY."""
    texts, forms = [], bytearray()
    for value in values:
        text = str(value) if type(value) is int else value
        if type(text) is str and _is_plain(text):
            texts.append(text)
            forms.append(form_of(text))
        else:
            texts.append("")
            forms.append(EMPTY)
    return texts, forms


@cython.cfunc
def _is_plain(text: str) -> bint:
    for letter in text:
        if not " " <= letter <= "~":
            return False
    if not text or text[0] == " " or text[len(text) - 1] == " ":
        return False
    return text != "NULL" and text != "\\N" and not text.endswith(" 00:00:00")


@cython.ccall
def form_of(text: str) -> int:
    """A leading zero makes a code, such as 007, which is not a number."""
    size: Py_ssize_t = len(text)
    first: Py_ssize_t = text.startswith("-")
    mark: Py_ssize_t = size
    for at in range(first, size):
        if not "0" <= text[at] <= "9":
            if mark < size or text[at] not in ".,":
                return OTHER
            mark = at
    if mark in (first, size - 1) or size - first > _MOST_DIGITS:
        return OTHER
    is_zero: bint = text[first] == "0"
    if mark == size:
        return OTHER if is_zero and size > 1 else WHOLE
    if is_zero and mark > first + 1:
        return OTHER
    if size - mark == 4 and mark - first <= 3 and not is_zero:
        return POINT_OR_GROUP if text[mark] == "." else COMMA_OR_GROUP
    return POINT if text[mark] == "." else COMMA


def spell_decimals(texts: list[str], codes: list[int]) -> list[int]:
    """Respell the decimals at `codes` as constants, and return the codes that need more care."""
    others = []
    for code in codes:
        text: str = texts[code]
        if len(text) > 16 or "0.0000" in text or "0,0000" in text:
            others.append(code)
        elif text.endswith("0") or "," in text:
            text = text.replace(",", ".").rstrip("0").rstrip(".")
            texts[code] = "0" if text == "-0" else text
    return others
