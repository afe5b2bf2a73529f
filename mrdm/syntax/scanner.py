"""Cuts Prolog text into clauses, and those that look like facts into their arguments.

It knows quotes, comments and brackets, and judges nothing: each different piece is given a number
here, and is parsed once, later.
"""

from typing import Any, NamedTuple

import cython
import numpy as np
from cython import Py_ssize_t, bint, cast, p_uchar, uchar
from cython.cimports.cpython.exc import PyErr_CheckSignals
from cython.cimports.cpython.unicode import PyUnicode_AsUTF8AndSize, PyUnicode_DecodeUTF8
from cython.cimports.libc.string import memcmp
from numpy.typing import NDArray

if not cython.compiled:
    from mrdm.runtime.buffers import Buffer
    from mrdm.runtime.lexicon import Lexicon


class Group(NamedTuple):
    """The clauses that look like facts of one predicate, and the byte at which each starts."""

    name: int
    table: NDArray[np.int32]
    starts: NDArray[np.int64]


class Scan(NamedTuple):
    """Names and arguments are numbers of `pieces`. `others` are the starts of the other clauses.

    `unusual` lists the pieces that are not plainly the one spelling of a constant.
    """

    pieces: Any
    unusual: list[int]
    groups: list[Group]
    others: NDArray[np.int64]
    digit_id: str | None
    """The first unquoted id such as 1_11."""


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


def _is_usual(text: p_uchar, length: Py_ssize_t) -> bint:
    """A word in lower case, a short number in its one form, or ASCII that needs its quotes."""
    if length > 200:
        return False
    if text[0] == ord("'"):
        return _needs_quotes(text + 1, length - 2) and text[length - 1] == ord("'")
    if text[0] == ord("-") and length > 1:
        return _is_number(text + 1, length - 1) and (length > 2 or text[1] != ord("0"))
    return _is_plain_word(text, length) or _is_number(text, length)


def _is_plain_word(text: p_uchar, length: Py_ssize_t) -> bint:
    at: Py_ssize_t = 0
    while at < length and text[at] < 128 and _is_word(text[at]):
        at += 1
    return at == length and _is_lower(text[0])


def _needs_quotes(text: p_uchar, length: Py_ssize_t) -> bint:
    for at in range(length):
        if not ord(" ") <= text[at] <= ord("~") or text[at] in b"'\\":
            return False
    return length > 0 and _is_word(text[0]) and not _is_plain_word(text, length)


def _is_number(text: p_uchar, length: Py_ssize_t) -> bint:
    """A float of up to 15 digits is spelt with just those, unless it is tiny."""
    point: Py_ssize_t = length
    for at in range(length):
        if text[at] == ord(".") and point == length and 0 < at < length - 1:
            point = at
        elif not _is_digit(text[at]):
            return False
    if text[0] == ord("0") and point > 1:
        return False
    if point == length:
        return True
    is_padded: bint = text[length - 1] == ord("0") and length - point > 2
    return length <= 16 and not is_padded and not (length > 6 and memcmp(text, b"0.0000", 6) == 0)


class Scanner:
    """`source` has LF for line breaks. Positions count the bytes of its UTF-8.

    If it `unwraps`, the example `pos(f(a,b)).` has the pieces `pos(f`, `a` and `b`.
    Reading one byte past any position below `size` is safe, since the bytes end in a NUL.
    """

    text: p_uchar

    def __init__(self, source: Any, unwraps: bint = False) -> None:
        self.source = source  # which owns the bytes, and needs no copy for them if it is ASCII
        self.size = 0
        self.text = cast(p_uchar, PyUnicode_AsUTF8AndSize(source, cython.address(self.size)))
        self.unwraps = unwraps
        self.spans = Buffer(8)
        self.digit_id = -1
        self.counted, self.line = 0, 1

    def scan(self) -> Scan:
        self.pieces, self.predicates = Lexicon(), Lexicon()
        self.groups: list[tuple[int, int, Buffer, Buffer]] = []
        others: Buffer = Buffer(8)
        facts: Buffer = Buffer(8)
        at: Py_ssize_t = self.skip_layout(0)
        while at < self.size:
            PyErr_CheckSignals()
            before: Py_ssize_t = self.spans.size
            end: Py_ssize_t = self.read_fact(at)
            if end < 0:
                self.spans.size = before
                others.push_word(at)
                end = self.skip_clause(at)
            else:
                facts.push_word(at)
                facts.push_word((self.spans.size - before) // 2 - 1)
            at = self.skip_layout(end)
            if self.spans.size > 512 or at >= self.size:
                self.file_facts(facts)
        found = []
        while self.groups:  # so that each is freed before the next is copied
            name, arity, table, starts = self.groups.pop()
            cells = table.to_array().reshape(starts.size, arity)
            found.append(Group(name, cells, starts.to_array(np.int64)))
        pieces: Lexicon = self.pieces
        self.pieces = Lexicon()
        at = self.digit_id
        return Scan(
            pieces,
            [n for n in range(pieces.size) if not _is_usual(pieces.at(n), pieces.length(n))],
            found[::-1],
            others.to_array(np.int64),
            self.between(at, self.skip_token(at)) if at >= 0 else None,
        )

    def file_facts(self, facts: Buffer) -> cython.int:
        """Move the facts, each a start and an arity, with their `spans` to their groups."""
        cells: Buffer = Buffer()
        self.pieces.intern_spans(self.text, self.spans, cells)
        row: cython.p_int = cells.ints
        predicate = cython.declare("int[2]")
        table: Buffer
        starts: Buffer
        for at in range(0, facts.size, 2):
            predicate[0], predicate[1] = row[0], facts.words[at + 1]
            group: Py_ssize_t = self.predicates.intern(cast(p_uchar, predicate), 8)
            if group == len(self.groups):
                self.groups.append((predicate[0], predicate[1], Buffer(), Buffer(8)))
            _, _, table, starts = self.groups[group]
            table.extend(row + 1, predicate[1])
            starts.push_word(facts.words[at])
            row += predicate[1] + 1
        facts.size = self.spans.size = 0
        return 0

    def add_piece(self, start: Py_ssize_t, end: Py_ssize_t) -> cython.int:
        self.spans.push_word(start)
        return self.spans.push_word(end - start)

    def clause_at(self, start: Py_ssize_t) -> str:
        return self.between(start, self.skip_clause(start))

    def between(self, start: Py_ssize_t, end: Py_ssize_t) -> str:
        if not 0 <= start <= end <= self.size:
            raise IndexError(start, end)
        text: str = PyUnicode_DecodeUTF8(
            cast(cython.p_char, self.text + start), end - start, cython.NULL
        )
        return text

    def line_at(self, position: Py_ssize_t) -> Py_ssize_t:
        """Counts from the position last asked for."""
        position = max(0, min(position, self.size))
        breaks: Py_ssize_t = 0
        for at in range(min(position, self.counted), max(position, self.counted)):
            breaks += self.text[at] == ord("\n")
        self.line += breaks if position > self.counted else -breaks
        self.counted = position
        return self.line

    def read_fact(self, start: Py_ssize_t) -> Py_ssize_t:
        """Record `name(piece, ...).` and return its end, or return -1."""
        text: p_uchar = self.text
        if not _is_word(text[start]) and text[start] != ord("'"):
            return -1
        name_end: Py_ssize_t = self.skip_token(start)
        at: Py_ssize_t = self.skip_wrapped_name(start, name_end) if self.unwraps else name_end
        is_wrapped: bint = at > name_end
        self.add_piece(start, at)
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
                self.add_piece(start, end)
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
