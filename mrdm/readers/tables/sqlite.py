"""SQLite files. Their tables are read as stored; no view, trigger or extension is run."""

import sqlite3
from collections.abc import Sequence
from contextlib import closing
from itertools import chain, groupby
from operator import itemgetter
from pathlib import Path

from mrdm.errors import MrdmError
from mrdm.logic.program import Program
from mrdm.logic.sheets import Link, Sheet
from mrdm.tables.cells import code_rows, read_cells
from synthesis.readers.table import CHUNK

_TABLES = r"""
    SELECT name, type = 'table' AND rootpage > 0 FROM sqlite_master
    WHERE type IN ('table', 'view') AND name NOT LIKE 'sqlite\_%' ESCAPE '\' ORDER BY name
"""
_COLUMNS = "SELECT name, pk FROM pragma_table_info(?)"
_LINKS = 'SELECT id, "table", "from", "to" FROM pragma_foreign_key_list(?) ORDER BY id DESC, seq'


def read(files: Sequence[Path], program: Program) -> None:
    for path in files:
        if program.log.add_file(path):
            try:
                _read_file(path, program)
            except sqlite3.Error as error:
                raise MrdmError(f"cannot read {path} as SQLite: {str(error)[:200]}") from None


def _read_file(path: Path, program: Program) -> None:
    with closing(sqlite3.connect(_address(path), uri=True)) as connection:
        connection.execute("PRAGMA trusted_schema = OFF")
        connection.execute("BEGIN")  # all tables as of one moment
        is_stored = dict(connection.execute(_TABLES))
        if not any(is_stored.values()):
            raise MrdmError(f"{path} has no tables")
        if skipped := [name for name, stored in is_stored.items() if not stored]:
            program.log.note(f"{path}: skipped the views and virtual tables {', '.join(skipped)}")
        links = {name: _links(connection, name) for name in filter(is_stored.get, is_stored)}
        linked = {
            (table.lower(), title.lower())
            for link in chain.from_iterable(links.values())
            for table, titles in (link[:2], link[2:])
            for title in titles
        }
        for name, own in links.items():
            sheet = Sheet(name, f"{path}, table {name}", {}, links=own)
            _read_table(connection, sheet, linked, program)
            program.sheets.append(sheet)


def _address(path: Path) -> str:
    """Even a reader leaves files beside a database in WAL mode, unless it is called immutable."""
    real = path.resolve()
    with real.open("rb") as file:
        is_at_rest = file.read(20)[18:] == b"\2\2" and not Path(f"{real}-wal").exists()
    return f"{real.as_uri()}?mode=ro{'&immutable=1' * is_at_rest}"


def _links(connection: sqlite3.Connection, name: str) -> list[Link]:
    links = []
    for _, parts in groupby(connection.execute(_LINKS, [name]), itemgetter(0)):
        _, targets, here, there = zip(*parts, strict=True)
        links.append(Link(name, here, targets[0], tuple(filter(None, there))))
    return links


def _read_table(
    connection: sqlite3.Connection, sheet: Sheet, linked: set[tuple[str, str]], program: Program
) -> None:
    ranks = dict(connection.execute(_COLUMNS, [sheet.name]))
    rows = connection.execute(f"SELECT {', '.join(map(_quoted, ranks))} FROM {_quoted(sheet.name)}")
    columns = code_rows(list(ranks), iter(lambda: rows.fetchmany(CHUNK), []))
    sheet.primary_key = tuple(sorted(filter(ranks.get, ranks), key=ranks.__getitem__))

    def is_key(title: str) -> bool:
        return title in sheet.primary_key or (sheet.name.lower(), title.lower()) in linked

    sheet.columns = read_cells(sheet.source, columns, program, is_key=is_key)


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'
