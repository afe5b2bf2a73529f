"""A database behind a URL, through SQLAlchemy. It is only read, and all in one snapshot."""

import os
import warnings
from pathlib import Path
from typing import Any

import numpy as np

from mrdm.errors import MrdmError
from mrdm.logic.program import Log, Program
from mrdm.logic.schema import Link
from mrdm.logic.sheets import Sheet
from mrdm.runtime.extras import needs_extra
from mrdm.runtime.urls import without_secrets
from mrdm.tables.csvfile import code_rows

with needs_extra("sql"):
    import sqlalchemy as sa

BATCH = 5000  # rows

_READ_ONLY = {"isolation_level": "REPEATABLE READ", "postgresql_readonly": True}
_MYSQL = "START TRANSACTION WITH CONSISTENT SNAPSHOT, READ ONLY"
# For each kind of server, the options of the connection and a first statement.
_SNAPSHOTS: dict[str, tuple[dict[str, Any], str]] = {
    "postgresql": (_READ_ONLY, "SET LOCAL TIME ZONE 'UTC'"),
    "mysql": ({"isolation_level": "REPEATABLE READ"}, _MYSQL),
    "mariadb": ({"isolation_level": "REPEATABLE READ"}, _MYSQL),
    "mssql": ({"isolation_level": "SNAPSHOT"}, ""),
    "oracle": ({}, "SET TRANSACTION READ ONLY"),
}
_DIALECTS = {"postgresql": "postgres", "mariadb": "mysql", "mssql": "tsql"}
# Without these, a server that has gone silent would be waited for during hours.
_PATIENCE = {"keepalives_idle": "15", "keepalives_interval": "5", "keepalives_count": "3"}
_PARTS = """
    SELECT relname FROM pg_class JOIN pg_inherits ON inhrelid = oid
    WHERE pg_table_is_visible(oid) AND pg_table_is_visible(inhparent)
"""
_FORBIDDEN = """
    SELECT relname FROM pg_class WHERE relkind IN ('r', 'p') AND pg_table_is_visible(oid)
    AND NOT has_table_privilege(oid, 'SELECT')
"""


def file_of(text: str) -> Path | None:
    """The file that a URL of SQLite or DuckDB names."""
    url = _parse(text)
    if url.get_backend_name() not in ("sqlite", "duckdb"):
        return None
    if not url.database or url.query:
        raise MrdmError(f"{url.drivername}:/// takes the path of a file, and no options")
    return Path(url.database)


def read_server(text: str, program: Program) -> None:
    url, shown = _parse(text), without_secrets(text)
    doing = f"cannot connect to {shown}"
    try:
        with _engine(url).connect() as connection, warnings.catch_warnings():
            warnings.simplefilter("ignore", sa.exc.SAWarning)  # of types that it does not know
            doing = f"cannot read {shown}"
            options, first = _SNAPSHOTS.get(
                connection.dialect.name, ({"isolation_level": "SERIALIZABLE"}, "")
            )
            connection.execution_options(**options)
            if first:
                connection.exec_driver_sql(first)
            inspector = sa.inspect(connection)
            for name in _table_names(connection, inspector, shown, program.log):
                doing = f"cannot read {shown}, table {name}"
                source = f"{shown}, table {name}"
                program.sheets.append(_read_table(connection, inspector, name, source, program.log))
    except sa.exc.SQLAlchemyError as error:
        lost = "the connection was lost: " * getattr(error, "connection_invalidated", False)
        cause = str(getattr(error, "orig", None) or error).strip().partition("\n")[0]
        for secret in filter(None, [url.password, *url.normalized_query.get("password", ())]):
            cause = cause.replace(secret, "***")
        raise MrdmError(f"{doing}: {lost}{cause[:400]}") from None


def _parse(text: str) -> sa.URL:
    """No message quotes the text, since any part of a malformed URL may be the password."""
    try:
        url = sa.make_url(text)
    except sa.exc.ArgumentError, ValueError:
        url = None
    if url is None or (
        url.password and (text.split(":", 2)[2].count("@") > 1 or "password=" in url.password)
    ):
        raise MrdmError(
            "a database URL has the form postgresql://USER:PASSWORD@HOST:PORT/NAME; "
            "write an @ in a password as %40"
        )
    return url


