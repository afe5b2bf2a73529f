"""Tables as facts. A row is an object, and each other column a predicate on it.

id,account_id,duration      loan(5314).
5314,1787,12                loan_account_id(5314,1787).  loan_duration(5314,12).
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from mrdm.errors import MrdmError
from mrdm.logic.constants import COMPARISONS, atom, to_python
from mrdm.logic.literals import Predicate
from mrdm.logic.program import Program
from mrdm.logic.sheets import MISSING, Cells, Link, Sheet
from mrdm.tables.links import STATED, find_links, id_column, identifies, target_rows
from mrdm.tables.names import find, lookup, snake_case


def add_sheets(program: Program) -> None:
    """Turn the tables of all readers into facts, and `--key` and `--class` into their names."""
    sheets = _by_name(program.sheets)
    program.sheets = []
    links = find_links(sheets, program)
    program.column_types[STATED] = (None,) * STATED.arity
    writer = _Writer(sheets, links, program)
    predicates = {name: writer.add_sheet(sheet) for name, sheet in sheets.items()}
    if links:
        program.log.note(f"Links: {', '.join(map(str, links))}")

    key, label = program.options.key, program.options.class_column
    if key is None and label and program.key.head:
        key = str(to_python(program.key.head.name))
    if key is None:
        return
    others = {one.name for one in [*program.facts.predicates, *program.rules.clauses]}
    if lookup(key, sheets) is None and key.partition("/")[0] in others:
        return
    table = find(key, sheets, "--key: there is no table")
    if label is not None:
        title = find(label, sheets[table].columns, f"--class: {table} has no column")
        if title not in predicates[table]:
            raise MrdmError(f"--class: {title} identifies the rows of {table}, so it is no class")
        label = predicates[table][title]
    program.options = replace(program.options, key=f"{writer.types[table]}/1", class_column=label)


class _Writer:
    def __init__(self, sheets: Mapping[str, Sheet], links: Sequence[Link], program: Program):
        self._sheets, self._links, self._program = sheets, links, program
        self._taken: set[str] = set()
        self.types = {name: self._new_name(name) for name in sheets}
        self._objects = {name: self._objects_of(sheet) for name, sheet in sheets.items()}

    def add_sheet(self, sheet: Sheet) -> dict[str, str]:
        """Add the facts of a table, and return the predicate of each column."""
        kind = self.types[sheet.name]
        self._program.facts.add_table(kind, self._objects[sheet.name][:, None])
        self._program.column_types[Predicate(kind, 1)] = (kind,)
        names = {}
        links = [link for link in self._links if link.table == sheet.name]
        for link in links:
            name = self._new_name(sheet.name, *link.columns)
            self._add_column(name, sheet, self._targets(link), self.types[link.target])
            if len(link.columns) == 1:
                names[link.columns[0]] = name
        ids = {id_column(sheet), *(title for link in links for title in link.columns)}
        for title, cells in sheet.columns.items():
            if title not in ids:
                names[title] = self._new_name(sheet.name, title)
                self._add_column(names[title], sheet, cells, None)
        return names

    def _objects_of(self, sheet: Sheet) -> Cells:
        """The ids, or else a first column that could be them, or else the numbers of the rows."""
        title = id_column(sheet) or next(iter(sheet.columns))
        if identifies(sheet, title):
            return sheet.columns[title]
        return self._program.facts.number(map(str, range(1, len(sheet) + 1)))

    def _targets(self, link: Link) -> Cells:
        rows = target_rows(link, self._sheets)
        cells = [self._sheets[link.table].columns[title] for title in link.columns]
        dangling = np.flatnonzero((rows == MISSING) & (np.min(cells, axis=0) != MISSING))
        if len(dangling):
            example = self._program.facts.spell(np.array([own[dangling[0]] for own in cells]))
            self._program.log.warn_once(
                f"{link}: {link.target} has no row for {len(dangling):,} of the {len(rows):,} "
                f"values, such as {'+'.join(example)}; those are no facts"
            )
        return np.append(self._objects[link.target], np.int32(MISSING))[rows]

    def _add_column(self, name: str, sheet: Sheet, cells: Cells, target: str | None) -> None:
        table = np.column_stack([self._objects[sheet.name], cells])[cells != MISSING]
        self._program.facts.add_table(name, table)
        self._program.column_types[Predicate(name, 2)] = self.types[sheet.name], target

    def _new_name(self, *parts: str) -> str:
        name = stem = "_".join(map(snake_case, parts))
        if stem in COMPARISONS:  # which cannot be a type
            name = stem = f"table_{stem}"
        count = 1
        while name in self._taken:
            count += 1
            name = f"{stem}_{count}"
        self._taken.add(name)
        return atom(name)


def _by_name(sheets: Sequence[Sheet]) -> dict[str, Sheet]:
    found: dict[str, Sheet] = {}
    for sheet in sorted(sheets, key=lambda sheet: sheet.name):
        if not sheet.columns:
            raise MrdmError(f"{sheet.source} has no columns")
        if found.setdefault(sheet.name, sheet) is not sheet:
            raise MrdmError(
                f"two tables are called {sheet.name}: {found[sheet.name].source} and "
                f"{sheet.source}. Rename one or, if they are sites, use --sites"
            )
    return found
