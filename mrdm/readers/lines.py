"""Files that are lines of fields, as arrays."""

import re
import unicodedata
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mrdm.errors import MrdmError, Place, SourceError
from mrdm.logic.constants import PLAIN, atom
from mrdm.logic.facts import Facts
from mrdm.logic.program import Program
from mrdm.syntax.splitter import split_lines

type Codes = NDArray[np.int32]
type Mask = NDArray[np.bool_]

BLANKS = " "
WHOLE_LINE = "\n"


class Lines(NamedTuple):
    """Line `i` has `sizes[i]` fields from `cells[firsts[i]]` on. Each is a position in `texts`.

    There are no empty lines; `numbers` says where in the file each of the others stands.
    """

    file: str
    texts: list[str]
    cells: Codes
    firsts: NDArray[np.int64]
    sizes: NDArray[np.int64]
    numbers: NDArray[np.intp]

    def only(self, kept: Mask) -> Lines:
        if kept.all():
            return self
        firsts, sizes, numbers = self.firsts[kept], self.sizes[kept], self.numbers[kept]
        return self._replace(firsts=firsts, sizes=sizes, numbers=numbers)

    def column(self, position: int) -> Codes:
        """That field of each line, which all must have."""
        return self.cells[position:].take(self.firsts)

    def fields(self) -> Codes:
        """All the fields, line after line."""
        if (total := self.sizes.sum()) == len(self.cells):
            return self.cells
        shifts = self.firsts - (self.sizes.cumsum() - self.sizes)
        fields: Codes = self.cells[np.arange(total) + shifts.repeat(self.sizes)]
        return fields

    def convert(self, codes: Codes, function: Callable[[list[str]], object]) -> Codes:
        """Map the fields through a function that takes the list of the different ones."""
        is_used = np.zeros(len(self.texts), bool)
        is_used[codes] = True
        values = np.asarray(function([self.texts[at] for at in np.flatnonzero(is_used).tolist()]))
        table = np.zeros(len(self.texts), values.dtype)
        table[is_used] = values
        return table[codes]

    def matches(self, codes: Codes, pattern: str) -> Mask:
        match = re.compile(pattern).fullmatch
        return self.convert(codes, lambda texts: [bool(match(one)) for one in texts]).astype(bool)

    def opens_with(self, pattern: str) -> Mask:
        """For each line, whether its first field matches."""
        return self.matches(self.column(0), pattern)

    def constants(self, codes: Codes, facts: Facts) -> Codes:
        return self.convert(codes, lambda texts: facts.number(map(as_written, texts)))

    def refuse(self, wrong: Mask, problem: str) -> None:
        """Raise for the first line that is wrong, if there is one."""
        if wrong.any():
            raise SourceError(problem, Place(self.file, int(self.numbers[wrong.argmax()])))


def tidy_text(path: Path, program: Program) -> str:
    """A file's text, in which names that look the same are the same."""
    encoding = program.options.encoding or "UTF-8"
    try:
        text = path.read_text(encoding).removeprefix("\ufeff")
    except UnicodeError, LookupError:
        raise MrdmError(
            f"{path} is not {encoding} text; name its encoding with --encoding, such as cp1252"
        ) from None
    return text if text.isascii() else unicodedata.normalize("NFC", text).replace("\xa0", " ")


def read_lines(path: Path, program: Program, separator: str = BLANKS) -> Lines:
    return lines_of(tidy_text(path, program), str(path), separator)


def unquoted(field: str) -> str:
    """As in CSV."""
    return field[1:-1].replace('""', '"').strip() if field[:1] == field[-1:] == '"' else field


def lines_of(text: str, file: str, separator: str, *, quotes: bool = False) -> Lines:
    lexicon, cells, firsts = split_lines(text, ord(separator), quotes)
    return _filled(file, lexicon.texts(range(lexicon.size)), cells, firsts)


def read_numbers(path: Path, program: Program, separator: str) -> tuple[Lines, NDArray[np.float64]]:
    """The lines, with no `texts` but the value of each, which is NaN unless it is a decimal."""
    lexicon, cells, firsts = split_lines(tidy_text(path, program), ord(separator), False)
    return _filled(str(path), [], cells, firsts), lexicon.decimals(np.arange(lexicon.size))


def _filled(file: str, texts: list[str], cells: Codes, firsts: NDArray[np.int64]) -> Lines:
    sizes = np.diff(firsts)
    return Lines(file, texts, cells, firsts[:-1], sizes, np.arange(1, len(firsts))).only(sizes > 0)


def as_written(text: str) -> str:
    """A name or a label as a constant. Only a plain whole number is a number.

    >>> print(*map(as_written, ["7", "007", "3.10", "Cl"]))
    7 '007' '3.10' 'Cl'
    """
    return text if PLAIN.fullmatch(text) else atom(text)
