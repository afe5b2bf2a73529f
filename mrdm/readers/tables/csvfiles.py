"""CSV and TSV files. Each is a table, named after the file, under a row of column names."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from mrdm.errors import MrdmError, Place, SourceError
from mrdm.logic.program import Program
from mrdm.logic.schema import Link
from mrdm.logic.sheets import Column, Sheet
from mrdm.runtime.wording import counted
from mrdm.tables.csvfile import CsvFile, total_label
from mrdm.tables.frames import by_title
from mrdm.tables.numerals import MARKS, read_number
from mrdm.tables.text import unpacked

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
    file, name = CsvFile.open(path, program.options.encoding), unpacked(path).stem
    sheet = Sheet(name, str(path), {}, delimiter=file.delimiter, header=has_header(name, program))
    above = replace(file, start=0).top(file.skipped + 1)
    if titles := [row for row in above[:-1] if any(row) and not row[0].startswith("sep=")]:
        program.log.note(f"{path}: skipped {counted(len(titles), 'line')} above the table")
    if not sheet.header:
        file = replace(file, header=("",) * len(above[-1]), start=file.skipped)
    names = [title or f"column {at}" for at, title in enumerate(file.header, 1)]
    place = file.place(-1)
    types, constraints = [*file.top(2), [], []][:2]
    types = [cell.strip() for cell in types if cell.strip()]
    if sheet.header and len(types) == len(names) and all(map(_SQL_TYPE.fullmatch, types)):
        file = replace(file, start=file.start + 2)
        _declare(sheet, names, constraints, file.place(-1))
    sheet.columns = checked_columns(file.columns(dict(enumerate(names))), sheet, place, program)
    return sheet


def has_header(name: str, program: Program) -> bool:
    known = program.options.schema.tables.get(name)
    return program.options.header and (known is None or known.header)


def checked_columns(
    columns: list[Column], sheet: Sheet, place: Place, program: Program
) -> dict[str, Column]:
    """Refuse what people put around a table. `place` is that of the header."""
    known = program.options.schema.tables.get(sheet.name)
    if sheet.header and not (known and any(one.name in known.columns for one in columns)):
        _check_names(columns, place)
        _check_first_row(columns, place)
    if label := total_label(columns[0]):
        raise MrdmError(
            f"{sheet.source}: the last row, {label!r}, looks like a sum of the rest; remove it"
        )
    return by_title(columns, sheet.source)


def _declare(sheet: Sheet, names: list[str], constraints: list[str], place: Place) -> None:
    for name, text in zip(names, constraints, strict=False):
        if _FOREIGN_KEY.sub("", text).lower().strip(" ,") not in ("", "primary key"):
            raise SourceError(
                "under a row of SQL types comes a row of constraints: empty, primary key, or "
                f"foreign key [table.column]; not {text[:40]!r}",
                place,
            )
        if "primary key" in text.lower():
            sheet.primary_key += (name,)
        for target, column in _FOREIGN_KEY.findall(text):
            sheet.links.append(Link(sheet.name, (name,), target.strip(), (column.strip(),)))


def _check_names(columns: Sequence[Column], place: Place) -> None:
    """Years may be names. Numbers from the first column on, or beside a value, are data."""
    numeric = [any(read_number(one.name, mark) for mark in MARKS) for one in columns]
    if numeric[0] or (any(numeric) and any(column.name in column.values for column in columns)):
        raise SourceError(
            "this row looks like data; if there are no column names, say --no-header", place
        )
    recurring = [column.name for column in columns if _is_common_value(column)]
    if recurring and 2 * len(recurring) >= len(columns) - 1:
        raise SourceError(
            f"this row looks like data, since {recurring[0]!r} recurs below it; say "
            "--no-header, or rename that column",
            place,
        )


def _is_common_value(column: Column) -> bool:
    """Whether the name is one of several values. A ticked box may hold just its column's name."""
    if column.name not in column.values[:1000] or sum(map(bool, column.values[:3])) < 2:
        return False
    return bool((column.codes == column.values.index(column.name)).mean() >= 0.05)


def _check_first_row(columns: Sequence[Column], place: Place) -> None:
    """A title with as many delimiters as the header would be taken for it."""
    if not len(columns[0].codes) or not any(" " in column.name for column in columns):
        return
    cells = [str(column.values[0]).strip() for column in columns]
    is_lone = all(column.codes[1:].all() for column in columns)
    if is_lone and all(map(str.isidentifier, cells)) and any(map(_COMMON_NAME.fullmatch, cells)):
        raise SourceError("this row looks like a title above the column names; remove it", place)
