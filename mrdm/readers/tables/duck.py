"""DuckDB files. Their tables are read as stored; no view is run and no extension is loaded."""

from collections.abc import Sequence
from pathlib import Path

from mrdm.errors import MrdmError
from mrdm.logic.program import Program
from mrdm.logic.schema import Link
from mrdm.runtime.extras import needs_extra

with needs_extra("duckdb"):
    import duckdb

    from mrdm.readers.tables.arrow import arrow_sheet

_CLOSED = ("enable_external_access", "autoload_known_extensions", "autoinstall_known_extensions")
_TABLES = """
    SELECT schema_name, table_name FROM duckdb_tables() ORDER BY schema_name <> 'main', 1, 2
"""
_VIEWS = "SELECT view_name FROM duckdb_views() WHERE NOT internal ORDER BY 1"
_KEYS = """
    SELECT constraint_column_names, referenced_table, referenced_column_names
    FROM duckdb_constraints()
    WHERE schema_name = ? AND table_name = ? AND constraint_type IN ('PRIMARY KEY', 'FOREIGN KEY')
    ORDER BY constraint_index
"""


def read(files: Sequence[Path], program: Program) -> None:
    for path in filter(program.log.add_file, files):
        try:
            config = dict.fromkeys(_CLOSED, False)
            with duckdb.connect(path.absolute(), read_only=True, config={**config}) as connection:
                _read_tables(connection, path, program)
        except duckdb.Error as error:
            raise MrdmError(f"cannot read {path} as DuckDB: {str(error)[:400]}") from None


def _read_tables(connection: duckdb.DuckDBPyConnection, path: Path, program: Program) -> None:
    connection.execute("SET arrow_large_buffer_size = true")
    schemas: dict[str, str] = {}
    for schema, name in connection.execute(_TABLES).fetchall():
        if schemas.setdefault(name, schema) != schema:
            program.log.warn_once(f"{path}: skipped {schema}.{name} for {schemas[name]}.{name}")
    if not schemas:
        raise MrdmError(f"{path} has no tables")
    if views := [name for (name,) in connection.execute(_VIEWS).fetchall()]:
        program.log.note(f"{path}: skipped the views {', '.join(views)}")
    ((catalog,),) = connection.execute("SELECT current_database()").fetchall()
    for name, schema in schemas.items():
        whole = ".".join('"' + part.replace('"', '""') + '"' for part in (catalog, schema, name))
        rows = connection.sql(f"FROM {whole}")
        sheet = arrow_sheet(name, f"{path}, table {name}", rows, program.log)
        for here, target, there in connection.execute(_KEYS, [schema, name]).fetchall():
            if target:
                sheet.links.append(Link(name, tuple(here), target, tuple(there)))
            elif {*here} <= {*sheet.columns}:
                sheet.primary_key = tuple(here)
        sheet.dialect = "duckdb"
        program.sheets.append(sheet)
