"""Tables as facts. A row is an object, and each other column a predicate on it.

id,account_id,duration      loan(5314).
5314,1787,12                loan_account_id(5314,1787).  loan_duration(5314,12).
"""

from collections.abc import Collection, Mapping
from dataclasses import replace

import numpy as np

from mrdm.errors import MrdmError
from mrdm.logic.constants import atom
from mrdm.logic.literals import Predicate
from mrdm.logic.modes import Mode
from mrdm.logic.program import Program
from mrdm.logic.schema import ColumnRole, Link, Origin, Schema, Spelling
from mrdm.logic.sheets import MISSING, Cells, Sheet, at_rows
from mrdm.logic.traits import Trait
from mrdm.readers.tables.reports import Reports, describe
from mrdm.readers.tables.schemas import STATED, find_schema, sheets_of
from mrdm.runtime.wording import counted
from mrdm.tables.cells import spell
from mrdm.tables.deciding import is_open
from mrdm.tables.joins import join


def add_sheets(program: Program) -> None:
    """Turn the tables of all readers into facts, and `--key` and `--class` into their names."""
    sheets = sheets_of(program)
    schema = program.schema = _with_amendments(find_schema(sheets, program), program)
    given = program.options.schema
    if schema.key or program.options.key or program.key.head:
        check_settled(schema, given, program.declared.modes)
    describe(schema, sheets, program.log)
    program.column_types[STATED] = (None,) * STATED.arity
    writer = _Writer(schema, sheets, program)
    for name in sheets:
        writer.add_sheet(name)
    writer.reports.finish()
    _report_undated(schema, program)
    if schema.key is None:
        return
    table, label = schema.tables[schema.key], None
    if schema.class_column in sheets[schema.key].columns:
        column = table.columns[schema.class_column]
        if not column.predicate:
            fault = "identifies the rows" if column.role is ColumnRole.ID else "is ignored"
            raise MrdmError(f"--class: {schema.class_column} {fault}, so it is no class")
        is_said = Predicate(atom(column.predicate), 2) in program.key.sources
        label = None if is_said and not program.options.class_column else atom(column.predicate)
    program.options = replace(program.options, key=f"{atom(table.predicate)}/1", class_column=label)


def _report_undated(schema: Schema, program: Program) -> None:
    for name, table in schema.tables.items():
        if table.dated_by is not None and name in program.rows:
            dates = Predicate(atom(table.columns[table.dated_by].predicate), 2)
            if count := len(program.rows[name]) - program.facts.count(dates):
                fate = "see no dated row" if name == schema.key else "exist for no key"
                program.log.warn_once(
                    f"{name}.{table.dated_by} is missing in {counted(count, 'row')}, which {fate}"
                )


def _with_amendments(schema: Schema, program: Program) -> Schema:
    """Mark the columns about which Prolog says more than the tables do."""
    origins, label = schema.origins(), Origin(schema.key or "", schema.class_column)
    amended = [
        origins[one] for one in origins if program.facts.count(one) or one in program.rules.clauses
    ]
    if program.key.examples or any(origins.get(one) != label for one in program.key.sources):
        amended += [Origin(schema.key)] if schema.key else []
    tables = dict(schema.tables)
    for name, title, link in amended:
        columns = dict(tables[name].columns)
        for one in link.columns if link else [title] if title else list(columns):
            columns[one] = replace(columns[one], traits=columns[one].traits | {Trait.AMENDED})
        tables[name] = replace(tables[name], columns=columns)
    return replace(schema, tables=tables)


