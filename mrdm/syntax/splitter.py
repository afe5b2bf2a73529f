"""Cuts lines of text into fields."""

from typing import Any

import cython
from cython import Py_ssize_t, bint, p_uchar, uchar
from cython.cimports.cpython.exc import PyErr_CheckSignals
from cython.cimports.cpython.unicode import PyUnicode_AsUTF8AndSize

if not cython.compiled:
    from mrdm.runtime.buffers import Buffer
    from mrdm.runtime.lexicon import Lexicon


def split_lines(source: Any, separator: uchar, quotes: bint) -> tuple[Any, Any, Any]:
    """A lexicon of the fields, the number of each field, and where in those each line begins.

    Fields lose the blanks around them. A space as `separator` stands for any blanks. With `quotes`,
    a field that opens with `"` goes on past separators until that is closed, and keeps its quotes.
    """
    size: Py_ssize_t = 0
    text = cython.cast(p_uchar, PyUnicode_AsUTF8AndSize(source, cython.address(size)))
    lexicon: Lexicon = Lexicon()
    cells: Buffer = Buffer()
    firsts: Buffer = Buffer(8)
    spans: Buffer = Buffer(8)
    by_blanks: bint = separator == ord(" ")
    other: uchar = ord("\t") if by_blanks else separator
    at: Py_ssize_t = 0
    while at < size:
        if not firsts.size % 4096:
            PyErr_CheckSignals()
        firsts.push_word(cells.size + spans.size // 2)
        while True:
            while _is_blank(text[at]) and (by_blanks or text[at] != separator):
                at += 1
            start: Py_ssize_t = at
            if quotes and text[at] == ord('"'):
                at = _skip_quoted(text, at, size, by_blanks)
            while at < size and text[at] not in (separator, other, ord("\n")):
                at += 1
            end: Py_ssize_t = at
            while end > start and _is_blank(text[end - 1]):
                end -= 1
            is_last: bint = at == size or text[at] == ord("\n")
            if end > start or not is_last:
                spans.push_word(start)
                spans.push_word(end - start)
            at += 1
            if spans.size > 512 or (is_last and at >= size):
                lexicon.intern_spans(text, spans, cells)
                spans.size = 0
            if is_last:
                break
    firsts.push_word(cells.size)
    return lexicon, cells.into_array("i4"), firsts.into_array("i8")


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _is_blank(byte: uchar) -> bint:
    return byte in (ord(" "), ord("\t"))


@cython.cfunc
@cython.exceptval(check=False)
def _skip_quoted(text: p_uchar, at: Py_ssize_t, size: Py_ssize_t, escapes: bint) -> Py_ssize_t:
    """A quote inside quotes is doubled or, with `escapes`, follows a backslash."""
    at += 1
    while at < size and text[at] != ord("\n"):
        if text[at] == ord('"') and text[at + 1] != ord('"'):
            return at + 1
        if text[at] == ord('"') or (escapes and text[at] == ord("\\") and text[at + 1] >= ord(" ")):
            at += 1
        at += 1
    return at
