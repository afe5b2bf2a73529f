"""A SELECT of the covered keys for each query, and one SELECT of all features."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from mrdm.errors import LimitError, MrdmError
from mrdm.logic.derivations import Number
from mrdm.logic.language import Language
from mrdm.logic.literals import Literal
from mrdm.logic.schema import ColumnRole, Origin, Schema
from mrdm.logic.traits import Trait
from mrdm.storage.queries import QuerySet
from mrdm.views.display import shown_literals
from mrdm.views.sql.conditions import Conditions, Piece, Vocabulary
from mrdm.views.sql.dialects import DUCKDB, POSTGRES, SQLITE, Dialect
from mrdm.views.sql.rows import Row

_MOST_COLUMNS = {SQLITE: 2000, POSTGRES: 1664}
_MOST_JOINS = 44  # of SQLite's 64, which aggregates need too


def query_statements(
    queries: QuerySet, indexes: NDArray[np.intp], dialect: str | None
) -> list[str]:
    """All are made before any is written, so that a refusal leaves no half of a script."""
    words, statements = _vocabulary_of(queries, dialect), []
    for index in indexes.tolist():
        key = words.key_row()
        tests = holds(shown_literals(queries, index), key, words, queries.types_of(index))
        title = comment(f"{index}: {_text(queries, index)}")
        title += comment(f"count: {queries.counts[index]}")
        statements.append(title + select_keys(key, tests))
    return statements


def holds(
    literals: Sequence[Literal], key: Row, words: Vocabulary, types: Sequence[str] = ()
) -> list[str]:
    return _tests([*Conditions(literals, types, key, words).pieces()], key, "\n  ")


def select_keys(key: Row, tests: list[str]) -> str:
    tests = [*tests, *_has_class(key)]
    lines = [f"SELECT {', '.join(_key_columns(key))}", "FROM " + key.source("\n")]
    lines += ["WHERE " + "\n  AND ".join(tests)] * bool(tests)
    return key.dialect.finish("\n".join(lines))


def feature_statement(
    queries: QuerySet,
    indexes: NDArray[np.intp],
    counts: bool,
    dialect: str | None,
    schema: Schema | None,
    numbers: Sequence[Number] = (),
) -> str:
    """The key, `q7` for query 7, and `n0` for the first number. Databases cut long names short."""
    words = vocabulary(queries.header.language, dialect, schema)
    key = words.key_row()
    columns, legend = _key_columns(key), ""
    most = _MOST_COLUMNS.get(words.dialect.name, np.inf) - len(columns) - len(numbers)
    if len(indexes) > most:
        raise LimitError(
            f"{len(indexes):,} features are more than the {most:,} that {words.dialect.name} can "
            "select; take those of `mrdm discover`, or raise --min-support"
        )
    joined: dict[str, str] = {}
    for index in indexes.tolist():
        conditions = Conditions(shown_literals(queries, index), queries.types_of(index), key, words)
        if counts and conditions.has_hidden_rows:
            raise MrdmError(f"SQL cannot count the answers of {_text(queries, index)}")
        pieces = [*conditions.pieces()]
        tests, factors = pieces[0].tests, []
        if words.dialect.base != SQLITE or (counts and len(joined) + len(pieces) < _MOST_JOINS):
            found = [f"{_joined(one, key, joined)}.n" for one in pieces[1:]]
            tests, factors = [*tests, *(f"{one} > 0" for one in found)], found * counts
        elif counts:
            factors = [_subquery("COUNT(*)", one, "\n    ") for one in pieces[1:]]
        else:
            tests = _tests(pieces, key, "\n    ")
        value = " * ".join(factors) or "1"
        if tests:
            value = "CASE WHEN " + "\n    AND ".join(tests) + f" THEN {value} ELSE 0 END"
        columns.append(f"{value} AS q{index}")
        legend += comment(f"q{index}: {_text(queries, index)}")
    for at, number in enumerate(numbers):
        columns.append(f"{_number(number, key)} AS n{at}")
        legend += comment(f"n{at}: {number}")
    sources = [key.source("\n")]
    sources += (f"LEFT JOIN {one} AS {name} ON {key.is_in(name)}" for one, name in joined.items())
    listed = ",\n  ".join(columns)
    return legend + words.dialect.finish(f"SELECT\n  {listed}\nFROM " + "\n".join(sources))


def _joined(piece: Piece, key: Row, joined: dict[str, str]) -> str:
    """The name of a table with each key's number of answers. Features share many pieces."""
    whole = Piece([replace(key, totals={}), *piece.rows], piece.tests)
    grouping = f"\n  GROUP BY {', '.join(key.identity())}"
    text = _subquery(f"{key.exported()}, COUNT(*) AS n", whole, "\n", grouping)
    return joined.setdefault(text, f"piece{len(joined) + 1}")


