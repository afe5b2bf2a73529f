"""SQLite files. Their tables are read as stored; no view, trigger or extension is run."""

import sqlite3
from collections.abc import Sequence
from contextlib import closing
from itertools import groupby
from operator import itemgetter
from pathlib import Path

from mrdm.errors import MrdmError
from mrdm.program import Program
from mrdm.readers.tabular.cells import code_rows, read_cells
from mrdm.sheets import Link, Sheet
from synthesis.readers.table import CHUNK

_TABLES = r"""
    SELECT name, type = 'table' AND rootpage > 0 FROM sqlite_master
    WHERE type IN ('table', 'view') AND name NOT LIKE 'sqlite\_%' ESCAPE '\' ORDER BY name
"""
_COLUMNS = "SELECT name, pk FROM pragma_table_info(?)"
_LINKS = 'SELECT id, "table", "from", "to" FROM pragma_foreign_key_list(?) ORDER BY id DESC, seq'


def read(files: Sequence[Path], program: Program) -> None:
    for path in files:
        if program.add_file(path):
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
            program.note(f"{path}: skipped the views and virtual tables {', '.join(skipped)}")
        for name in filter(is_stored.get, is_stored):
            program.sheets.append(_read_table(connection, name, f"{path}, table {name}", program))


def _address(path: Path) -> str:
    """Even a reader leaves files beside a database in WAL mode, unless it is called immutable."""
    real = path.resolve()
    with real.open("rb") as file:
        is_at_rest = file.read(20)[18:] == b"\2\2" and not Path(f"{real}-wal").exists()
    return f"{real.as_uri()}?mode=ro{'&immutable=1' * is_at_rest}"


def _read_table(connection: sqlite3.Connection, name: str, source: str, program: Program) -> Sheet:
    ranks = dict(connection.execute(_COLUMNS, [name]))
    rows = connection.execute(f"SELECT {', '.join(map(_quoted, ranks))} FROM {_quoted(name)}")
    columns = code_rows(list(ranks), iter(lambda: rows.fetchmany(CHUNK), []))
    primary_key = tuple(sorted(filter(ranks.get, ranks), key=ranks.__getitem__))
    sheet = Sheet(name, source, read_cells(source, columns, program), primary_key)
    for _, parts in groupby(connection.execute(_LINKS, [name]), itemgetter(0)):
        _, targets, here, there = zip(*parts, strict=True)
        sheet.links.append(Link(name, here, targets[0], tuple(filter(None, there))))
    return sheet


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'
