"""Named columns of a CSV file or a data frame, which mrdm's table reader reads."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from mrdm.errors import MrdmError, SourceError
from mrdm.tables.csvfile import Column, CsvFile
from mrdm.tables.frames import frame_column
from mrdm.tables.numerals import MARKS, read_number
from mrdm.tables.roles import lone_decimal_mark
from synthesis.amounts import Int64s, as_text, check_sums, parse_units
from synthesis.readers.layout import Tabular

type Choices = Sequence[Sequence[str]]  # lists of column names, of which any one will do


@dataclass(frozen=True)
class Table:
    name: str
    columns: list[Column]
    error: Callable[[str, int], MrdmError]  # for a complaint about the row with this index
    delimiter: str = ""  # none in a data frame

    def value_error(self, complaint: str, column: Column, code: int) -> MrdmError:
        return self.error(complaint, int(np.argmax(column.codes == code)))

    def texts(self, column: Column, advice: str = "") -> list[str]:
        """The column's distinct values as text, none of which may be empty."""
        texts = _texts(column)
        if "" in texts:
            raise self.value_error(f"the {column.name} is missing{advice}", column, texts.index(""))
        return texts

    def filled(self, column: Column) -> Table:
        """Only the rows that have a value in `column`."""
        rows = np.flatnonzero(np.array(list(map(bool, _texts(column))), bool)[column.codes])
        columns = [one.only(rows) for one in self.columns]
        return replace(
            self, columns=columns, error=lambda text, row: self.error(text, int(rows[row]))
        )

    def numbers(self, column: Column, decimal: str | None) -> tuple[Int64s, int]:
        """The units of each row, and their scale."""
        texts = self.texts(column)
        if decimal not in (None, *MARKS):
            raise MrdmError(f"the decimal mark is '.' or ',', not {decimal!r}")
        mark = decimal or self._decimal_mark(column, texts)
        parsed, signs = [], {""}
        for code, (text, value) in enumerate(zip(texts, column.values, strict=True)):
            own = mark if isinstance(value, str) else "."
            number = parse_units(text) if own == "." else None
            if number is None and (found := read_number(text, own)):
                signs.add(found[1])
                number = parse_units(f"{found[0]:f}")
            if number is None or len(signs) > 2:
                example = f"1234{mark}5" if number is None else "the others, in one currency"
                complaint = f"the {column.name} {text[:40]!r} is not a number like {example}"
                raise self.value_error(complaint, column, code)
            parsed.append(number)
        finest = max((scale for _, scale in parsed), default=0)
        units = [whole * 10 ** (finest - scale) for whole, scale in parsed]
        check_sums(max(map(abs, units), default=0), finest, self.name)
        return np.array(units, np.int64)[column.codes], finest

    def _decimal_mark(self, column: Column, texts: list[str]) -> str:
        mark, doubt = lone_decimal_mark(column, self.columns[2:], self.delimiter)
        if mark not in MARKS:
            complaint = f"in the {column.name}, {doubt}; give the decimal mark with --decimal"
            marked = (code for code, text in enumerate(texts) if "," in text or "." in text)
            raise self.value_error(complaint, column, next(marked, 0))
        return mark


def _texts(column: Column) -> list[str]:
    return ["" if value is None else as_text(value) for value in column.values]


def read_table(source: Tabular, choices: Choices, encoding: str | None = None) -> Table:
    """Read the first of `choices` whose columns are all there."""
    if not isinstance(source, str | os.PathLike):
        return _read_frame(source, choices)
    file, found = open_file(source, choices, encoding)

    def error(complaint: str, row: int) -> MrdmError:
        return SourceError(complaint, file.place(row))

    columns = {one.name: one for one in file.columns({at: str(at) for _, at in found})}
    named = [columns[str(at)]._replace(name=title) for title, at in found]
    return Table(os.fspath(source), named, error, file.delimiter)


def open_file(
    path: str | os.PathLike[str], choices: Choices, encoding: str | None
) -> tuple[CsvFile, list[tuple[str, int]]]:
    """The file, whose header is the first line that has the columns, and the place of each."""
    name = os.fspath(path)
    file = CsvFile.open(Path(path), encoding, lambda row: _find(row, choices, name))
    found = _find(file.header, choices, name)
    if found is None:
        raise _no_columns(name, choices, file.header)
    return file, found


def _read_frame(frame: Any, choices: Choices) -> Table:
    if not hasattr(frame, "columns"):
        raise MrdmError(f"expected a file or a data frame, not {type(frame).__name__}")
    name, header = "the data frame", [str(column) for column in frame.columns]
    found = _find(header, choices, name)
    if found is None:
        raise _no_columns(name, choices, header)

    def error(complaint: str, row: int) -> MrdmError:
        return MrdmError(f"{name}, row {frame.index[row]}: {complaint}")

    return Table(name, [frame_column(title, frame.iloc[:, at], name) for title, at in found], error)


def _find(header: Sequence[str], choices: Choices, name: str) -> list[tuple[str, int]] | None:
    titles = [_plain(title) for title in header]
    for choice in choices:
        if all(_plain(title) in titles for title in choice):
            for title in choice:
                if titles.count(_plain(title)) > 1 and header.count(title) != 1:
                    raise MrdmError(f"{name} has two columns called {title!r}")
            return [
                (title, header.index(title) if title in header else titles.index(_plain(title)))
                for title in choice
            ]
    return None


def _plain(title: str) -> str:
    """Signs count here, since `Profit %` is not the profit."""
    return "".join(title.casefold().replace("_", " ").split())


def _no_columns(name: str, choices: Choices, header: Sequence[str]) -> MrdmError:
    wanted = " or ".join(f"({', '.join(choice)})" for choice in choices)
    found = ", ".join(repr(title[:40]) for title in header[:20]) or "none"
    problem = f"{name} needs the columns {wanted}, but has {found}"
    if len(choices) > 1 and "quantity" in map(_plain, header):
        problem += ". A second table of unit profits goes in --profits"
    return MrdmError(problem)
