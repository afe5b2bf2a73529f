"""Cuts Prolog text into clauses, and those that look like facts into their arguments.

It knows quotes, comments and brackets, and judges nothing: each different piece is given a number
here, and is parsed once, later.
"""

from typing import Any, NamedTuple

import cython
import numpy as np
from cython import Py_ssize_t, bint, p_uchar, uchar
from cython.cimports.cpython.exc import PyErr_CheckSignals
from cython.cimports.libc.string import memcmp
from numpy.typing import NDArray

if not cython.compiled:
    from mrdm.runtime.buffers import Buffer
    from mrdm.syntax.lexicon import Lexicon


class Scan(NamedTuple):
    """Clause `i` spans the bytes from `starts[i]` to `ends[i]`.

    If it looks like a fact, its name and arguments are the numbers of `pieces` that stand in
    `cells` from `firsts[i]` up to `firsts[i + 1]`. Otherwise that range is empty. `unusual` lists
    the pieces that are not simply a word in lower case or a whole number.
    """

    pieces: list[str]
    unusual: list[int]
    cells: NDArray[np.int32]
    firsts: NDArray[np.int64]
    starts: NDArray[np.int64]
    ends: NDArray[np.int64]
    digit_id: str | None
    """The first unquoted id such as 1_11."""


def scan(data: bytes, unwraps: bool = False) -> Scan:
    """`data` is valid UTF-8, with LF for line breaks.

    If it `unwraps`, the example `pos(f(a,b)).` has the pieces `pos(f`, `a` and `b`.
    """
    return _Scanner(data, unwraps).run()


def _is_lower(byte: uchar) -> bint:
    return ord("a") <= byte <= ord("z")


def _is_digit(byte: uchar) -> bint:
    return ord("0") <= byte <= ord("9")


def _is_word(byte: uchar) -> bint:
    return _is_lower(byte | 32) or _is_digit(byte) or byte == ord("_") or byte >= 128


def _is_symbol(byte: uchar) -> bint:
    return byte in b"-+*/\\^<>=~:.?@#&$"


def _is_space(byte: uchar) -> bint:
    return byte == ord(" ") or 9 <= byte <= 13


