"""Scans SPMF's two kinds of line into arrays.

1 2 3:16:5 5 6       a transaction: items, their total, their utilities
1 2 3 #UTIL: 99      a pattern, whose items may also be words or JSON strings
"""

from typing import Any

import cython
import numpy as np
from cython.cimports.libc.string import memcmp, strncmp
from cython.cimports.synthesis.kernels.memory import Buffer
from cython.cimports.synthesis.kernels.structures import Word

GOLDEN = cython.declare(cython.ulonglong, 0x9E3779B97F4A7C15)
LARGEST = cython.declare(cython.longlong, 2**62)
MAX_DECIMALS = cython.declare(cython.int, 18)
MAX_ID_DIGITS = cython.declare(cython.int, 100)


class ScanError(Exception):
    """The arguments are the complaint and the offset of the byte at fault."""


@cython.final
@cython.cclass
class Scanner:
    text: bytes
    begin: cython.p_uchar
    end: cython.p_uchar  # a bytes object has a NUL here, which stops every loop
    at: cython.p_uchar
    patterns: cython.bint
    words: Buffer
    table: Buffer
    shift: cython.int
    starts: Buffer
    items: Buffer
    units: Buffer
    scale = cython.declare(cython.int, visibility="readonly")
    offsets: Buffer
    directives = cython.declare(list, visibility="readonly")

    def __init__(self, text: bytes, patterns: bool) -> None:
        self.text = text
        self.begin = self.at = cython.cast(cython.p_uchar, text)
        self.end = self.begin + len(text)
        self.patterns = patterns
        self.words, self.table, self.offsets = Buffer(), Buffer(), Buffer()
        self.starts, self.items, self.units = Buffer(), Buffer(), Buffer()
        self.directives = []  # where the lines that start with @ are
        self.starts.zeroed(8)
        self.shift = 54
        self._rehash()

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
            np.frombuffer(self.starts, np.int64),
            np.frombuffer(self.items, np.int32),
            np.frombuffer(self.units, np.int64),
            np.frombuffer(self.offsets, np.int64),
        )

    def vocabulary(self) -> list[bytes]:
        """The text of each item."""
        words = cython.cast(cython.pointer[Word], self.words.data)
        count: cython.Py_ssize_t = self.words.size // cython.sizeof(Word)
        return [words[index].text[: words[index].size] for index in range(count)]

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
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
            cython.cast(cython.p_longlong, self.starts.extend(8))[0] = self.items.size // 4
            if self._skip_blanks() not in b"\r\n" and self.at < self.end:
                self._fail(b"expected the end of the line")
        self.at += self.at < self.end
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def _transaction(self) -> cython.int:
        while _is_digit(self._skip_blanks()):
            self._item()
        if self.at[0] != ord(":"):
            self._fail(b"expected an item number or ':', as in `1 2 3:16:5 5 6`")
        self.at += 1
        # The total is often wrong, or a float with noise in it, so only its form is checked.
        if not _is_digit(self._skip_blanks()) and self.at[0] not in b"+-.":
            self._fail(b"expected the transaction's utility")
        while _is_digit(self.at[0]) or self.at[0] in b"+-.eE":
            self.at += 1
        if self._skip_blanks() != ord(":"):
            self._fail(b"expected ':' and the items' utilities; decimals take a point")
        self.at += 1
        while self.units.size // 8 < self.items.size // 4:
            if self._skip_blanks() in b"\r\n\0":
                self._fail(b"there are fewer utilities than items")
            self._utility()
        if _is_digit(self._skip_blanks()) or self.at[0] == ord("-"):
            self._fail(b"there are more utilities than items")
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def _pattern(self) -> cython.int:
        cython.cast(cython.p_longlong, self.offsets.extend(8))[0] = self.at - self.begin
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

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _skip_support(self) -> cython.void:
        """Some of SPMF's algorithms also print `#SUP: n`."""
        if self._skip_blanks() == ord("#") and self._sees(b"#SUP:", 5):
            self.at += 5
            while _is_digit(self._skip_blanks()):
                self.at += 1

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def _item(self) -> cython.int:
        start = self.at
        while start[0] == ord("0") and _is_digit(start[1]) and not self.patterns:
            start += 1
        end = start
        hash: cython.ulonglong = 0
        while _is_digit(end[0]):
            hash = hash * 257 + end[0]
            end += 1
        if end - start > MAX_ID_DIGITS:
            self._fail(b"an item number has at most 100 digits")
        if self.patterns:
            self.at = end
            self._finish_word(start[0] == ord('"'))
            while end < self.at:
                hash = hash * 257 + end[0]
                end += 1
        self.at = end
        code: cython.int = self._intern(hash, start, end - start)
        cython.cast(cython.p_int, self.items.extend(4))[0] = code
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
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

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def _intern(
        self, hash: cython.ulonglong, text: cython.p_uchar, size: cython.Py_ssize_t
    ) -> cython.int:
        """The number of this word. Words of up to 7 bytes differ in their hash."""
        table = cython.cast(cython.p_int, self.table.data)
        slot: cython.size_t = (hash * GOLDEN) >> self.shift
        while table[slot]:
            word = cython.cast(cython.pointer[Word], self.words.data) + (table[slot] - 1)
            same: cython.bint = word[0].hash == hash and word[0].size == size
            if same and (size <= 7 or memcmp(word[0].text, text, size) == 0):
                return table[slot] - 1
            slot = (slot + 1) & (self.table.size // 4 - 1)
        word = cython.cast(cython.pointer[Word], self.words.extend(cython.sizeof(Word)))
        word[0].hash, word[0].text, word[0].size = hash, text, size
        count: cython.int = self.words.size // cython.sizeof(Word)
        table[slot] = count
        if count > self.table.size // 16:
            self._rehash()
        return count - 1

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def _rehash(self) -> cython.int:
        self.shift -= 1
        slots: cython.size_t = cython.cast(cython.size_t, 1) << (64 - self.shift)
        table = cython.cast(cython.p_int, self.table.zeroed(4 * slots))
        words = cython.cast(cython.pointer[Word], self.words.data)
        for index in range(self.words.size // cython.sizeof(Word)):
            slot: cython.size_t = (words[index].hash * GOLDEN) >> self.shift
            while table[slot]:
                slot = (slot + 1) & (slots - 1)
            table[slot] = index + 1
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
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
        if at[0] not in b" \t#\r\n\0":
            self._fail(b"a utility looks like 12, -3 or 4.5, with a point and not a comma")
        if decimals > self.scale:
            self._rescale(decimals)
        units = self._shifted(units, self.scale - decimals)
        negative: cython.bint = self.at[0] == ord("-")
        cython.cast(cython.p_longlong, self.units.extend(8))[0] = -units if negative else units
        self.at = at
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def _rescale(self, scale: cython.longlong) -> cython.int:
        if scale > MAX_DECIMALS:
            self._fail(b"a utility has at most 18 decimal places")
        units = cython.cast(cython.p_longlong, self.units.data)
        for index in range(self.units.size // 8):
            sign: cython.longlong = -1 if units[index] < 0 else 1
            units[index] = sign * self._shifted(sign * units[index], scale - self.scale)
        self.scale = scale
        return 0

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def _shifted(self, units: cython.longlong, places: cython.longlong) -> cython.longlong:
        for _ in range(places):
            if units >= LARGEST // 10:
                self._fail(b"sums of utilities with this many digits would overflow; round them")
            units *= 10
        return units

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _skip_blanks(self) -> cython.uchar:
        at = self.at
        while at[0] in b" \t":
            at += 1
        self.at = at
        return at[0]

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _sees(self, text: cython.p_const_char, size: cython.int) -> cython.bint:
        found: cython.bint = strncmp(cython.cast(cython.p_char, self.at), text, size) == 0
        return found

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def _fail(self, complaint: cython.p_const_char) -> cython.int:
        with cython.gil:
            raise ScanError(complaint.decode(), self.at - self.begin)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _is_digit(byte: cython.uchar) -> cython.bint:
    return ord("0") <= byte <= ord("9")
