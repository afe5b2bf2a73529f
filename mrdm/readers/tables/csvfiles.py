"""CSV and TSV files. Each is a table, named after the file, under a row of column names."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import Any, TypeAlias

from mrdm.errors import MrdmError, Place, SourceError
from mrdm.logic.program import Program
from mrdm.logic.sheets import Link, Sheet
from mrdm.runtime.wording import counted
from mrdm.tables.cells import code_rows, read_cells
from mrdm.tables.numerals import is_number
from synthesis.readers.table import CHUNK, DELIMITERS, TITLE_LINES, Column, total_label

Row: TypeAlias = list[str]

# python-rdm puts a row of SQL types and a row of constraints under the names.
_SQL_TYPE = re.compile(
    r"(n?(var)?char|text|string|(tiny|small|medium|big)?int(eger)?|float|double|real|decimal"
    r"|numeric|bool(ean)?|date(time)?|time(stamp)?|enum)( ?\(.*\))?",
    re.IGNORECASE,
)
_FOREIGN_KEY = re.compile(r"foreign key *\[([^.\]]+)\.([^\]]+)\]", re.IGNORECASE)
_COMMON_NAME = re.compile(r"(\w+_)?id|name", re.IGNORECASE)


def read(files: Sequence[Path], program: Program) -> None:
    for path in files:
        if program.log.add_file(path):
            program.sheets.append(_read_file(path, program))


def _read_file(path: Path, program: Program) -> Sheet:
    delimiter, titles = _layout(path)
    if titles:
        program.log.note(f"{path}: skipped {counted(titles, 'line')} above the column names")
    with _records(path, delimiter) as records:
        header = _trimmed(next(filter(_is_filled, islice(records, titles, None)), []))
        if not header:
            raise MrdmError(f"{path} is empty; a table starts with a row of column names")
        place = Place(str(path), records.line_num)
        names = [title or f"column {at}" for at, title in enumerate(header, 1)]
        sheet = Sheet(path.stem, str(path), {})
        rows = _checked(records, header, lambda: place._replace(line=records.line_num))
        if (first := next(rows, None)) and all(map(_SQL_TYPE.fullmatch, _trimmed(first))):
            _declare(sheet, names, records)
        elif first:
            rows = chain([first], rows)
        columns = code_rows(names, iter(lambda: list(islice(rows, CHUNK)), []))
    _check_names(columns, place)
    _check_first_row(columns, place)
    _check_last_row(columns, path)
    keys = {*sheet.primary_key, *(link.columns[0] for link in sheet.links)}
    sheet.columns = read_cells(
        str(path), columns, program, delimiter=delimiter, is_key=keys.__contains__
    )
    return sheet


@contextmanager
def _records(path: Path, delimiter: str, *, strict: bool = True) -> Iterator[Any]:
    with path.open(encoding="utf-8-sig", newline="") as lines:
        records = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)
        try:
            yield records
        except UnicodeDecodeError:
            raise MrdmError(f"{path} is not UTF-8 text; save it as CSV UTF-8") from None
        except csv.Error as error:
            place = Place(str(path), records.line_num)
            raise SourceError(f"malformed CSV: {error}; check the quotes", place) from None


def _layout(path: Path) -> tuple[str, int]:
    """The delimiter under which most rows are equally long, and the rows above the header."""
    best: tuple[int, int, str, list[Row]] = 0, 1, "\t" if path.suffix.lower() == ".tsv" else ",", []
    # On a tie the comma loses, since it also stands in numbers and text.
    for delimiter in sorted(DELIMITERS, key="\t;,|".index):
        with _records(path, delimiter, strict=False) as records:
            top = list(islice(records, 2 * TITLE_LINES))
        widths = Counter(len(row) for row in top if _is_filled(row))
        for width, rows in widths.most_common(1):
            if width > 1 and rows > best[0]:
                best = rows, width, delimiter, top
    _, width, delimiter, top = best
    titles = 0
    for at, row in enumerate(top[:TITLE_LINES]):
        cells = len(_trimmed(row))
        if cells > 1 and (len(row) >= width or any(map(_is_filled, top[at + 1 : at + 2]))):
            return delimiter, titles
        titles = at + 1 if cells else titles
    return delimiter, 0


def _checked(rows: Iterator[Row], header: Row, place: Callable[[], Place]) -> Iterator[Row]:
    """The filled rows, without the copies of the header that joining files leaves."""
    width = len(header)
    for row in rows:
        if not (row and row[0].strip()) and not _is_filled(row):
            continue
        if len(row) != width and (len(row) < width or _is_filled(row[width:])):
            raise SourceError(
                f"{counted(len(row), 'cell')}, but the header has {width}. "
                "Remove notes among the rows, and put a cell that holds the delimiter in quotes",
                place(),
            )
        if width == 1 or row != header:
            yield row


def _declare(sheet: Sheet, names: Row, records: Any) -> None:
    constraints: Row = next(records, [])
    for name, text in zip(names, constraints, strict=False):
        if _FOREIGN_KEY.sub("", text).lower().strip(" ,") not in ("", "primary key"):
            raise SourceError(
                "under a row of SQL types comes a row of constraints: empty, primary key, or "
                f"foreign key [table.column]; not {text[:40]!r}",
                Place(sheet.source, records.line_num),
            )
        if "primary key" in text.lower():
            sheet.primary_key += (name,)
        for target, column in _FOREIGN_KEY.findall(text):
            sheet.links.append(Link(sheet.name, (name,), target.strip(), (column.strip(),)))


def _check_names(columns: Sequence[Column], place: Place) -> None:
    """Years may be names. Numbers from the first column on, or beside a value, are data."""
    numeric = [is_number(column.name) for column in columns]
    if numeric[0] or (any(numeric) and any(column.name in column.values for column in columns)):
        raise SourceError("this row looks like data; put a row of column names above it", place)
    recurring = [column.name for column in columns if _is_common_value(column)]
    if recurring and 2 * len(recurring) >= len(columns) - 1:
        raise SourceError(
            f"this row looks like data, since {recurring[0]!r} recurs below it; put a row of "
            "column names above it, or rename that column",
            place,
        )


def _is_common_value(column: Column) -> bool:
    """Whether the name is one of several values. A ticked box may hold just its column's name."""
    if column.name not in column.values or sum(map(bool, column.values[:3])) < 2:
        return False
    return bool((column.codes == column.values.index(column.name)).mean() >= 0.05)


def _check_first_row(columns: Sequence[Column], place: Place) -> None:
    """A title with as many delimiters as the header would be taken for it."""
    if not len(columns[0].codes) or not any(" " in column.name for column in columns):
        return
    cells = [column.values[0].strip() for column in columns]
    is_lone = all(column.codes[1:].all() for column in columns)
    if is_lone and all(map(str.isidentifier, cells)) and any(map(_COMMON_NAME.fullmatch, cells)):
        raise SourceError("this row looks like a title above the column names; remove it", place)


def _check_last_row(columns: Sequence[Column], path: Path) -> None:
    if label := total_label(columns[0]):
        raise MrdmError(f"{path}: the last row, {label!r}, looks like a sum of the rest; remove it")


def _is_filled(row: Row) -> bool:
    return bool("".join(row).strip())


def _trimmed(row: Row) -> Row:
    cells = [cell.strip() for cell in row]
    while cells and not cells[-1]:
        cells.pop()
    return cells
