"""The loops that see every cell of a table, or every different value."""

from typing import Any

import cython
from cython import Py_ssize_t, bint, cast, p_char, p_const_char
from cython.cimports.cpython.unicode import PyUnicode_AsUTF8AndSize, PyUnicode_DecodeUTF8
from cython.cimports.libc.string import memcmp, memcpy

if not cython.compiled:
    from mrdm.runtime.buffers import Buffer
    from mrdm.runtime.sequences import Sequences, hash_ints

_MOST_DIGITS = cython.declare(cython.int, 100)

_AHEAD = cython.declare(cython.int, 12)
_CACHED = cython.declare(cython.int, 4096)

LF = cython.declare(cython.char, 10)
CR = cython.declare(cython.char, 13)
SPACE = cython.declare(cython.char, 32)
QUOTE = cython.declare(cython.char, 34)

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
        size: Py_ssize_t = 0
        for row in rows:
            cell = row[at]
            if type(cell) is str:
                letters = PyUnicode_AsUTF8AndSize(cell, cython.address(size))
                self._add_text(letters, size)
            else:
                self._add_other(cell)

    def finish(self) -> tuple[Any, Any]:
        """The code of each row, and the value of each code."""
        return self.codes.to_array(), self.values

    def _add_text(self, letters: p_const_char, size: Py_ssize_t) -> cython.int:
        if size >= 64:
            return self._add_other(PyUnicode_DecodeUTF8(letters, size, cython.NULL))
        words = cython.declare("int[16]")
        text = self.texts.intern(words, _pack(letters, size, words))
        if text == self.text_codes.size:
            self.text_codes.push(len(self.values))
            self.values.append(PyUnicode_DecodeUTF8(letters, size, cython.NULL))
        return self.codes.push(self.text_codes.ints[text])

    def _expect(self, letters: p_const_char, size: Py_ssize_t) -> cython.int:
        words = cython.declare("int[16]")
        if size < 64:
            self.texts.prefetch(hash_ints(words, _pack(letters, size, words)))
        return 0

    def _add_other(self, cell: Any) -> cython.int:
        code: cython.int = self.others.setdefault(cell, len(self.values))
        if code == len(self.values):
            self.values.append(cell)
        return self.codes.push(code)


def add_plain_lines(
    coders: list[Any], block: bytes, delimiter: cython.char, title: bytes
) -> tuple[int, int]:
    """A shortcut past the csv module. Return the lines and bytes up to the first that needs it.

    `coders` has a Coder or None for each column. A plain line has as many cells, none with a quote
    or a line break inside; and its first is neither blank nor `title`, as that of the header is.
    """
    text: p_char = cast(p_char, block)
    width: Py_ssize_t = len(coders)
    bounds: Buffer = Buffer()
    start: Py_ssize_t = 0
    lines: Py_ssize_t = 0
    while start < len(block):
        own = bounds.add(2 * width)
        end = _split_line(text, start, delimiter, own, width)
        if end < 0 or _is_blank_or(text + own[0], own[1], title):
            break
        start, lines = end, lines + 1
    # Column by column, so that one hash table at a time is in the cache.
    for at in range(width):
        coder: Coder = coders[at]
        for line in range(0 if coder is None else lines):
            own = bounds.ints + 2 * (line * width + at)
            if line + _AHEAD < lines and coder.texts.size > _CACHED:
                later = own + 2 * _AHEAD * width
                coder._expect(text + later[0], later[1])
            coder._add_text(text + own[0], own[1])
    return lines, start


@cython.cfunc
def _is_blank_or(cell: p_char, size: Py_ssize_t, title: bytes) -> bint:
    if size and SPACE < cell[0] < 127 and SPACE < cell[size - 1] < 127:
        return size == len(title) and memcmp(cell, cast(p_char, title), size) == 0
    return PyUnicode_DecodeUTF8(cell, size, cython.NULL).strip().encode() in (b"", title)


@cython.cfunc
@cython.inline
def _pack(letters: p_const_char, size: Py_ssize_t, words: cython.p_int) -> cython.int:
    """Fewer than 64 letters as words, and the number of those."""
    words[size >> 2] = 0
    memcpy(words, letters, size)
    cast(p_char, words)[size] = 1  # or a final NUL would pass for padding
    return (size >> 2) + 1


@cython.cfunc
def _split_line(
    text: p_char, at: Py_ssize_t, delimiter: cython.char, bounds: cython.p_int, width: Py_ssize_t
) -> Py_ssize_t:
    """Fill in each cell's start and size. Return where the next line starts, or -1."""
    for cell in range(width):
        while text[at] == SPACE:
            at += 1
        is_quoted: bint = text[at] == QUOTE
        stop: cython.char = QUOTE if is_quoted else delimiter
        at += is_quoted
        bounds[2 * cell] = at
        while text[at] != stop and text[at] not in (0, LF, CR):
            at += 1
        bounds[2 * cell + 1] = at - bounds[2 * cell]
        if is_quoted and text[at] != QUOTE:
            return -1
        at += is_quoted
        if cell < width - 1:
            if text[at] != delimiter:
                return -1
            at += 1
    at += text[at] == CR
    return at + 1 if text[at] == LF else -1


def plain_forms(values: Any) -> tuple[list[str], bytearray]:
    """The text and the form of each plain number and Latin text. Others are left EMPTY."""
    texts, forms = [], bytearray()
    for value in values:
        text = str(value) if type(value) is int else value
        if type(text) is str and _is_plain(text):
            texts.append(text)
            forms.append(form_of(text))
        elif type(value) is float and 1e-4 <= abs(value) < 1e15:
            is_whole = value.is_integer()
            texts.append(str(int(value)) if is_whole else repr(value))
            forms.append(WHOLE if is_whole else FLOAT)
        else:
            texts.append("")
            forms.append(EMPTY)
    return texts, forms


@cython.cfunc
def _is_plain(text: str) -> bint:
    for letter in text:
        if not (" " <= letter <= "~" or "\xc0" <= letter <= "\u02af"):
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


def with_forms(forms: bytes, wanted: tuple[int, ...]) -> list[int]:
    mask: cython.int = 0
    for form in wanted:
        mask |= 1 << form
    own: p_char = cast(p_char, forms)
    return [code for code in range(len(forms)) if mask >> own[code] & 1]


def spell_labels(texts: list[str], codes: list[int], special: frozenset[str]) -> list[int]:
    """Respell the labels at `codes` as atoms, and return the codes that need more care."""
    others = []
    for code in codes:
        text: str = texts[code]
        if _is_word(text):
            continue
        if text in special or not _needs_only_quotes(text):
            others.append(code)
        else:
            texts[code] = f"'{text}'"
    return others


@cython.cfunc
def _needs_only_quotes(text: str) -> bint:
    for letter in text:
        if not (" " <= letter <= "~" or "\xc0" <= letter <= "\u02af") or letter in "'\\":
            return False
    return "0" <= text[0] <= "9" or "A" <= text[0] <= "Z"


@cython.cfunc
def _is_word(text: str) -> bint:
    for letter in text:
        if not (
            "a" <= letter <= "z" or "0" <= letter <= "9" or "A" <= letter <= "Z" or letter == "_"
        ):
            return False
    return "a" <= text[0] <= "z"
