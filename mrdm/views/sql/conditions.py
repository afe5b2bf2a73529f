"""A query as tests on the key's row, A. Each piece that shares only the key is one EXISTS.

loan(A), loan_account_id(A,B), account_kind(B,gold)
EXISTS (SELECT 1 FROM account AS B WHERE B.id = A.account_id AND B.kind = 'gold')
"""

from collections.abc import Iterator, Sequence
from itertools import combinations, count
from typing import NamedTuple, NoReturn

from mrdm.errors import MrdmError
from mrdm.grounding.hiding import on_other_dates
from mrdm.grounding.thresholds import read_definition
from mrdm.logic.constants import numeric_value
from mrdm.logic.derivations import Derivation, Function
from mrdm.logic.language import Language
from mrdm.logic.literals import Argument, Literal, Predicate, variable_name
from mrdm.logic.schema import Origin, Schema
from mrdm.views.sql.cells import Cell
from mrdm.views.sql.dialects import Dialect, Unwritable
from mrdm.views.sql.rows import Row

KEY = variable_name(0)


class Piece(NamedTuple):
    """Without rows, its tests are on the key alone."""

    rows: list[Row]
    tests: list[str]


class Vocabulary:
    """What the predicates of a language mean in SQL."""

    def __init__(self, language: Language, schema: Schema, dialect: Dialect) -> None:
        bias = language.bias
        self.language, self.schema, self.dialect = language, schema, dialect
        self.origins = schema.origins()
        self.private = on_other_dates(bias)
        self.derivations = {(one.predicate, one.constants): one for one in bias.derivations}
        rules = (read_definition(text)[0] for text in bias.definitions)
        self.thresholds = {rule.predicate: rule for rule in rules}
        self._ruled = {*bias.derived} - {*map(str, self.thresholds)}
        self._ruled -= {str(one.predicate) for one in bias.derivations}

    def key_row(self) -> Row:
        return Row(KEY, self.schema.key or "", self.schema, self.dialect)

    def meaning(self, predicate: Predicate, args: Sequence[Argument]) -> Origin | Derivation:
        if str(predicate) in self._ruled:
            raise Unwritable(f"{predicate} is defined by a Prolog rule")
        for constants in (tuple(args[1:]), tuple(args[1:-1])):
            if found := self.derivations.get((predicate, constants)):  # type: ignore[arg-type]
                return found
        if predicate not in self.origins:
            raise Unwritable(f"{predicate} is of Prolog, and of no table")
        return self.origins[predicate]


