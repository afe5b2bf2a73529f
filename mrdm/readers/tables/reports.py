"""What a run says of its tables: the columns and links that it read, and all that it left out."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

import numpy as np
from numpy.typing import NDArray

from mrdm.logic.constants import to_python
from mrdm.logic.literals import Predicate
from mrdm.logic.program import Log
from mrdm.logic.schema import FIRST_YEAR, ColumnRole, Link, Schema
from mrdm.logic.sheets import Column, Sheet
from mrdm.runtime.wording import counted
from mrdm.tables.cells import Spelt
from mrdm.tables.deciding import is_open
from mrdm.tables.joins import Join
from mrdm.tables.numerals import narrow
from mrdm.tables.roles import COUNTS_ROWS, NUMBERED_DATES

_MOST_SHOWN = 5
_MOST_LABELS = 200
_WHY_UNUSED = {
    ColumnRole.IGNORED: "ignored",
    ColumnRole.TEXT: "text that differs from row to row",
    ColumnRole.ID: "ids that link nothing",
}


def describe(schema: Schema, sheets: Mapping[str, Sheet], log: Log) -> None:
    """A text file's first row may have been data, so its column names are shown."""
    files = [f"{name}({_some(one.columns)})" for name, one in sheets.items() if one.delimiter]
    if files:
        log.note(f"Columns: {', '.join(files)}")
    if schema.links:
        log.note(f"Links: {', '.join(map(str, schema.links))}")
    if schema.as_of is not None:
        dated = {name: one.dated_by for name, one in schema.tables.items() if name != schema.key}
        some = [f"{name}.{title}" for name, title in dated.items() if title is not None]
        some += [
            f"the {one.target} of {name}" for name in dated for one in schema.dating_links(name)
        ]
        others = [name for name in dated if not schema.is_dated(name)]
        log.note(
            f"As of {schema.key}.{schema.as_of}, later rows are hidden"
            + f", by {', '.join(some)}" * bool(some)
            + f"; undated, and so taken as they are: {', '.join(others)}" * bool(others)
        )
    for name, title, column in schema.columns():
        if is_open(column):
            log.note(f"{name}.{title} is read as text, since {column.reason}")
        elif (first := column.spelling.years_from) != FIRST_YEAR:
            log.note(f"{name}.{title}: years in two digits are read as {first} to {first + 99}")
        elif column.spelling.zeros and column.role is ColumnRole.CATEGORY:
            log.note(f"{name}.{title} is read as versions or codes, in which 3.10 is not 3.1")
    numbered = [
        f"{name}.{title}" for name, title, one in schema.columns() if one.reason == NUMBERED_DATES
    ]
    if numbered:
        log.note(f"Read as numbers, not as dates: {', '.join(numbered)}. See `mrdm schema`")


def unused_columns(schema: Schema, used: set[Predicate]) -> str | None:
    """One line. Tables of which nothing is used are named as a whole."""
    origins = [origin for predicate, origin in schema.origins().items() if predicate in used]
    links = [origin.link for origin in origins if origin.link]
    tables = {schema.key, *(one.table for one in origins), *(link.target for link in links)}
    kept = {(one.table, one.column) for one in origins} | {(schema.key, schema.class_column)}
    kept |= {(end[0], title) for link in links for end in (link[:2], link[2:]) for title in end[1]}
    groups: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for name, title, column in schema.columns():
        if name not in tables or (name, title) in kept:
            continue
        if column.reason == COUNTS_ROWS:
            groups[COUNTS_ROWS][name].append(title)
        elif column.predicate or column.role is not ColumnRole.ID:
            groups[_WHY_UNUSED.get(column.role, "one value, or no mode")][name].append(title)
    parts = [
        f"{', '.join(f'{name}.' + '/'.join(titles) for name, titles in own.items())} ({why})"
        for why, own in groups.items()
    ]
    if others := [name for name in schema.tables if name not in tables]:
        parts.append(f"all of {', '.join(others)}")
    return f"Not used: {'; '.join(parts)}. See `mrdm schema`" if parts else None


class Reports:
    """Gathers the cells that do not fit, so that each kind takes one line."""

    def __init__(self, log: Log) -> None:
        self._log = log
        self._found: dict[str, list[str]] = defaultdict(list)
        self._gaps: list[str] = []

    def add_column(self, table: str, column: Column, role: ColumnRole, spelt: Spelt) -> None:
        where = f"{table}.{column.name}"
        if spelt.gaps:
            self._gaps.append(_cells(where, column, spelt.gaps))
        if spelt.strays and role in (ColumnRole.NUMBER, ColumnRole.DATE):
            fate = "read as text" if role is ColumnRole.NUMBER else "left out"
            kind = f"cells that are no {role}s are {fate}, and pass no threshold"
            self._found[kind].append(_cells(where, column, spelt.strays))
        if spelt.rounded:
            kind = "decimals with more digits than a Prolog float holds are rounded"
            self._found[kind].append(_cells(where, column, spelt.rounded))
        if role in (ColumnRole.CATEGORY, ColumnRole.TEXT) and len(spelt.constants) <= _MOST_LABELS:
            self._check_labels(where, spelt.constants)

    def add_link(self, link: Link, sheet: Sheet, found: Join) -> None:
        if len(found.dangling):
            columns = (sheet.columns[title] for title in link.columns)
            example = "+".join(str(one.values[one.codes[found.dangling[0]]]) for one in columns)
            self._found["values for which the other table has no row are no facts"].append(
                f"{link} ({len(found.dangling):,} of {len(found.rows):,}, such as {example[:40]!r})"
            )
        if not found.is_unique:
            self._found["where the target has a value twice, its first row is taken"].append(
                str(link)
            )

    def add_nameless(self, table: str, title: str, rows: NDArray[np.intp]) -> None:
        self._found["rows whose name is missing or repeated are called by their number"].append(
            f"{table}.{title} ({counted(len(rows), 'row')}, such as row({rows[0] + 1}))"
        )

    def finish(self) -> None:
        if self._gaps:
            self._log.note(f"Read as missing: {', '.join(self._gaps)}")
        for kind, places in self._found.items():
            self._log.warn_once(f"{kind}: {', '.join(places)}")

    def _check_labels(self, where: str, constants: list[str]) -> None:
        """Among a few labels, `Paid` beside `paid` is likely a slip. Single letters are codes."""
        first: dict[str, str] = {}
        for text in (str(to_python(one)) for one in constants if one):
            other = first.setdefault(
                (text if text.isascii() else narrow(text)).casefold().rstrip("."), text
            )
            if other != text and len(text) > 2:
                self._found["labels that look alike are kept apart"].append(
                    f"{where} ({other[:40]!r} and {text[:40]!r})"
                )
                return


def _cells(where: str, column: Column, codes: list[int]) -> str:
    rows = int(np.bincount(column.codes)[codes].sum())
    values = (repr(str(column.values[code]).strip()[:40]) for code in codes[: _MOST_SHOWN + 1])
    return f"{where} ({counted(rows, 'cell')}: {_some(values)})"


def _some(texts: Iterable[str]) -> str:
    listed = list(texts)
    return ", ".join(listed[:_MOST_SHOWN]) + ", ..." * (len(listed) > _MOST_SHOWN)
