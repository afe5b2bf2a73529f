"""The columns of a CSV or TSV file, for mrdm and for synthesis."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path
from typing import Any

from mrdm.errors import MrdmError, Place, SourceError
from mrdm.logic.sheets import Column
from mrdm.runtime.wording import counted
from mrdm.tables.coder import Coder, add_plain_lines
from mrdm.tables.text import open_text, unpacked

__all__ = ["CHUNK", "Column", "CsvFile", "code_rows", "total_label"]

type Row = list[str]

CHUNK = 500  # rows; so few that they die before the garbage collector looks at them twice

# On a tie the comma loses, since it also stands in numbers and text.
_DELIMITERS = "\t;,|"
_TITLE_LINES = 20
_BLOCK = 1 << 20
_TOTAL = re.compile(r"(grand )?(totals?|sum):?", re.IGNORECASE)


def code_rows(titles: Sequence[str], chunks: Iterable[Sequence[Any]]) -> list[Column]:
    """Each column as codes into its different values."""
    coders = [Coder() for _ in titles]
    _fill(coders, chunks)
    return [Column(title, *coder.finish()) for title, coder in zip(titles, coders, strict=True)]


def _fill(coders: Sequence[Coder | None], chunks: Iterable[Sequence[Any]]) -> None:
    for rows in chunks:
        for at, coder in enumerate(coders):
            if coder:
                coder.add(rows, at)


def total_label(column: Column) -> str:
    """The last row's cell, if it is the only one to say `Total` or the like."""
    is_lone = len(column.codes) > 1 and column.codes[:-1].max() < column.codes[-1]
    label = str(column.values[column.codes[-1]]).strip() if is_lone else ""
    return label if _TOTAL.fullmatch(label) else ""


