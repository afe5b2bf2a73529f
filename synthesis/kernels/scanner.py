"""Scans SPMF's two kinds of line into arrays.

1 2 3:16:5 5 6       a transaction: items, their total, their utilities, and perhaps `:TIME`
1 2 3 #UTIL: 99      a pattern, whose items may also be words or JSON strings
"""

from typing import Any

import cython
import numpy as np
from cython.cimports.cpython.bytes import PyBytes_FromStringAndSize
from cython.cimports.libc.string import strncmp
from cython.cimports.synthesis.kernels.arrays import ints, longs, view

if not cython.compiled:
    from mrdm.runtime.buffers import Buffer
    from mrdm.runtime.sequences import Sequences

LARGEST = cython.declare(cython.longlong, 2**62)
MAX_DECIMALS = cython.declare(cython.int, 18)
SHORT_ID_DIGITS = cython.declare(cython.int, 6)
MAX_ID_DIGITS = cython.declare(cython.int, 100)


class ScanError(Exception):
    """The arguments are the complaint and the offset of the byte at fault."""


class Scanner:
    at: cython.p_uchar

    def __init__(self, text: bytes, patterns: bool) -> None:
        self.text = text
        self.begin = self.at = cython.cast(cython.p_uchar, text)
        self.end = self.begin + len(text)
        self.patterns = patterns
        self.words, self.word = Sequences(), Buffer()
        self.known = Buffer()  # the code of each short item number, or -1
        self.starts, self.offsets = Buffer(8), Buffer(8)
        most = len(text) // 2 + 1  # memory is taken only as it is filled
        self.cells = np.empty(most, np.int32), np.empty(most, np.int64)
        self.items, self.units = ints(self.cells[0]), longs(self.cells[1])
        self.item_count = self.unit_count = self.scale = 0
        self.directives: list[int] = []  # where the lines that start with @ are
        self.starts.push_word(0)

    def scan(self, size: cython.Py_ssize_t) -> bool:
        """Scan about `size` more bytes, and tell whether any are left."""
        stop = self.at + min(size, self.end - self.at)
        with cython.nogil:
            while self.at < stop:
                self._line()
        return self.at < self.end

    def arrays(self) -> tuple[Any, Any, Any, Any]:
        """Where each line's items start, the items, the utilities, and each pattern's offset."""
        return (
            view(self.starts, np.int64),
            self.cells[0][: self.item_count],
            self.cells[1][: self.unit_count],
            view(self.offsets, np.int64),
        )

    def vocabulary(self) -> list[bytes]:
        """The text of each item."""
        words = []
        for code in range(self.words.size):
            text = cython.cast(cython.p_char, self.words.at(code))
            words.append(PyBytes_FromStringAndSize(text, 4 * self.words.length(code)).rstrip(b"\0"))
        return words

    def _line(self) -> cython.int:
        first: cython.uchar = self._skip_blanks()
        if first == ord("@"):
            with cython.gil:
                self.directives.append(self.at - self.begin)
        if first in b"%@" or (first == ord("#") and not self._sees(b"#UTIL:", 6)):
            while self.at < self.end and self.at[0] not in b"\r\n":
                self.at += 1
        elif self.at < self.end and first not in b"\r\n":
            if self.patterns:
                self._pattern()
            else:
                self._transaction()
            self.starts.push_word(self.item_count)
            if self._skip_blanks() not in b"\r\n" and self.at < self.end:
                self._fail(b"expected the end of the line")
        self.at += self.at < self.end
        return 0

    def _transaction(self) -> cython.int:
        while _is_digit(self._skip_blanks()):
            self._item()
        if self.at[0] != ord(":"):
            self._fail(b"expected an item number or ':', as in `1 2 3:16:5 5 6`")
        self.at += 1
        # The total is often wrong, or a float with noise in it, so only its form is checked.
        self._skip_number(b"expected the transaction's utility")
        if self._skip_blanks() != ord(":"):
            self._fail(b"expected ':' and the items' utilities; decimals take a point")
        self.at += 1
        while self.unit_count < self.item_count:
            if self._skip_blanks() in b":\r\n\0":
                self._fail(b"there are fewer utilities than items")
            self._utility()
        if _is_digit(self._skip_blanks()) or self.at[0] == ord("-"):
            self._fail(b"there are more utilities than items")
        if self.at[0] == ord(":"):
            self.at += 1
            self._skip_number(b"expected a timestamp")
        return 0

    def _pattern(self) -> cython.int:
        self.offsets.push_word(self.at - self.begin)
        if self.at[0] == ord("#"):
            self._fail(b"expected an item")
        while self._skip_blanks() not in b"#\r\n\0":
            self._item()
        self._skip_support()
        if not self._sees(b"#UTIL:", 6):
            self._fail(b"expected '#UTIL:', as in `1 2 3 #UTIL: 99`")
        self.at += 6
        self._skip_blanks()
        self._utility()
        self._skip_support()
        return 0

    def _skip_support(self) -> cython.int:
        """Some of SPMF's algorithms also print `#SUP:`, with a count or a share."""
        if self._skip_blanks() == ord("#") and self._sees(b"#SUP:", 5):
            self.at += 5
            self._skip_number(b"expected a support")
        return self._skip_blanks()

    def _skip_number(self, complaint: cython.p_const_char) -> cython.int:
        if not _is_digit(self._skip_blanks()) and self.at[0] not in b"+-.":
            self._fail(complaint)
        while _is_digit(self.at[0]) or self.at[0] in b"+-.eE":
            self.at += 1
        return 0

    def _item(self) -> cython.int:
        start = self.at
        while start[0] == ord("0") and _is_digit(start[1]) and not self.patterns:
            start += 1
        end = start
        number: cython.uint = 0
        while _is_digit(end[0]):
            number = 10 * number + (end[0] - ord("0"))
            end += 1
        if end - start > MAX_ID_DIGITS:
            self._fail(b"an item number has at most 100 digits")
        self.at = end
        if self.patterns:
            self._finish_word(start[0] == ord('"'))
        if self.patterns or end - start > SHORT_ID_DIGITS:
            self.items[self.item_count] = self._intern(start)
        else:
            if number >= self.known.size or self.known.ints[number] < 0:
                self.known.pad(number + 1, -1)
                self.known.ints[number] = self._intern(start)
            self.items[self.item_count] = self.known.ints[number]
        self.item_count += 1
        return 0

    def _intern(self, start: cython.p_uchar) -> cython.int:
        """The code of the word that ends here."""
        length: cython.int = (self.at - start + 3) // 4
        self.word.reserve(length)
        self.word.ints[length - 1] = 0
        for position in range(self.at - start):
            cython.cast(cython.p_uchar, self.word.ints)[position] = start[position]
        return self.words.intern(self.word.ints, length)

    def _finish_word(self, quoted: cython.bint) -> cython.int:
        if not quoted:
            while self.at[0] not in b" \t#\r\n\0":
                self.at += 1
            return 0
        self.at += 1
        while self.at[0] != ord('"'):
            self.at += self.at[0] == ord("\\")
            if self.at[0] in b"\r\n\0":
                self._fail(b"the closing quote is missing")
            self.at += 1
        self.at += 1
        return 0

    def _utility(self) -> cython.int:
        """Append a decimal number, as a count of 10 ** -scale."""
        at: cython.p_uchar = self.at + (1 if self.at[0] in b"+-" else 0)
        if not _is_digit(at[0]) and not (at[0] == ord(".") and _is_digit(at[1])):
            self._fail(b"expected a utility")
        units: cython.longlong = 0
        decimals: cython.longlong = 0
        while _is_digit(at[0]):
            units = self._shifted(units, 1) + (at[0] - ord("0"))
            at += 1
        if at[0] == ord("."):
            point: cython.p_uchar = at
            at += 1
            while _is_digit(at[0]):
                if at[0] != ord("0"):  # trailing zeros do not count
                    units = self._shifted(units, at - point - decimals) + (at[0] - ord("0"))
                    decimals = at - point
                at += 1
        if at[0] in b"eE" and _is_digit(at[1 + (at[1] in b"+-")]):
            sign: cython.int = -1 if at[1] == ord("-") else 1
            exponent: cython.int = 0
            at += 1 + (at[1] in b"+-")
            while _is_digit(at[0]):
                exponent = min(10 * exponent + (at[0] - ord("0")), 10_000)
                at += 1
            decimals = decimals - sign * exponent if units else 0
        if at[0] not in b" \t#:\r\n\0":
            self._fail(b"a utility looks like 12, -3 or 4.5, with a point and not a comma")
        if decimals > self.scale:
            self._rescale(decimals)
        units = self._shifted(units, self.scale - decimals)
        negative: cython.bint = self.at[0] == ord("-")
        self.units[self.unit_count] = -units if negative else units
        self.unit_count += 1
        self.at = at
        return 0

    def _rescale(self, scale: cython.longlong) -> cython.int:
        if scale > MAX_DECIMALS:
            self._fail(b"a utility has at most 18 decimal places")
        units = self.units
        for index in range(self.unit_count):
            sign: cython.longlong = -1 if units[index] < 0 else 1
            units[index] = sign * self._shifted(sign * units[index], scale - self.scale)
        self.scale = scale
        return 0

    def _shifted(self, units: cython.longlong, places: cython.longlong) -> cython.Py_ssize_t:
        for _ in range(places):
            if units >= LARGEST // 10:
                self._fail(b"sums of utilities with this many digits would overflow; round them")
            units *= 10
        return units

    def _skip_blanks(self) -> cython.uchar:
        at = self.at
        while at[0] in b" \t":
            at += 1
        self.at = at
        return at[0]

    def _sees(self, text: cython.p_const_char, size: cython.int) -> cython.bint:
        found: cython.bint = strncmp(cython.cast(cython.p_char, self.at), text, size) == 0
        return found

    def _fail(self, complaint: cython.p_const_char) -> cython.int:
        with cython.gil:
            raise ScanError(complaint.decode(), self.at - self.begin)


def _is_digit(byte: cython.uchar) -> cython.bint:
    return ord("0") <= byte <= ord("9")