class Conditions:
    """`has_hidden_rows` tells that a `_` stands for a row, so that joined rows are no answers."""

    def __init__(
        self, literals: Sequence[Literal], types: Sequence[str], key: Row, words: Vocabulary
    ) -> None:
        self._words, self._key = words, key
        self._rows: dict[int, Row] = {0: key}
        self._values: dict[int, tuple[Row, Cell]] = {}
        self._tests: list[tuple[set[str], str]] = []
        named = 1 + max((one for literal in literals for one in literal.variables), default=0)
        self._spare = count(named)
        for literal in literals:
            try:
                self._add(literal)
            except Unwritable as error:
                raise MrdmError(f"cannot write {literal} as SQL: {error}") from None
        if self._rows.keys() & self._values.keys():
            _refuse_mixing()
        self.has_hidden_rows = next(self._spare) > named
        for row in [*self._rows.values()][1:]:
            for test in row.is_known(key):
                itself = f" OR NOT {row.differs(key)}" if row.table == key.table else ""
                self._test(f"({test}{itself})" if itself else test, row)
        pairs = combinations(range(len(types)), 2) if words.language.distinct else ()
        for one, two in pairs:
            if types[one] == types[two]:
                self._set_apart(one, two)

    def pieces(self) -> Iterator[Piece]:
        """First that of the key."""
        groups = [{row.alias} for row in self._rows.values() if row is not self._key]
        for aliases, _ in self._tests:
            met = [group for group in groups if group & aliases]
            if len(met) > 1:
                met[0].update(*met[1:])
                groups = [group for group in groups if not any(group is one for one in met[1:])]
        yield Piece([], [test for aliases, test in self._tests if not aliases])
        for group in groups:
            rows = [row for row in self._rows.values() if row.alias in group]
            yield Piece(rows, [test for aliases, test in self._tests if aliases & group])

    def _add(self, literal: Literal) -> None:
        predicate, args, test = literal.predicate, [*literal.args], ""
        if literal.name == "\\==" and len(literal.variables) == len(args) == 2:
            self._set_apart(*literal.variables)
            return
        if literal.name == "==" and args[1:] == [0] and (own := args[0]) in self._rows:
            self._test_is_key(self._row(own, self._key.table))
            return
        if rule := self._words.thresholds.get(predicate):
            *kept, point = args
            predicate, test = rule.source, rule.test
            places = dict(zip(rule.kept, kept, strict=True)) | {rule.column: point}
            args = [places.get(at) for at in range(predicate.arity)]
            if not (rule.column == len(args) - 1 > 0 and isinstance(point, str)):
                raise Unwritable("it compares what is no column with a cut point")
        meaning = self._words.meaning(predicate, args)
        row = self._row(args[0], meaning.table)
        if literal.predicate in self._words.private:
            self._test_is_key(row)
        if isinstance(meaning, Derivation):
            self._test(self._derived(row, meaning, args[-1], test), row)
        elif meaning.link and not test:
            target = self._row(args[1], meaning.link.target)
            self._test(row.refers(meaning.link, target), row, target)
        elif meaning.link:
            raise Unwritable("it orders rows by their names")
        elif meaning.column is not None:
            self._cell(row, row.cell(meaning.column), args[1], test)

    def _cell(self, row: Row, cell: Cell, value: Argument, test: str) -> None:
        if isinstance(value, str):
            self._test(cell.compared(test, value) if test else cell.equals(value), row)
            return
        self._test(cell.is_filled(), row)
        if value is not None:
            owner, first = self._values.setdefault(value, (row, cell))
            if first is not cell:
                self._test(first.is_same(cell), owner, row)

    def _derived(self, row: Row, one: Derivation, value: Argument, test: str) -> str:
        if one.function is Function.NONE:
            return row.derived(one)
        if value is None:
            return f"{row.derived(one)} IS NOT NULL"
        if isinstance(value, int):
            raise Unwritable("a variable stands for its value")
        number = numeric_value(value)
        if number is None:
            raise Unwritable(f"{value} is no number")
        sign = test.replace("=<", "<=") or "="
        return f"{row.derived(one)} {sign} {self._words.dialect.number(number)}"

    def _row(self, arg: Argument, table: str) -> Row:
        """A constant is the name of a row."""
        words, number = self._words, arg if isinstance(arg, int) else next(self._spare)
        if number not in self._rows:
            self._rows[number] = Row(variable_name(number), table, words.schema, words.dialect)
        row, named_by = self._rows[number], words.schema.tables[table].named_by
        if row.table != table:
            _refuse_mixing()
        if isinstance(arg, str):
            if named_by is None:
                raise Unwritable(f"the rows of {table} have no id")
            self._test(row.cell(named_by).equals(arg), row)
        return row

    def _set_apart(self, one: int, two: int) -> None:
        if one in self._values and two in self._values:
            (owner, cell), (other, second) = self._values[one], self._values[two]
            self._test(f"NOT ({cell.is_same(second)})", owner, other)
            return
        first, last = self._rows.get(one), self._rows.get(two)
        if not (first and last and first.table == last.table):
            _refuse_mixing()
        self._test(first.differs(last), first, last)

    def _test_is_key(self, row: Row) -> None:
        if row is not self._key:
            self._test(f"NOT {row.differs(self._key)}", row)

    def _test(self, test: str, *rows: Row) -> None:
        self._tests.append(({row.alias for row in rows} - {KEY}, test))


def _refuse_mixing() -> NoReturn:
    raise Unwritable("in SQL, the variables of one type stand for rows of one table, or for cells")
