"""A column of a row in SQL, read as `mrdm.tables.cells` reads it, and only as warily as needed."""

import re
from dataclasses import dataclass
from functools import cached_property

from mrdm.logic.constants import numeric_value, to_python
from mrdm.logic.schema import ColumnSchema
from mrdm.logic.traits import Trait
from mrdm.tables.cells import GAPS, TRUTHS
from mrdm.views.sql import dates
from mrdm.views.sql.dialects import DUCKDB, SQLITE, Dialect, Unwritable

_TYPES = {
    Trait.NUMBERS,
    Trait.FLOATS,
    Trait.BOOLEANS,
    Trait.MOMENTS,
    Trait.BYTES,
    Trait.TEXT,
    Trait.OBJECTS,
}
_UNTIDY = {Trait.PADDED, Trait.SPACED, Trait.MIDNIGHT, Trait.UNUSUAL, Trait.POINTS}
_BLANKS = ("", "NULL", "\\N")
_NUMBER = "^[-+]?(({})([.][0-9]*)?|[.][0-9]+)([eE][-+]?[0-9]+)?$"
_EXACT = 2**53
_GUESSED = {
    "BOOLEAN": r"(?i)[tfyn]|true|false|yes|no",
    "TIME": r"\d+:\d.*",
    "BIGINT": r"0[xXbB]\w+",
}
"""Labels that DuckDB, when it reads a file, may take for these types and then spell otherwise."""