def vocabulary(language: Language, dialect: str | None, schema: Schema | None = None) -> Vocabulary:
    """`schema` is that of other data, whose cells may be stored otherwise."""
    key, schema = language.bias.key.predicate, schema or language.bias.schema or Schema()
    if schema.old_modes is not None:
        raise MrdmError("a result of release 0.1.0 does not name its tables; for SQL, mine again")
    if schema.key is None or schema.origins().get(key) != Origin(schema.key):
        raise MrdmError(f"SQL needs keys that are the rows of a table, unlike those of {key}")
    return Vocabulary(language, schema, Dialect(dialect or schema.dialect or DUCKDB))


def _vocabulary_of(queries: QuerySet, dialect: str | None) -> Vocabulary:
    words = vocabulary(queries.header.language, dialect)
    if queries.header.classes and words.schema.class_column is None:
        raise MrdmError("cannot write SQL: the classes are of Prolog, and no column of the keys")
    return words


def _number(number: Number, key: Row) -> str:
    value, dialect = key.derived(number.derivation), key.dialect
    finite = f"ABS({value}) < {dialect.number(np.inf)}"
    return f"CASE WHEN {finite} THEN {value} ELSE {dialect.number(float(number.missing))} END"


def _tests(pieces: list[Piece], key: Row, indent: str) -> list[str]:
    """Without an index SQLite would scan a table for each key, so there all are found at once."""
    own, *others = pieces
    if key.dialect.base != SQLITE or not others:
        return own.tests + [f"EXISTS {_subquery('1', one, indent)}" for one in others]
    ids, again = ", ".join(key.identity()), replace(key, totals={})
    whole = (Piece([again, *one.rows], one.tests) for one in others)
    return own.tests + [f"({ids}) IN {_subquery(ids, one, indent)}" for one in whole]


def _subquery(value: str, piece: Piece, indent: str, ending: str = "") -> str:
    """CROSS JOIN keeps SQLite to the order of the links. Its own may start with a product."""
    inner = f"{indent}  "
    sources = (
        piece.rows[0]
        .dialect.pick(" CROSS JOIN ", ", ")
        .join(row.source(inner) for row in piece.rows)
    )
    where = f"{inner}WHERE {f'{inner}  AND '.join(piece.tests)}" * bool(piece.tests)
    return f"({inner}SELECT {value} FROM {sources}{where}{ending}{indent})"


def _key_columns(key: Row) -> list[str]:
    """The id, or else the primary key, or else the whole row."""
    table = key.schema.tables[key.table]
    used = [title for title, one in table.columns.items() if one.role is not ColumnRole.IGNORED]
    named = [table.named_by] if table.named_by is not None else []
    rest = [title for title in used if title != key.schema.class_column]
    return [key.cell(title).raw for title in key.identifying() or named or rest or used]


def _has_class(key: Row) -> Iterator[str]:
    """Rows without a class were not counted. Where there were none, later data needs no class."""
    if key.schema.class_column is not None:
        cell = key.cell(key.schema.class_column)
        if cell.has(Trait.NULLS, Trait.BLANKS, Trait.GAPS, Trait.FLOATS, Trait.STRAYS):
            yield cell.is_filled()


def _text(queries: QuerySet, index: int) -> str:
    return ", ".join(map(str, shown_literals(queries, index)))


def comment(text: str) -> str:
    return f"-- {' '.join(text.splitlines())}\n"
