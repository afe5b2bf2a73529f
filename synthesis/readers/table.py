"""Named columns of a CSV file or a data frame, each as codes into its distinct values."""

import csv
import os
import re
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count, islice
from operator import itemgetter
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from synthesis.amounts import Int32s, Int64s, as_text, check_sums, parse_units
from synthesis.errors import InputError, SynthesisError
from synthesis.readers.layout import Tabular

_TOTAL = re.compile(r"(grand )?(totals?|sum):?", re.IGNORECASE)

Choices: TypeAlias = Sequence[Sequence[str]]  # lists of column names, of which any one will do

DELIMITERS = ",;\t|"
TITLE_LINES = 20
CHUNK = 500  # rows; so few that they die before the garbage collector looks at them twice

_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")


class Column(NamedTuple):
    name: str
    codes: Int32s
    values: Sequence[Any]


@dataclass(frozen=True)
class Table:
    name: str
    columns: list[Column]
    error: Callable[[str, int], SynthesisError]  # for a complaint about the row with this index
    delimiter: str = ""  # none in a data frame

    def value_error(self, complaint: str, column: Column, code: int) -> SynthesisError:
        return self.error(complaint, int(np.argmax(column.codes == code)))

    def texts(self, column: Column) -> list[str]:
        """The column's distinct values as text, none of which may be empty."""
        texts = [as_text(value) for value in column.values]
        if "" in texts:
            raise self.value_error(f"the {column.name} is missing", column, texts.index(""))
        return texts

    def numbers(self, column: Column, decimal: str | None) -> tuple[Int64s, int]:
        """The units of each row, and their scale."""
        texts = self.texts(column)
        if decimal not in (None, ".", ","):
            raise SynthesisError(f"the decimal mark is '.' or ',', not {decimal!r}")
        comma = (decimal or self._decimal_mark(column, texts)) == ","
        swap = str.maketrans(",." if comma else "", ".," if comma else "")
        parsed = []
        for code, (text, value) in enumerate(zip(texts, column.values, strict=True)):
            number = parse_units(text.translate(swap) if comma and isinstance(value, str) else text)
            if number is None:
                example = "1234,5" if comma else "1234.5"
                complaint = f"the {column.name} {text[:40]!r} is not a plain number like {example}"
                raise self.value_error(complaint, column, code)
            parsed.append(number)
        finest = max((scale for _, scale in parsed), default=0)
        units = [whole * 10 ** (finest - scale) for whole, scale in parsed]
        check_sums(max(map(abs, units), default=0), finest, self.name)
        return np.array(units, np.int64)[column.codes], finest

    def _decimal_mark(self, column: Column, texts: list[str]) -> str:
        """The mark of the first value that settles it. 1,234 does not, nor 1.234 beside ';'."""
        marked = [code for code, text in enumerate(texts) if "," in text or "." in text]
        for code in marked:
            if not _THOUSANDS.fullmatch(texts[code]):
                return "." if "." in texts[code] else ","
        for code in marked:
            if "," in texts[code] or self.delimiter == ";":
                complaint = (
                    f"the {column.name} {texts[code]} may have decimals or thousands; give the "
                    "decimal mark with --decimal, or save the numbers without grouping"
                )
                raise self.value_error(complaint, column, code)
        return "."


def read_table(source: Tabular, choices: Choices) -> Table:
    """Read the first of `choices` whose columns are all there."""
    if isinstance(source, str | os.PathLike):
        return _read_file(os.fspath(source), choices)
    if not hasattr(source, "columns"):
        raise SynthesisError(f"expected a file or a data frame, not {type(source).__name__}")
    return _read_frame(source, choices)


def _read_frame(frame: Any, choices: Choices) -> Table:
    name, header = "the data frame", [str(column) for column in frame.columns]
    found = _find(header, choices, name)
    if found is None:
        raise _no_columns(name, choices, header)

    def error(complaint: str, row: int) -> SynthesisError:
        return SynthesisError(f"{name}, row {frame.index[row]}: {complaint}")

    columns = []
    for title, index in found:
        series = frame.iloc[:, index]
        codes, values = series.factorize()
        if (codes < 0).any():
            raise error(f"the {title} is missing", int(codes.argmin()))
        # Widening a float32 would show digits that it never had.
        narrow = str(series.dtype).lower() == "float32"
        distinct = list(values.to_numpy(np.float32)) if narrow else values.tolist()
        columns.append(Column(title, codes.astype(np.int32), distinct))
    return Table(name, columns, error)


