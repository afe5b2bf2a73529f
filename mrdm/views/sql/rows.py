"""A row of a table under an alias, and what is derived from the rows that links join to it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from math import inf

from mrdm.logic.derivations import DatePart, Derivation, Function, Path
from mrdm.logic.schema import Link, Schema
from mrdm.logic.traits import Trait
from mrdm.views.sql import dates
from mrdm.views.sql.cells import Cell
from mrdm.views.sql.dialects import SQLITE, Dialect, Unwritable

_TOTALS = {Function.SUM: "SUM", Function.MEAN: "AVG", Function.MAX: "MAX"}


@dataclass
class Row:
    """`totals` has, for each path, the aggregates that were asked for, each with its name."""

    alias: str
    table: str
    schema: Schema
    dialect: Dialect
    totals: dict[Path, dict[str, str]] = field(default_factory=dict)

    def cell(self, title: str) -> Cell:
        if Trait.AMENDED in self.schema.tables[self.table].columns[title].traits:
            raise Unwritable(f"Prolog adds to {self.table}.{title}, or chooses the table's rows")
        raw = f"{self.alias}.{self.dialect.quoted(title)}"
        return Cell(
            raw,
            f"{self.table}.{title}",
            self.schema.tables[self.table].columns[title],
            self.dialect,
        )

    def identifying(self) -> list[str]:
        columns = self.schema.tables[self.table].columns
        return [title for title, one in columns.items() if Trait.IDENTIFYING in one.traits]

    def identity(self) -> list[str]:
        """What tells it from the other rows: its id or primary key, or else its place."""
        if titles := self.identifying():
            binary = self.dialect.pick(" COLLATE BINARY", "")
            return [one.raw + binary * one.has(Trait.TEXT) for one in map(self.cell, titles)]
        names = self.dialect.pick("_rowid_", "rowid", "tableoid ctid").split()
        if {*names} & {*map(str.lower, self.schema.tables[self.table].columns)}:
            raise Unwritable(f"{self.table} has no id, and a column that hides its rows' numbers")
        return [f"{self.alias}.{name}" for name in names]

    def exported(self) -> str:
        """Its identity as the columns of a subquery, for `is_in`."""
        return ", ".join(f"{one} AS k{at}" for at, one in enumerate(self.identity(), 1))

    def is_in(self, subquery: str) -> str:
        places = enumerate(self.identity(), 1)
        return " AND ".join(f"{subquery}.k{at} = {one}" for at, one in places)

    def differs(self, other: Row) -> str:
        tests = map("{} <> {}".format, self.identity(), other.identity(), strict=True)
        return f"({' OR '.join(tests)})"

    def refers(self, link: Link, target: Row) -> str:
        """SQLite's own keys were joined as SQLite joins them."""
        here, there = map(self.cell, link.columns), map(target.cell, link.target_columns)
        natively = self.schema.dialect == self.dialect.base == SQLITE and all(
            self.cell(title).has(Trait.DECLARED) for title in link.columns
        )
        pairs = zip(here, there, strict=True)
        return " AND ".join(one.joins(other, natively=natively) for one, other in pairs)

    def is_known(self, key: Row, *, strictly: bool = False) -> Iterator[str]:
        """That it exists at the key's date, by its own date or by those of the rows it names."""
        as_of, dated_by = self.schema.as_of, self.schema.tables[self.table].dated_by
        if as_of is not None and dated_by is not None:
            sign = "<" if strictly else "<="
            yield f"{self.cell(dated_by).ordered()} {sign} {key.cell(as_of).ordered()}"
        for chain in self.schema.dating_chains(self.table):
            row, sources, tests = self, [], []
            for link in chain:
                last, row = row, Row(f"{row.alias}_of", link.target, self.schema, self.dialect)
                sources.append(row._named)
                tests.append(last.refers(link, row))
            date = row.cell(self.schema.tables[row.table].dated_by or "").ordered()
            (is_known,) = row.is_known(key)
            tests += [f"{date} IS NOT NULL", f"({is_known}) IS NOT TRUE"]
            yield f"NOT EXISTS (SELECT 1 FROM {', '.join(sources)} WHERE {' AND '.join(tests)})"

    def derived(self, one: Derivation) -> str:
        """Its value or, for `NONE`, its test. All along one path share one pass over the rows."""
        start, *rest = self._along(one.path) if one.path else [self]
        end = rest[-1] if rest else start
        tests = [end.cell(one.where[0]).equals(one.where[1])] if one.where else []
        if one.function in (Function.NONE, Function.COUNT):
            tests += [end.cell(one.column).is_filled()] if one.column is not None else []
            if not one.path:
                holds = " AND ".join(tests) or "1 = 1"
                count = f"CASE WHEN {holds} THEN 1 ELSE 0 END"
            else:
                count = f"COALESCE({self._total(one.path, 'COUNT', '1', tests)}, 0)"
            return f"{count} = 0" if one.function is Function.NONE else count
        cell = end.cell(one.column or "")
        if one.part:
            key_date = start.cell(one.key_date).date if one.key_date is not None else ""
            value = dates.part(cell.date, one.part, key_date, self.dialect)
        elif cell.column.spelling.dates:
            epoch = dates.literal("1970-01-01", self.dialect)
            value = dates.part(epoch, DatePart.DAYS_SINCE, cell.date, self.dialect)
        else:
            value = cell.number()
        if not one.path:
            return f"CASE WHEN {tests[0]} THEN {value} END" if tests else value
        if cell.column.spelling.dates or cell.is_only(Trait.NUMBERS) or self.dialect.base == SQLITE:
            value = self.dialect.double(value)
        name = _TOTALS.get(one.function, "MIN")
        total = self._total(one.path, name, value, tests)
        total = f"COALESCE({total}, 0)" if one.function is Function.SUM else total
        return total if one.decimals is None else self._rounded(total, f"1e{one.decimals}")

    def source(self, indent: str) -> str:
        """Its part of a FROM clause."""
        lines = [self._named]
        for at, (path, totals) in enumerate(self.totals.items(), 1):
            rows, name = self._along(path), f"{self.alias}_{at}"
            listed = [
                rows[0].exported(),
                *map("{} AS {}".format, totals, totals.values(), strict=True),
            ]
            lines += ["LEFT JOIN (", f"  SELECT {f',{indent}    '.join(listed)}"]
            lines.append(f"  FROM {rows[0]._named}")
            for (link, is_back), last, row in zip(path, rows, rows[1:], strict=False):
                test = row.refers(link, last) if is_back else last.refers(link, row)
                known = row.is_known(rows[0], strictly=row.table == self.table)
                lines.append(f"  JOIN {row._named} ON {' AND '.join([test, *known])}")
            lines.append(f"  GROUP BY {', '.join(rows[0].identity())}")
            lines.append(f") AS {name} ON {self.is_in(name)}")
        return indent.join(lines)

    @property
    def _named(self) -> str:
        return f"{self.dialect.quoted(self.table)} AS {self.alias}"

    def _along(self, path: Path) -> list[Row]:
        tables = [self.table, *(step.end for step in path)]
        return [Row(f"r{at}", name, self.schema, self.dialect) for at, name in enumerate(tables)]

    def _total(self, path: Path, name: str, value: str, tests: list[str]) -> str:
        value = f"CASE WHEN {' AND '.join(tests)} THEN {value} END" if tests else value
        own = self.totals.setdefault(path, {})
        title = own.setdefault(f"{name}({value})", f"v{len(own) + 1}")
        return f"{self.alias}_{[*self.totals].index(path) + 1}.{title}"

    def _rounded(self, value: str, scale: str) -> str:
        """PostgreSQL would round halves to even. An infinite total is missing."""
        plain, away = f"ROUND({value} * {scale})", f"FLOOR(ABS({value}) * {scale} + 0.5)"
        whole = self.dialect.pick(plain, plain, f"SIGN({value}) * {away}")
        large = f"WHEN ABS({value}) < {self.dialect.number(inf)} THEN {value}"
        return f"CASE WHEN ABS({value}) * {scale} < {2**52} THEN {whole} / {scale} {large} END"
