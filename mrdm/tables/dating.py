"""`--as-of`: which column dates the rows of each table."""

from collections.abc import Iterable
from dataclasses import replace

from mrdm.errors import MrdmError
from mrdm.logic.schema import ColumnRole, ColumnSchema, Schema, TableSchema


def with_dates(schema: Schema, stated: Iterable[tuple[str, str]]) -> Schema:
    """A table for which no column is stated is dated by its first column of dates.

    A row's other dates may be later than the key, and so they are ignored, unless the schema
    dates that table itself. The key's own are kept, for that key alone.
    """
    chosen = {name: one.dated_by for name, one in schema.tables.items() if one.dated_by is not None}
    given: dict[str, str] = {}
    for name, asked in stated:
        if given.setdefault(name, asked) != asked:
            raise MrdmError(f"--as-of: one column dates {name}, not both {given[name]} and {asked}")
    chosen |= given
    if not chosen:
        return schema
    if schema.key not in chosen:
        raise MrdmError(
            f"--as-of must name the column with the key's date, in {schema.key or 'its table'}"
        )
    role = _role(schema, schema.key, chosen[schema.key])
    if (schema.key, chosen[schema.key]) == (schema.key, schema.class_column):
        raise MrdmError(f"--as-of: {schema.class_column} is the class")
    tables = {}
    for name, table in schema.tables.items():
        dates = [title for title, one in table.columns.items() if one.role is ColumnRole.DATE]
        when = chosen.get(name, next(iter(dates), None))
        if when is not None and _role(schema, name, when) is not role:
            raise MrdmError(
                f"--as-of: {name}.{when} cannot be compared with {schema.key}."
                f"{chosen[schema.key]}, since one has dates and the other numbers. Name another "
                "column with a further --as-of, give it another role with --schema, or --ignore it"
            )
        tables[name] = _dated(table, when, [] if name == schema.key else dates)
    return replace(schema, tables=tables)


def _role(schema: Schema, name: str, title: str) -> ColumnRole:
    column = schema.tables[name].columns.get(title)
    if column is None or column.role not in (ColumnRole.DATE, ColumnRole.NUMBER):
        fault = f"has the role {column.role}" if column else "does not exist"
        raise MrdmError(
            f"--as-of needs dates or numbers, but {name}.{title} {fault}; see `mrdm schema`"
        )
    return column.role


def _dated(table: TableSchema, title: str | None, dates: list[str]) -> TableSchema:
    ignored = ColumnSchema(ColumnRole.IGNORED, reason="may be later than the key")
    later = {other: ignored for other in dates if title not in (other, table.dated_by)}
    return replace(table, dated_by=title, columns=table.columns | later)
