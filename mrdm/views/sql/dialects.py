"""What differs between databases. SQLGlot quotes names and values, and writes other dialects."""

from collections.abc import Iterable
from functools import cache

from mrdm.errors import MrdmError, warn
from mrdm.runtime.extras import needs_extra

with needs_extra("sql"):
    import sqlglot
    from sqlglot import exp

SQLITE, DUCKDB, POSTGRES = TESTED = ("sqlite", "duckdb", "postgres")


class Unwritable(MrdmError):
    """The reason why SQL cannot say what a predicate says."""


class Dialect:
    """Expressions are written for `base`. If `name` is another, `finish` translates them."""

    def __init__(self, name: str) -> None:
        self.name = {"postgresql": POSTGRES}.get(name.lower(), name.lower())
        if not self.name or self.name not in {one.value for one in sqlglot.Dialects}:
            raise MrdmError(
                f"--dialect is {', '.join(TESTED)} or another that SQLGlot knows, not {name}"
            )
        self.base = self.name if self.name in TESTED else POSTGRES
        if self.name != self.base:
            warn(f"SQL for {self.name} is translated and untested, so check its counts")
        self.quoted, self.text = cache(self._quoted), cache(self._text)

    def pick(self, sqlite: str, duckdb: str, postgres: str | None = None) -> str:
        return {SQLITE: sqlite, DUCKDB: duckdb, POSTGRES: postgres or duckdb}[self.base]

    def texts(self, values: Iterable[str]) -> str:
        return f"({', '.join(map(self.text, values))})"

    def number(self, value: float) -> str:
        """DuckDB takes many digits without an exponent for a decimal, and rounds that twice."""
        if abs(value) == float("inf"):
            return self.pick("-9e999" if value < 0 else "9e999", self.double(f"'{value}'"))
        digits = repr(value)
        return digits + "e0" * (isinstance(value, float) and len(digits) > 16 and "e" not in digits)

    def double(self, value: str) -> str:
        return f"CAST({value} AS {self.pick('REAL', 'DOUBLE', 'DOUBLE PRECISION')})"

    def characters(self, *codes: int) -> str:
        return " || ".join(f"{self.pick('CHAR', 'CHR')}({code})" for code in codes)

    def matches(self, value: str, pattern: str) -> str:
        """Not for SQLite, which has no regular expressions."""
        pattern = self.text(pattern)
        return self.pick("", f"REGEXP_MATCHES({value}, {pattern})", f"{value} ~ {pattern}")

    def finish(self, statement: str) -> str:
        if self.name != self.base:
            (statement,) = sqlglot.transpile(statement, self.base, self.name, pretty=True)
        return f"{statement};\n"

    def _quoted(self, name: str) -> str:
        return exp.to_identifier(_checked(name), quoted=True).sql(self.base)

    def _text(self, value: str) -> str:
        """PostgreSQL can be set to take a backslash for an escape, so it meets none."""
        if self.base == POSTGRES and "\\" in value:
            return f"({' || CHR(92) || '.join(map(self.text, value.split(chr(92))))})"
        return exp.Literal.string(_checked(value)).sql(self.base)


def _checked(text: str) -> str:
    if "\0" in text:
        raise Unwritable(f"{text!r} has a NUL character")
    return text