def check_settled(schema: Schema, given: Schema, modes: Collection[Mode] = ()) -> None:
    """Under declared modes that do not order a column of dates, its text will do."""
    names = {mode.name for mode in modes}
    for name, title, column in schema.columns():
        is_label = (
            names and column.spelling.dates and atom(f"{column.predicate}_since") not in names
        )
        if is_open(column) and not given.is_stored and not is_label:
            setting = 'dates = "day-first", "month-first" or "year-first"'
            if not column.spelling.dates:
                setting = 'decimal = "." or ","'
            reason = (
                "the schema leaves its spelling open" if column.reason == "given" else column.reason
            )
            raise MrdmError(
                f"{name}, column {title}: {reason}. Write the schema with `mrdm schema -o FILE`, "
                f"set {setting} there, and pass it with --schema; or use --ignore"
            )


class _Writer:
    def __init__(self, schema: Schema, sheets: Mapping[str, Sheet], program: Program) -> None:
        self._schema, self._sheets, self._program = schema, sheets, program
        self.reports = Reports(program.log)
        self._objects = program.rows = {name: self._objects_of(name) for name in sheets}

    def add_sheet(self, name: str) -> None:
        table, sheet = self._schema.tables[name], self._sheets[name]
        kind = atom(table.predicate)
        self._program.facts.add_table(kind, self._objects[name][:, None])
        self._program.column_types[Predicate(kind, 1)] = (kind,)
        for link, predicate in self._schema.links.items():
            if link.table == name and self._has(*link[:2]) and self._has(*link[2:]):
                target = atom(self._schema.tables[link.target].predicate)
                self._add(predicate, name, self._targets(link), target)
        for title, column in table.columns.items():
            if column.predicate and column.role is not ColumnRole.LINK and title in sheet.columns:
                spelling = Spelling() if is_open(column) else column.spelling
                self._add(
                    column.predicate, name, self._cells(name, title, spelling, column.role), None
                )

    def _has(self, name: str, titles: tuple[str, ...]) -> bool:
        return name in self._sheets and {*titles} <= self._sheets[name].columns.keys()

    def _cells(self, name: str, title: str, spelling: Spelling, role: ColumnRole | None) -> Cells:
        column = self._sheets[name].columns[title]
        spelt = spell(column.values, spelling)
        if role:
            self.reports.add_column(name, column, role, spelt)
        number = self._program.facts.number
        if all(spelt.constants):
            return number(spelt.constants)[column.codes]
        numbers = np.full(len(spelt.constants), MISSING, np.int32)
        numbers[np.flatnonzero(np.array(spelt.constants, object))] = number(
            filter(None, spelt.constants)
        )
        return numbers[column.codes]

    def _objects_of(self, name: str) -> Cells:
        """A row whose id is missing, or is an earlier row's, is still an object of its own."""
        table, sheet, facts = self._schema.tables[name], self._sheets[name], self._program.facts
        title = table.named_by
        if title not in sheet.columns or title is None:
            return facts.number(map(str, range(1, len(sheet) + 1)))
        column = table.columns[title]
        is_plain = is_open(column) or column.spelling.dates
        spelling = Spelling(na=False) if is_plain else replace(column.spelling, na=False)
        cells = self._cells(name, title, spelling, None)
        if cells.min(initial=0) != MISSING and np.bincount(cells).max(initial=0) <= 1:
            return cells
        is_nameless = np.ones(len(cells), bool)
        is_nameless[np.unique(cells, return_index=True)[1]] = False
        rows = np.flatnonzero(is_nameless | (cells == MISSING))
        cells[rows] = facts.number(f"row({row + 1})" for row in rows.tolist())
        self.reports.add_nameless(name, title, rows)
        return cells

    def _targets(self, link: Link) -> Cells:
        found = join(link, self._sheets)
        self.reports.add_link(link, self._sheets[link.table], found)
        return at_rows(self._objects[link.target], found.rows)

    def _add(self, predicate: str, name: str, cells: Cells, target: str | None) -> None:
        table = np.column_stack([self._objects[name], cells])
        is_filled = cells != MISSING
        self._program.facts.add_table(
            atom(predicate), table if is_filled.all() else table[is_filled]
        )
        kind = atom(self._schema.tables[name].predicate)
        self._program.column_types[Predicate(atom(predicate), 2)] = kind, target
