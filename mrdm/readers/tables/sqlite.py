"""SQLite files. Their tables are read as stored; no view, trigger or extension is run."""

import sqlite3
from collections.abc import Sequence
from contextlib import closing, suppress
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from urllib.parse import quote

from mrdm.errors import MrdmError
from mrdm.logic.program import Program
from mrdm.logic.schema import Link
from mrdm.logic.sheets import Sheet
from mrdm.tables.csvfile import CHUNK, code_rows

_TABLES = r"""
    SELECT name, type = 'table' AND rootpage > 0 FROM sqlite_master
    WHERE type IN ('table', 'view') AND name NOT LIKE 'sqlite\_%' ESCAPE '\' ORDER BY name
"""
_COLUMNS = "SELECT name, pk FROM pragma_table_xinfo(?)"
_LINKS = 'SELECT id, "table", "from", "to" FROM pragma_foreign_key_list(?) ORDER BY id DESC, seq'


def read(files: Sequence[Path], program: Program) -> None:
    """Beside other tables, a file that is not SQLite, such as a dump or Thumbs.db, is skipped."""
    others = [path for path in files if not _start(path).startswith(b"SQLite format 3")]
    for path in files:
        if path in others and (program.sheets or len(others) < len(files)):
            program.log.warn_once(f"skipped {path}, which is not a SQLite database")
        elif program.log.add_file(path):
            try:
                _read_file(path, program)
            except sqlite3.Error as error:
                raise MrdmError(f"cannot read {path} as SQLite: {str(error)[:200]}") from None


def _read_file(path: Path, program: Program) -> None:
    with closing(sqlite3.connect(_address(path), uri=True)) as connection:
        connection.execute("BEGIN")  # all tables as of one moment
        is_stored = dict(connection.execute(_TABLES))
        if not any(is_stored.values()):
            raise MrdmError(f"{path} has no tables")
        if skipped := [name for name, stored in is_stored.items() if not stored]:
            program.log.note(f"{path}: skipped the views and virtual tables {', '.join(skipped)}")
        for name in filter(is_stored.get, is_stored):
            program.sheets.append(_read_table(connection, name, f"{path}, table {name}"))


def _start(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(20)


def _address(path: Path) -> str:
    """Even a reader leaves files beside a database in WAL mode, unless it is called immutable."""
    real = path.resolve()
    is_at_rest = _start(real)[18:] == b"\2\2" and not Path(f"{real}-wal").exists()
    name = quote(bytes(real))  # `as_uri` would import all of urllib and ssl
    return f"file:{name}?mode=ro{'&immutable=1' * is_at_rest}"


def _read_table(connection: sqlite3.Connection, name: str, source: str) -> Sheet:
    titles = [title for title, _ in connection.execute(_COLUMNS, [name])]
    rows = connection.execute(f"SELECT {', '.join(map(_quoted, titles))} FROM {_quoted(name)}")
    columns = code_rows(titles, iter(lambda: rows.fetchmany(CHUNK), []))
    sheet = Sheet(name, source, {one.name: one for one in columns}, _primary_key(connection, name))
    sheet.dialect = "sqlite"
    for _, parts in groupby(connection.execute(_LINKS, [name]).fetchall(), itemgetter(0)):
        _, (target, *_), here, there = zip(*parts, strict=True)
        link = Link(name, here, target, there if all(there) else _primary_key(connection, target))
        sheet.links.append(link)
        # A broken key is reported when the links are resolved.
        with suppress(sqlite3.OperationalError, ValueError):
            sheet.joins[link] = _unequal_matches(connection, link)
    return sheet


def _primary_key(connection: sqlite3.Connection, name: str) -> tuple[str, ...]:
    ranks = dict(connection.execute(_COLUMNS, [name]))
    return tuple(sorted(filter(ranks.get, ranks), key=ranks.__getitem__))


def _unequal_matches(
    connection: sqlite3.Connection, link: Link
) -> dict[tuple[object, ...], tuple[object, ...]]:
    """The values that match only by the columns' types or collation, such as '1' and 1."""
    here = [f"c.{_quoted(title)}" for title in link.columns]
    there = [f"p.{_quoted(title)}" for title in link.target_columns]
    pairs = list(zip(there, here, strict=True))
    rows = connection.execute(
        f"SELECT {', '.join(here + there)} FROM {_quoted(link.table)} c"
        f" JOIN {_quoted(link.target)} p ON {' AND '.join(f'{p} = {c}' for p, c in pairs)}"
        f" WHERE {' OR '.join(f'+{p} <> +{c} COLLATE BINARY' for p, c in pairs)}"
        # Of several matches the last holds, which is the one that SQLite checks the key against.
        f" ORDER BY {' AND '.join(f'{p} = +{c}' for p, c in pairs)}"
    )
    return {row[: len(here)]: row[len(here) :] for row in rows}


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'