@dataclass(frozen=True)
class CsvFile:
    """`skipped` records stand above the `header`, and the rows start after `start` records."""

    path: Path
    encoding: str | None
    delimiter: str = ","
    header: tuple[str, ...] = ()
    skipped: int = 0
    start: int = 0
    has_quotes: bool = True

    @classmethod
    def open(
        cls, path: Path, encoding: str | None, is_header: Callable[[Row], object] | None = None
    ) -> CsvFile:
        """Find the delimiter under which most rows are equally long, and the header.

        That is the first row that `is_header` accepts, or else the first that is not a title.
        """
        tops = {one: cls(path, encoding, one).top(2 * _TITLE_LINES) for one in _DELIMITERS}
        best = 0, 1, "\t" if unpacked(path).suffix.lower() == ".tsv" else ","
        for delimiter, top in tops.items():
            widths = Counter(len(row) for row in top if _is_filled(row))
            for width, rows in widths.most_common(1):
                if width > 1 and rows > best[0]:
                    best = rows, width, delimiter
        _, width, delimiter = best
        for one in (delimiter, *tops) if is_header else ():
            for at, row in enumerate(tops[one][:_TITLE_LINES]):
                if is_header and is_header(row):
                    return cls(path, encoding, one, _trimmed(row), at, at + 1)
        top = tops[delimiter]
        filled = [at for at, row in enumerate(top[:_TITLE_LINES]) if _is_filled(row)]
        wide = (
            at
            for at in filled
            if len(_trimmed(top[at])) > 1 and (len(top[at]) >= width or at + 1 in filled)
        )
        at = next(wide, next((at for at in filled if not top[at][0].startswith("sep=")), -1))
        if at < 0:
            raise MrdmError(f"{path} is empty; a table starts with a row of column names")
        return cls(path, encoding, delimiter, _trimmed(top[at]), at, at + 1)

    def top(self, count: int) -> list[Row]:
        """The first records after `start`."""
        with self._records() as records:
            return list(islice(records, count))

    def columns(self, titles: dict[int, str]) -> list[Column]:
        """The columns at these places. In a TSV file, quotes may be just letters."""
        try:
            columns, has_breaks = self._read(titles)
        except SourceError:
            if self.delimiter != "\t" or not self.has_quotes or not self._has_even_lines():
                raise
        else:
            cells = (cell for one in columns for cell in one.values) if has_breaks else ()
            joined = next((one for one in cells if "\n" in one and self.delimiter in one), None)
            if joined is None or not self._has_even_lines():
                return columns
            if self.delimiter != "\t":
                raise MrdmError(
                    f"{self.path}: a lone quote joins rows into the cell {joined[:40]!r}; "
                    'write a cell that is a quote as """"'
                )
        return replace(self, has_quotes=False).columns(titles)

    def place(self, row: int) -> Place:
        """Where the row with this index ends. The header is row -1."""
        with self._records() as records:
            next(islice(filter(self._is_row, records), row + 1, row + 1), None)
            return Place(str(self.path), records.line_num)

    def _read(self, titles: dict[int, str]) -> tuple[list[Column], bool]:
        """The columns, and whether there are more lines than rows."""
        coders = [Coder() if at in titles else None for at in range(len(self.header))]
        with open_text(self.path, self.encoding) as lines:
            top = self._reader(lines, strict=False)
            next(islice(top, self.start, self.start), None)
            done, rest = 0, b""
            delimiter, title = ord(self.delimiter), self.header[0].encode()
            while self.has_quotes and not rest and (block := lines.read(_BLOCK) + lines.readline()):
                count, used = add_plain_lines(coders, data := block.encode(), delimiter, title)
                done, rest = done + count, data[used:]
            records = self._reader(chain(io.StringIO(rest.decode(), newline=""), lines))
            try:
                _fill(coders, self._chunks(records, done))
            except csv.Error as error:
                place = Place(str(self.path), top.line_num + done + records.line_num)
                raise SourceError(f"malformed CSV: {error}; check the quotes", place) from None
        columns = [
            Column(name, *coder.finish()) for at, name in titles.items() if (coder := coders[at])
        ]
        return columns, done + records.line_num > len(columns[0].codes)

    def _chunks(self, records: Any, done: int) -> Iterator[list[Row]]:
        width = len(self.header)
        while rows := list(islice(records, CHUNK)):
            firsts = {row[0].strip() if len(row) == width else "" for row in rows}
            if "" in firsts or self.header[0] in firsts:
                rows = list(filter(self._is_row, rows))
                for at, row in enumerate(rows, done):
                    if len(row) < width or _is_filled(row[width:]):
                        raise SourceError(
                            f"{counted(len(row), 'cell')}, but the header has {width}. Remove "
                            "notes among the rows, and quote a cell that holds the delimiter",
                            self.place(at),
                        )
            done += len(rows)
            yield rows

    def _is_row(self, row: Row) -> bool:
        """Not if it is blank, or a copy of the header such as joining files leaves."""
        if row and (first := row[0].strip()) and first != self.header[0]:
            return True
        return _is_filled(row) and (len(self.header) == 1 or _trimmed(row) != self.header)

    def _has_even_lines(self) -> bool:
        """Whether each line would be a row if quotes meant nothing."""
        with replace(self, has_quotes=False)._records() as records:
            return all(len(row) == len(self.header) for row in records if row)

    def _reader(self, lines: Iterable[str], *, strict: bool = True) -> Any:
        quoting: Any = csv.QUOTE_MINIMAL if self.has_quotes else csv.QUOTE_NONE
        return csv.reader(
            lines, delimiter=self.delimiter, skipinitialspace=True, strict=strict, quoting=quoting
        )

    @contextmanager
    def _records(self) -> Iterator[Any]:
        """Those after `start`, however they are quoted."""
        with open_text(self.path, self.encoding) as lines:
            records = self._reader(lines, strict=False)
            next(islice(records, self.start, self.start), None)
            yield records


def _is_filled(row: Row) -> bool:
    return bool("".join(row).strip())


def _trimmed(row: Row) -> tuple[str, ...]:
    cells = [cell.strip() for cell in row]
    while cells and not cells[-1]:
        cells.pop()
    return tuple(cells)