def _read_file(name: str, choices: Choices) -> Table:
    delimiter, header_line, header, found = _find_header(name, choices)

    def error(complaint: str, row: int) -> SynthesisError:
        with _records(name, delimiter, header_line) as records:
            next(islice(filter(_is_filled, records), row, None))
            return InputError(complaint, name, header_line + records.line_num)

    numbering: list[dict[str, int]] = [defaultdict(count().__next__) for _ in found]
    codes = [array("i") for _ in found]
    with _records(name, delimiter, header_line) as records:
        filled = filter(_is_filled, records)
        while rows := list(islice(filled, CHUNK)):
            if set(map(len, rows)) != {len(header)}:
                for at, row in enumerate(rows, len(codes[0])):
                    if len(row) < len(header) or _is_filled(row[len(header) :]):
                        raise error(
                            f"the header has {len(header)} cells, but this row has {len(row)}", at
                        )
            for (_, index), numbers, column in zip(found, numbering, codes, strict=True):
                column.extend(map(numbers.__getitem__, map(itemgetter(index), rows)))
    columns = [
        Column(title, np.frombuffer(column, np.int32), list(numbers))
        for (title, _), numbers, column in zip(found, numbering, codes, strict=True)
    ]
    return Table(name, columns, error, delimiter)


def _is_filled(row: list[str]) -> bool:
    return bool("".join(row).strip())


@contextmanager
def _records(name: str, delimiter: str, skip: int) -> Iterator[Any]:
    with _text(name) as lines:
        rest = islice(lines, skip, None)
        records = csv.reader(rest, delimiter=delimiter, skipinitialspace=True, strict=True)
        try:
            yield records
        except csv.Error as error:
            complaint = f"malformed CSV: {error}; check the quotes"
            raise InputError(complaint, name, skip + records.line_num) from error


@contextmanager
def _text(name: str) -> Iterator[Iterator[str]]:
    try:
        with Path(name).open(encoding="utf-8-sig", newline="") as lines:
            yield lines
    except UnicodeDecodeError as error:
        raise SynthesisError(f"{name} is not UTF-8 text; save it as CSV UTF-8") from error


def _find_header(name: str, choices: Choices) -> tuple[str, int, list[str], list[tuple[str, int]]]:
    """The header is the first line that has the columns, under one of the usual delimiters."""
    with _text(name) as lines:
        top = [line[: csv.field_size_limit()] for line in islice(lines, TITLE_LINES)]
    widest: list[str] = []
    for number, line in enumerate(top, 1):
        for delimiter in DELIMITERS:
            header = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
            if found := _find(header, choices, name):
                while not header[-1].strip():
                    header.pop()
                return delimiter, number, header, found
            widest = max(widest, header, key=len)
    raise _no_columns(name, choices, widest)


def _find(header: list[str], choices: Choices, name: str) -> list[tuple[str, int]] | None:
    titles = [_plain(title) for title in header]
    for choice in choices:
        if all(_plain(title) in titles for title in choice):
            for title in choice:
                if titles.count(_plain(title)) > 1:
                    raise SynthesisError(f"{name} has two columns called {title!r}")
            return [(title, titles.index(_plain(title))) for title in choice]
    return None


def total_label(column: Column) -> str:
    """The last row's cell, if it is the only one to say `Total` or the like."""
    is_lone = len(column.codes) > 1 and column.codes[:-1].max() < column.codes[-1]
    label = str(column.values[column.codes[-1]]).strip() if is_lone else ""
    return label if _TOTAL.fullmatch(label) else ""


def _plain(title: str) -> str:
    return "".join(title.casefold().replace("_", " ").split())


def _no_columns(name: str, choices: Choices, header: list[str]) -> SynthesisError:
    wanted = " or ".join(f"({', '.join(choice)})" for choice in choices)
    found = ", ".join(repr(title[:40]) for title in header[:20]) or "none"
    problem = f"{name} needs the columns {wanted}, but has {found}"
    if len(choices) > 1 and "quantity" in map(_plain, header):
        problem += ". A second table of unit profits goes in --profits"
    return SynthesisError(problem)