def _engine(url: sa.URL) -> sa.Engine:
    if url.drivername in ("postgres", "postgresql"):
        url = url.set(drivername="postgresql+psycopg")
        with needs_extra("postgres"):
            import psycopg  # noqa: F401
    if url.drivername.startswith("postgresql+psycopg"):
        seconds = os.environ.get("PGCONNECT_TIMEOUT", "10")
        url = url.set(query={"connect_timeout": seconds, **_PATIENCE, **url.query})
    try:
        return sa.create_engine(url, poolclass=sa.NullPool)
    except ModuleNotFoundError as error:
        package = {"MySQLdb": "mysqlclient"}.get(error.name or "", error.name)
        raise MrdmError(f"{url.drivername}:// needs a driver. Run: pip install {package}") from None
    except sa.exc.NoSuchModuleError:
        raise MrdmError(
            f"{url.drivername}:// is no kind of database that SQLAlchemy knows here; "
            "mrdm downloads no files"
        ) from None


def _table_names(
    connection: sa.Connection, inspector: sa.Inspector, shown: str, log: Log
) -> list[str]:
    """Those of the default schema. The rows of a partition come with its parent's."""
    names, views = set(inspector.get_table_names()), inspector.get_view_names()
    if connection.dialect.name == "postgresql":
        names -= {*connection.exec_driver_sql(_PARTS).scalars()}
        views += inspector.get_materialized_view_names() + inspector.get_foreign_table_names()  # type: ignore[attr-defined]
        if forbidden := names & {*connection.exec_driver_sql(_FORBIDDEN).scalars()}:
            log.warn_once(f"{shown}: no permission to read {', '.join(sorted(forbidden))}")
            names -= forbidden
        schemas = connection.exec_driver_sql("SELECT current_schemas(false)::text[]").scalar_one()
        if others := {*inspector.get_schema_names()} - {*schemas, "information_schema", "public"}:
            hint = f"for the schema {min(others)}, add ?options=-csearch_path={min(others)}"
            if not names:
                raise MrdmError(f"{shown} has no tables in its default schema; {hint}")
            log.note(f"{shown}: skipped the schemas {', '.join(sorted(others))}; {hint}")
    if not names:
        raise MrdmError(f"{shown} has no tables that can be read")
    if views:
        log.note(f"{shown}: skipped the views {', '.join(sorted(views))}")
    return sorted(names)


def _read_table(
    connection: sa.Connection, inspector: sa.Inspector, name: str, source: str, log: Log
) -> Sheet:
    types = {one["name"]: one["type"] for one in inspector.get_columns(name)}
    for title, kind in list(types.items()):
        if isinstance(getattr(kind, "data_type", kind), sa.ARRAY | sa.JSON) or (
            type(kind).__name__.endswith(("HSTORE", "RANGE", "SET"))
        ):
            log.warn_once(f"{source}: skipped the column {title}: each cell holds several values")
            del types[title]
    key = tuple(inspector.get_pk_constraint(name)["constrained_columns"])
    table = sa.table(
        sa.quoted_name(name, True), *(sa.column(sa.quoted_name(t, True)) for t in types)
    )
    key = key if {*key} <= {*types} else ()
    # Rows without an id are named by their numbers, which should not change from run to run.
    query = table.select().order_by(*(table.c[title] for title in key if len(key) > 1))
    with connection.execute(query, execution_options={"yield_per": BATCH}) as rows:
        columns = code_rows(list(types), rows.partitions(BATCH))
    sheet = Sheet(name, source, {one.name: one for one in columns}, key)
    sheet.dialect = _DIALECTS.get(connection.dialect.name, connection.dialect.name)
    for column in columns:
        if sheet.dialect == "postgres" and isinstance(types[column.name], sa.REAL):
            narrow = [None if one is None else np.float32(one) for one in column.values]
            sheet.columns[column.name] = column._replace(values=narrow)
    for one in inspector.get_foreign_keys(name):
        target = ".".join(filter(None, [one["referred_schema"], one["referred_table"]]))
        here, there = tuple(one["constrained_columns"]), tuple(one["referred_columns"])
        sheet.links.append(Link(name, here, target, there))
    return sheet
