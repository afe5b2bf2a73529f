"""Excel and OpenDocument workbooks. Each worksheet is a table, under a row of column names."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from mrdm.errors import MrdmError, Place
from mrdm.logic.program import Program
from mrdm.logic.sheets import Sheet
from mrdm.readers.tables.csvfiles import checked_columns, has_header
from mrdm.runtime.extras import needs_extra
from mrdm.runtime.wording import counted
from mrdm.tables.cells import Texts
from mrdm.tables.csvfile import code_rows

with needs_extra("excel"):
    from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

_TITLE_ROWS = 20
_DEFAULT_NAME = re.compile("(Sheet|Tabelle|Feuil|Hoja|Foglio|Blad|Planilha) ?1")


def read(files: Sequence[Path], program: Program) -> None:
    """A lone worksheet, or one still called Sheet1, is named after the file, as a CSV file is."""
    for path in filter(program.log.add_file, files):
        merges = path.suffix.lower() != ".ods"  # where the library cannot tell them
        try:
            with CalamineWorkbook.from_path(path) as book:
                shown = {
                    one.name: rows
                    for one in book.sheets_metadata
                    if one.visible == SheetVisibleEnum.Visible
                    and (
                        rows := _filled_rows(
                            book.get_sheet_by_name(one.name, load_merged_cells=merges)
                        )
                    )
                }
                skipped = [name for name in book.sheet_names if name not in shown]
        except CalamineError as error:
            raise MrdmError(f"cannot read {path} as a workbook: {str(error)[:200]}") from None
        if not shown:
            raise MrdmError(f"{path} is empty; a table starts with a row of column names")
        if skipped:
            program.log.note(f"{path}: skipped the hidden or empty sheets {', '.join(skipped)}")
        for title, rows in shown.items():
            is_nameless = _DEFAULT_NAME.fullmatch(title) and path.stem not in shown
            name = path.stem if is_nameless or len(shown) == 1 else title
            program.sheets.append(_table(name, f"{path}, sheet {title}", rows, program))


def _filled_rows(worksheet: CalamineSheet) -> dict[int, list[Any]]:
    """By their numbers. A cell that is merged downwards belongs to each of its rows."""
    rows: list[list[Any]] = worksheet.to_python(skip_empty_area=False)
    for (top, left), (bottom, right) in worksheet.merged_cell_ranges or ():
        for row in rows[top + 1 : bottom + 1] if left == right < len(rows and rows[0]) else ():
            row[left] = rows[top][left]
    return {at: row for at, row in enumerate(rows, 1) if any(map(_is_filled, row))}


def _table(name: str, source: str, numbered: dict[int, list[Any]], program: Program) -> Sheet:
    rows = list(numbered.values())
    # Text such as 1.234 among true numbers is as doubtful as between semicolons.
    sheet = Sheet(name, source, {}, delimiter=";", header=has_header(name, program))
    wide = (at for at, row in enumerate(rows[:_TITLE_ROWS]) if sum(map(_is_filled, row)) > 1)
    if top := next(wide, 0):
        program.log.note(f"{source}: skipped {counted(top, 'row')} above the table")
    place, rows = Place(source, list(numbered)[top]), rows[top:]
    used = [at for at in range(len(rows[0])) if any(_is_filled(row[at]) for row in rows)]
    header = rows[0] if sheet.header else [""] * len(rows[0])
    titles = [
        title or f"column {at}"
        for at, title in enumerate(Texts.of([header[at] for at in used]).texts, 1)
    ]
    body = [[row[at] for at in used] for row in rows if row != header]
    sheet.columns = checked_columns(code_rows(titles, [body]), sheet, place, program)
    return sheet


def _is_filled(cell: object) -> bool:
    return not isinstance(cell, str) or bool(cell.strip())
