"""From the cells of a table to constants, which are the same whatever the table came in."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from mrdm.errors import MrdmError
from mrdm.logic.constants import PLAIN, atom
from mrdm.logic.program import Program
from mrdm.logic.sheets import MISSING, Cells
from mrdm.tables.coder import Coder, is_whole, spell_wholes
from mrdm.tables.names import snake_case
from mrdm.tables.numerals import NUMBER, is_number, narrow, spell_numeral, spell_value
from synthesis.readers.table import Column

NULLS = frozenset(("", "NULL", "\\N"))
_NULLS_AMONG_NUMBERS = frozenset(("?", "-", ".", "na", "n/a", "#n/a", "nan", "null"))
_TRUTHS = {text: text.lower() for text in ("True", "TRUE", "False", "FALSE")}

_EITHER_MARK = re.compile(r"[-+\u2212]?[1-9]\d{0,2}[.,]\d{3}")
_WITH_UNIT = re.compile(r"(-?)([$€£¥]?) ?(.*?) ?([$€£¥%]?)\Z", re.DOTALL)
_MOST_LABELS = 200
_NAME_OF_CODES = re.compile(r"(.*_)?(id|key|code|ver|version|release|icd\d*)")
_PADDED = re.compile(r"\d+\.\d*[1-9]0+")


def code_rows(titles: Sequence[str], chunks: Iterable[list[Any]]) -> list[Column]:
    """Each column as codes into its distinct values. No row is shorter than `titles`."""
    coders = [Coder() for _ in titles]
    for rows in chunks:
        for at, coder in enumerate(coders):
            coder.add(rows, at)
    return [Column(title, *coder.finish()) for title, coder in zip(titles, coders, strict=True)]


def read_cells(
    source: str,
    columns: Sequence[Column],
    program: Program,
    *,
    delimiter: str = "",
    is_key: Callable[[str], bool] = lambda _: False,
) -> dict[str, Cells]:
    """The constants of each column, by its title. A code of -1 is a missing value.

    Only a file has a `delimiter`. `is_key` tells by its title if a column is a declared key.
    """
    found: dict[str, Cells] = {}
    readers = [_ColumnReader(column, f"{source}, column {column.name}") for column in columns]
    marks = {
        one.mark: column.name for column, one in zip(columns, readers, strict=True) if one.mark
    }
    for column, reader in zip(columns, readers, strict=True):
        if column.name in found:
            raise MrdmError(f"{source} has two columns called {column.name!r}; rename one")
        is_code = is_key(column.name) or bool(_NAME_OF_CODES.fullmatch(snake_case(column.name)))
        reader.settle_zeros(program, is_code=is_code, is_typed=not delimiter)
        try:
            mark = reader.mark or reader.settle_mark(marks, delimiter, program)
            spellings = reader.spell(mark, program)
        except ValueError as error:
            raise MrdmError(f"{reader.where}: {error}") from None
        numbers = np.full(len(spellings) + 1, MISSING, np.int32)
        numbers[np.flatnonzero(np.array(spellings, object))] = program.facts.number(
            filter(None, spellings)
        )
        found[column.name] = numbers[column.codes]
    return found


class _ColumnReader:
    """Spells the distinct values of a column, and a missing one as empty text."""

    def __init__(self, column: Column, where: str) -> None:
        self.where = where
        self._spellings, others = spell_wholes(column.values)
        self._numerals: dict[int, str] = {}
        self._words: dict[int, str] = {}
        for code in others:
            value = column.values[code]
            if type(value) is str and NUMBER["."].fullmatch(value):  # nothing to tidy
                self._numerals[code] = value
            elif not isinstance(value, str) and (spelt := spell_value(value)) is not None:
                self._spellings[code] = spelt
            elif is_whole(text := _text_of(value)):
                self._spellings[code] = text
            elif text not in NULLS:
                (self._numerals if is_number(text) else self._words)[code] = text
        self._drop_unit()
        self._strays = [
            text for text in self._words.values() if text.lower() not in _NULLS_AMONG_NUMBERS
        ]
        numbers = len(self._numerals) + len(self._spellings) - self._spellings.count("")
        self._is_numeric = numbers > len(self._strays)
        self.mark = next(self._marks(), None) if self._is_numeric else None

    def settle_zeros(self, program: Program, *, is_code: bool, is_typed: bool) -> None:
        """As a version or a code, 3.10 is text, and not the number 3.1."""
        padded = [
            code
            for code, text in self._numerals.items()
            if text[-1] == "0" and _PADDED.fullmatch(text)
        ]
        if not is_code:
            texts = set(self._numerals.values()) if padded else set()
            twins = (self._numerals[code] for code in padded)
            twin = next((text for text in twins if text.rstrip("0") in texts), None)
            if twin is None or not self._is_numeric:
                return
            pair = f"{self.where}: {twin} and {twin.rstrip('0')}"
            if not is_typed:
                program.log.warn_once(
                    f"{pair} are read as one number. If they are two codes, end the column's name "
                    "in _code"
                )
                return
            program.log.warn_once(f"{pair} are stored as text, so {twin} is not read as a number")
        for code in padded:
            self._spellings[code] = atom(self._numerals.pop(code))

    def settle_mark(self, others: dict[str, str], delimiter: str, program: Program) -> str:
        """The decimal mark where only the other columns can tell what 1,234 or 1.234 is."""
        for text in self._numerals.values() if self._is_numeric else ():
            if _EITHER_MARK.fullmatch(text) and ("," in text or delimiter == ";"):
                mark = next(iter(others), "")
                if len(others) != 1 or (mark in text and self._looks_grouped()):
                    raise ValueError(
                        f"{text} may have decimals or thousands; save the numbers without "
                        "grouping, with a decimal point and with commas between the columns"
                    )
                program.log.note(
                    f"{self.where}: '{mark}' is the decimal mark, as in column {others[mark]}"
                )
                return mark
        return "."

    def _looks_grouped(self) -> bool:
        """Decimals are padded with zeros in every cell or in none, and some of them are not 0."""
        padded = [text for text in self._numerals.values() if text.endswith("0")]
        is_round = all(text.endswith("000") for text in self._numerals.values())
        return is_round or (bool(padded) and any(self._spellings))

    def spell(self, mark: str, program: Program) -> list[str]:
        spellings = self._spellings
        if not self._is_numeric:
            self._warn_of_lookalikes(program)
            for code, text in (self._numerals | self._words).items():
                plain = text[0].isalpha() and PLAIN.fullmatch(text)
                spellings[code] = text if plain else atom(_TRUTHS.get(text, text))
            return spellings
        for code, text in self._numerals.items():
            if not NUMBER[mark].fullmatch(text):
                raise ValueError(f"the decimal mark is '{mark}' in other numbers, but not {text}")
            spellings[code] = spell_numeral(text, mark)
        for code, text in self._words.items():
            if text.lower() not in _NULLS_AMONG_NUMBERS:
                spellings[code] = atom(text)
        stray = next((text for text in self._strays if not text.isdigit()), None)
        if stray and len(self._strays) <= max(1, len(spellings) // 10):
            program.log.warn_once(
                f"{self.where}: {stray[:40]!r} stands among numbers, and is read as text"
            )
        return spellings

    def _warn_of_lookalikes(self, program: Program) -> None:
        """Among a few labels, `Paid` beside `paid` is likely a slip. Single letters are codes."""
        first: dict[str, str] = {}
        for text in self._words.values() if len(self._words) <= _MOST_LABELS else ():
            text = _TRUTHS.get(text, text)
            other = first.setdefault(narrow(text).casefold().rstrip("."), text)
            if other != text and len(text) > 2:
                program.log.warn_once(
                    f"{self.where}: {other[:40]!r} and {text[:40]!r} are two values"
                )
                return

    def _drop_unit(self) -> None:
        """$5 and 5% are numbers, if the column has just that one unit and no other text."""
        numerals, units = {}, set()
        for code, text in self._words.items():
            if text.lower() not in _NULLS_AMONG_NUMBERS:
                sign, before, digits, after = _WITH_UNIT.findall(text)[0]
                units.add(before + after)
                if len(units) > 1 or not is_number(sign + digits):
                    return
                numerals[code] = sign + digits
        self._numerals |= numerals
        self._words = {code: text for code, text in self._words.items() if code not in numerals}

    def _marks(self) -> Iterator[str]:
        for text in self._numerals.values():
            fitting = [mark for mark, pattern in NUMBER.items() if pattern.fullmatch(text)]
            if len(fitting) == 1:
                yield fitting[0]


def _text_of(value: object) -> str:
    """A date is the same with and without the time of midnight."""
    if isinstance(value, bytes):
        return f"x{value.hex()}"
    text = unicodedata.normalize("NFC", str(value)).replace("\r\n", "\n").replace("\xa0", " ")
    text = text.strip().removesuffix(" 00:00:00")
    return text if text.isascii() or not is_number(narrow(text)) else narrow(text)
