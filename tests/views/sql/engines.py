"""Tables in SQLite, DuckDB and PostgreSQL, and the check that SQL selects what mrdm counted."""

import sqlite3
from collections import Counter
from contextlib import contextmanager
from datetime import date
from decimal import Decimal

import duckdb
import psycopg

import mrdm

DIALECTS = ["sqlite", "duckdb", "postgres"]


def quoted(name):
    return '"' + name.replace('"', '""') + '"'


class Engine:
    def __init__(self, dialect, request):
        self.dialect = dialect
        if dialect == "postgres":
            self.address = request.getfixturevalue("postgres").create_schema()
        else:
            self.address = request.getfixturevalue("tmp_path") / f"data.{dialect}"

    @contextmanager
    def connected(self):
        connect = {"sqlite": sqlite3, "duckdb": duckdb, "postgres": psycopg}[self.dialect].connect
        connection = connect(str(self.address))
        if self.dialect == "duckdb":
            connection.execute("SET threads = 1; SET TimeZone = 'Asia/Tokyo'")
        yield connection
        connection.commit()
        connection.close()

    def add(self, name, types, rows, *constraints):
        """`types` has the SQL type of each column."""
        columns = [f"{quoted(title)} {kind}" for title, kind in types.items()]
        values = ", ".join(f"({', '.join(map(self._literal, row))})" for row in rows)
        with self.connected() as connection:
            connection.execute(
                f"CREATE TABLE {quoted(name)} ({', '.join([*columns, *constraints])})"
            )
            connection.execute(f"INSERT INTO {quoted(name)} VALUES {values}")

    def _literal(self, cell):
        if cell is None or isinstance(cell, int | float | Decimal):
            return "NULL" if cell is None else str(cell)
        text = str(cell) if isinstance(cell, date) else cell
        return "'" + text.replace("'", "''") + "'"

    def run(self, statements):
        assert all(one.endswith(";\n") for one in statements)
        with self.connected() as connection:
            return [connection.execute(one).fetchall() for one in statements]

    def check(self, db, result, name_of=None, counts=True, most=400):
        """`name_of` gives mrdm's key for the key's columns, if the two differ."""
        name_of = name_of or (lambda row: row)
        chosen = result.select("all", top=0)
        assert len(chosen) > 1
        chosen = chosen[:: 1 + len(chosen) // most]
        table = mrdm.features(db, chosen, jobs=1)
        cells = table.to_frame().to_numpy()
        has_class = [one is not None for one in table.classes or table.keys]
        selected = self.run(chosen.to_sql(self.dialect))
        for query, rows, column in zip(chosen, selected, cells.T, strict=True):
            keys = [
                key for key, *both in zip(table.keys, column, has_class, strict=True) if all(both)
            ]
            assert len(rows) == query.count, str(query)
            assert Counter(map(name_of, rows)) == Counter(keys), str(query)
        for counted in {False, counts}:
            table = mrdm.features(db, chosen[:: 1 + len(chosen) // 40], counts=counted, jobs=1)
            (rows,), width = self.run([table.to_sql(self.dialect)]), table.shape[1]
            expected = dict(
                zip(table.keys, map(tuple, table.to_frame().to_numpy().tolist()), strict=True)
            )
            assert len(rows) == len(expected)
            assert {name_of(row[:-width]): row[-width:] for row in rows} == expected