@dataclass(frozen=True)
class Cell:
    """Text is always cast first, since a file's column may have any type once it is loaded."""

    raw: str
    place: str
    column: ColumnSchema
    dialect: Dialect

    def has(self, *traits: Trait) -> bool:
        return not self.column.traits.isdisjoint(traits)

    def is_only(self, *types: Trait) -> bool:
        return bool(self._types) and self._types <= {*types}

    def refusal(self, what: str) -> Unwritable:
        return Unwritable(f"{self.place} holds {what}; tidy it, or leave it out with --ignore")

    @cached_property
    def text(self) -> str:
        if self.has(Trait.UNUSUAL, Trait.BYTES):
            raise self.refusal("bytes, or text that is read only after Unicode normalisation")
        text, spell = f"CAST({self.raw} AS TEXT)", self.dialect.characters
        if not self.has(Trait.SPACED):
            return f"TRIM({text})"
        text = f"REPLACE(REPLACE({text}, {spell(160)}, ' '), {spell(13, 10)}, {spell(10)})"
        return f"{self.dialect.pick('TRIM', 'TRIM', 'BTRIM')}({text}, {spell(32, 9, 10, 13)})"

    @cached_property
    def date(self) -> str:
        return dates.moment(self)

    def number(self, *, exact: bool = False) -> str:
        """NULL for what is none. It is `exact` for whole numbers that floats are not."""
        if self.is_only(Trait.NUMBERS):
            return self.raw
        if self.has(Trait.ODD_NUMBERS):
            raise self.refusal("text that is nearly a number, or numbers in several spellings")
        dialect, is_comma = self.dialect, self.column.spelling.decimal == ","
        is_padded = self.column.spelling.padded
        is_formatted = self.has(Trait.FORMATTED) or is_comma or is_padded
        is_plain = not (is_formatted or self.has(Trait.STRAYS, Trait.SPACED, Trait.MIDNIGHT))
        text = self._unformatted() if is_formatted else self.label
        if dialect.base == SQLITE:
            text = self.raw if is_plain else text
            # Text equals its own cast only if all of it is a number.
            test = f"CAST({text} AS NUMERIC) = {text}"
            if self.has(Trait.STRAYS) and not is_padded:
                test += f" AND LTRIM({text}, '+-') NOT GLOB '0[0-9]*'"
            stored = f"WHEN TYPEOF({self.raw}) <> 'text' THEN {self.raw} " * (not is_plain)
            return f"CASE {stored}WHEN {test} THEN CAST({text} AS NUMERIC) END"
        kind = "DECIMAL(38, 0)" if exact else dialect.pick("", "DOUBLE", "DOUBLE PRECISION")
        if self.is_only(Trait.NUMBERS, Trait.FLOATS):
            return f"NULLIF({dialect.double(text)}, {dialect.double(dialect.text('NaN'))})"
        if is_plain:
            return dialect.pick(
                "", f"TRY_CAST({text} AS {kind})", f"CAST(NULLIF({text}, '') AS {kind})"
            )
        if is_comma:  # a column that was loaded as numbers has points
            kind_of = f"CAST({dialect.pick('', 'TYPEOF', 'PG_TYPEOF')}({self.raw}) AS TEXT)"
            is_text = dialect.matches(kind_of, "text|char|CHAR")
            text = f"CASE WHEN {is_text} THEN {text} ELSE {self.text} END"
        number = _NUMBER.format("[0-9]+" if is_padded else "0|[1-9][0-9]*")
        return f"CASE WHEN {dialect.matches(text, number)} THEN CAST({text} AS {kind}) END"

    def ordered(self) -> str:
        return self.date if self.column.spelling.dates else self.number()

    def is_filled(self) -> str:
        spelling, texts = self.column.spelling, self.dialect.texts
        if spelling.dates:
            return f"{self.date} IS NOT NULL"
        if self._types and not self.has(Trait.TEXT, Trait.FLOATS):
            return f"{self.raw} IS NOT NULL"
        text = f"COALESCE({self.text}, '')"
        if spelling.decimal or self.has(Trait.FLOATS):
            return (
                f"LOWER({text}) NOT IN {texts(['', *sorted(GAPS)])} AND {self._is_not(_BLANKS[2:])}"
            )
        return f"{text} NOT IN {texts(_BLANKS + ('NA',) * spelling.na)}"

    def compared(self, test: str, constant: str) -> str:
        """`test` is one of Prolog's, for numbers or for dates."""
        sign, value = test.removeprefix("@").replace("=<", "<="), to_python(constant)
        if test.startswith("@") != bool(self.column.spelling.dates):
            raise Unwritable(f"{self.place} is ordered as what it does not hold")
        if isinstance(value, str) != test.startswith("@"):
            raise Unwritable(f"{constant} is no cut point of {self.place}")
        if isinstance(value, str):
            return f"{self.date} {sign} {dates.literal(value, self.dialect)}"
        exact = isinstance(value, int) and _EXACT <= abs(value) < 10**38
        return f"{self.number(exact=exact)} {sign} {self.dialect.number(value)}"

    def equals(self, constant: str) -> str:
        spelling, name = self.column.spelling, str(to_python(constant))
        if spelling.dates:
            return self.compared("@=", constant)
        if numeric_value(constant) is not None:
            is_code = spelling.zeros and "." in constant and spelling.decimal == "."
            if self.has(Trait.NUMBERS) or (spelling.decimal and not is_code):
                return self.compared("=", constant)
        elif name in TRUTHS.values() and self.is_only(Trait.BOOLEANS):
            return f"{self.raw} = {name.upper()}"
        elif name in TRUTHS.values() and not spelling.decimal:
            return f"{self.text} IN {self.dialect.texts([name, name.title(), name.upper()])}"
        text = self.dialect.text(name)
        for kind, form in _GUESSED.items():
            if self.dialect.base == DUCKDB and re.fullmatch(form, name):
                loaded = f"CAST(TRY_CAST({text} AS {kind}) AS TEXT)"
                text = f"CASE TYPEOF({self.raw}) WHEN '{kind}' THEN {loaded} ELSE {text} END"
        return f"{self.label} = {text}"

    def joins(self, target: Cell, *, natively: bool = False) -> str:
        """As `mrdm.tables.joins` does. Where it can, it leaves the columns bare, for indexes."""
        if natively:
            return f"{target.raw} = {self.raw}"
        types, both = self._types | target._types, self.column.traits | target.column.traits
        if Trait.POWERS in both:
            raise (self if self.has(Trait.POWERS) else target).refusal("ids such as 1e+05")
        if len(types) == 1 and both.isdisjoint(_UNTIDY):
            binary = self.dialect.pick(" COLLATE BINARY", "") * (Trait.TEXT in types)
            test = f"{target.raw} = {self.raw}{binary}"
        else:
            test = f"{target._key} = {self._key}"
        is_blank = self.has(Trait.BLANKS) and target.has(Trait.BLANKS)
        return f"{test} AND {self._is_not(_BLANKS)}" if is_blank else test

    def is_same(self, other: Cell) -> str:
        """Whether two cells that are filled are one constant."""
        ours, theirs = self.column.spelling, other.column.spelling
        if ours.dates and theirs.dates:
            return f"{self.date} = {other.date}"
        texts = f"{self.label} = {other.label}"
        if ours.decimal and theirs.decimal and not (ours.zeros or theirs.zeros):
            return f"COALESCE({self.number()} = {other.number()}, {texts})"
        return texts

    @property
    def _types(self) -> frozenset[Trait]:
        return self.column.traits & _TYPES

    @property
    def label(self) -> str:
        has_midnight = self.has(Trait.MIDNIGHT, Trait.MOMENTS)
        return f"REPLACE({self.text}, ' 00:00:00', '')" if has_midnight else self.text

    @property
    def _key(self) -> str:
        """12.0 is 12."""
        text = self.label
        if not self.has(Trait.POINTS, Trait.NUMBERS, Trait.FLOATS):
            return text
        short = f"RTRIM({text}, '0')"
        return f"CASE WHEN {short} LIKE '%.' THEN RTRIM({short}, '.') ELSE {text} END"

    def _is_not(self, words: tuple[str, ...]) -> str:
        return f"{self.text} NOT IN {self.dialect.texts(words)}"

    def _unformatted(self) -> str:
        spelling, text = self.column.spelling, self.text
        marks = {",": ""} if spelling.decimal != "," else {".": "", ",": "."}
        signs = dict.fromkeys(f"{spelling.unit} '\u2019\u202f)", "") | {"(": "-", "\u2212": "-"}
        for old, new in (signs | marks).items():
            text = f"REPLACE({text}, {self.dialect.text(old)}, '{new}')"
        return text