class _Scanner:
    """Reading one byte past any position below `size` is safe, since bytes end in a NUL."""

    text: p_uchar

    def __init__(self, data: Any, unwraps: bint) -> None:
        self.data = data
        self.text = data
        self.unwraps = unwraps
        self.size = len(data)
        self.pieces = Lexicon(data)
        self.cells = Buffer()
        self.digit_id = -1

    def run(self) -> Scan:
        firsts: Buffer = Buffer(8)
        starts: Buffer = Buffer(8)
        ends: Buffer = Buffer(8)
        at: Py_ssize_t = self.skip_layout(0)
        while at < self.size:
            if not starts.size % 4096:
                PyErr_CheckSignals()
            first: Py_ssize_t = self.cells.size
            end: Py_ssize_t = self.read_fact(at)
            if end < 0:
                self.cells.size = first
                end = self.skip_clause(at)
            firsts.push_word(first)
            starts.push_word(at)
            ends.push_word(end)
            at = self.skip_layout(end)
        firsts.push_word(self.cells.size)
        first = self.digit_id
        return Scan(
            self.pieces.texts(),
            [n for n in range(self.pieces.starts.size) if not self.is_usual(n)],
            self.cells.to_array(),
            firsts.to_array(np.int64),
            starts.to_array(np.int64),
            ends.to_array(np.int64),
            self.data[first : self.skip_token(first)].decode() if first >= 0 else None,
        )

    def is_usual(self, piece: Py_ssize_t) -> bint:
        text: p_uchar = self.text + self.pieces.starts.words[piece]
        length: Py_ssize_t = self.pieces.lengths.words[piece]
        word: bint = _is_lower(text[0])
        if length > 200 or (text[0] == ord("0") and length > 1):
            return False
        for at in range(length):
            if text[at] >= 128 or not (_is_word(text[at]) if word else _is_digit(text[at])):
                return False
        return True

    def read_fact(self, start: Py_ssize_t) -> Py_ssize_t:
        """Record `name(piece, ...).` and return its end, or return -1."""
        text: p_uchar = self.text
        if not _is_word(text[start]) and text[start] != ord("'"):
            return -1
        name_end: Py_ssize_t = self.skip_token(start)
        at: Py_ssize_t = self.skip_wrapped_name(start, name_end) if self.unwraps else name_end
        is_wrapped: bint = at > name_end
        self.cells.push(self.pieces.number(start, at - start))
        if text[at] == ord("("):
            while text[at] != ord(")"):
                at = self.read_argument(self.skip_layout(at + 1))
                if at < 0:
                    return -1
            at += 1
        at = self.skip_layout(at)
        if is_wrapped:
            if text[at] != ord(")"):
                return -1
            at = self.skip_layout(at + 1)
        return at + 1 if self.is_full_stop(at) else -1

    def skip_wrapped_name(self, start: Py_ssize_t, at: Py_ssize_t) -> Py_ssize_t:
        """The end of `f` in `pos(f(`, or else `at`, which is the end of the first name."""
        text: p_uchar = self.text
        if at != start + 3 or text[at] != ord("(") or not _is_lower(text[at + 1]):
            return at
        if memcmp(text + start, b"pos", 3) and memcmp(text + start, b"neg", 3):
            return at
        end: Py_ssize_t = self.skip_token(at + 1)
        return end if text[end] == ord("(") else at

    def read_argument(self, start: Py_ssize_t) -> Py_ssize_t:
        """Record a piece and return the position of the `,` or `)` after it, or return -1."""
        depth: Py_ssize_t = 0
        at: Py_ssize_t = start
        end: Py_ssize_t = start
        while at < self.size and not self.is_full_stop(at):
            byte: uchar = self.text[at]
            if depth == 0 and byte in (ord(","), ord(")")):
                if end == start:
                    return -1
                self.cells.push(self.pieces.number(start, end - start))
                return at
            if byte in (ord("("), ord("["), ord("{")):
                depth += 1
            elif byte in (ord(")"), ord("]"), ord("}")):
                depth -= 1
            end = self.skip_token(at)
            at = self.skip_layout(end)
        return -1

    def skip_clause(self, at: Py_ssize_t) -> Py_ssize_t:
        while at < self.size and not self.is_full_stop(at):
            at = self.skip_layout(self.skip_token(at))
        return min(at + 1, self.size)

    def is_full_stop(self, at: Py_ssize_t) -> bint:
        """As the grammar's END, at the start of a token."""
        if self.text[at] != ord("."):
            return self.text[at] == ord("?") and self.ends_directive(at)
        after: uchar = self.text[at + 1]
        if (
            _is_space(after)
            or after == ord("%")
            or at + 1 == self.size
            or self.opens_comment(at + 1)
        ):
            return True
        return at > 0 and self.text[at - 1] == ord(")") and _is_lower(after)

    def ends_directive(self, at: Py_ssize_t) -> bint:
        """Whether this question mark is Progol's."""
        text: p_uchar = self.text
        end: Py_ssize_t = at + 1
        if at > 0 and text[at - 1] in b")]":
            return _is_space(text[end]) or text[end] == ord("%") or end == self.size
        while text[end] == ord(" "):
            end += 1
        is_last: bint = text[end] in b"\n%" or end == self.size
        return is_last and at > 1 and text[at - 1] == ord(" ") and text[at - 2] in b")]"

    def opens_comment(self, at: Py_ssize_t) -> bint:
        return self.text[at] == ord("/") and self.text[at + 1] == ord("*")

    def skip_layout(self, at: Py_ssize_t) -> Py_ssize_t:
        """A comment that is never closed is not layout, so that the grammar gets to report it."""
        text: p_uchar = self.text
        while True:
            if _is_space(text[at]):
                at += 1
            elif text[at] == ord("%"):
                while at < self.size and text[at] != ord("\n"):
                    at += 1
            elif self.opens_comment(at):
                end: Py_ssize_t = at + 2
                while end < self.size and not (text[end] == ord("*") and text[end + 1] == ord("/")):
                    end += 1
                if end == self.size:
                    return at
                at = end + 2
            else:
                return at

    def skip_token(self, start: Py_ssize_t) -> Py_ssize_t:
        text: p_uchar = self.text
        at: Py_ssize_t = start
        if _is_word(text[at]):
            while _is_digit(text[at]):
                at += 1
            if at > start and text[at] == ord("_") and self.digit_id < 0:
                self.digit_id = start
            while _is_word(text[at]):
                at += 1
            if text[at] == ord("'") and _is_digit(text[start]):
                return self.skip_quoted_number(start, at + 1)
            return at
        if text[at] in (ord("'"), ord('"'), ord("`")):
            at += 1
            while at < self.size and (text[at] != text[start] or text[at + 1] == text[start]):
                at = self.skip_character(at, text[start])
            return min(at + 1, self.size)
        if self.opens_comment(at):
            return self.size
        while _is_symbol(text[at]) and not self.opens_comment(at):
            at += 1
        return max(at, start + 1)

    def skip_quoted_number(self, start: Py_ssize_t, at: Py_ssize_t) -> Py_ssize_t:
        """The rest of `0'c` or of `16'ff`."""
        if at == start + 2 and self.text[start] == ord("0") and at < self.size:
            at = self.skip_character(at, ord("'"))
        while _is_word(self.text[at]):
            at += 1
        return at

    def skip_character(self, at: Py_ssize_t, quote: uchar) -> Py_ssize_t:
        """One character inside quotes: itself, a doubled quote or an escape."""
        text: p_uchar = self.text
        if text[at] != ord("\\"):
            return at + (2 if text[at] == quote and text[at + 1] == quote else 1)
        if text[at + 1] == ord("x") or _is_digit(text[at + 1]):
            hexadecimal: bint = text[at + 1] == ord("x")
            end: Py_ssize_t = at + 2
            while _is_digit(text[end]) or (hexadecimal and ord("a") <= text[end] | 32 <= ord("f")):
                end += 1
            if text[end] == ord("\\"):
                return end + 1
        return min(at + 2, self.size)
