"""The schema of a result of release 0.1.0, from its modes and the data that it now meets."""

from dataclasses import replace

from mrdm.logic.constants import to_python
from mrdm.logic.modes import Role
from mrdm.logic.schema import UNSETTLED, ColumnRole, ColumnSchema, Link, Schema, Spelling
from mrdm.tables.deciding import decide
from mrdm.tables.names import is_version_name, lookup
from mrdm.tables.roles import TableProfile, decide_column
from mrdm.tables.summary import Summary


def upgrade(summary: Summary, given: Schema) -> Schema:
    """That release took dates and NA for labels, and had other links by name."""
    modes = {str(to_python(mode.name)): mode for mode in given.old_modes or ()}
    today = decide(summary, given)
    types = {table.predicate: name for name, table in today.tables.items()}
    tables, links = {}, dict(today.links)
    for name, table in today.tables.items():
        columns = {}
        for title, column in table.columns.items():
            mode = modes.get(column.predicate)
            link = next((one for one in links if one[:2] == (name, (title,))), None)
            last = mode.slots[-1] if mode and len(mode.slots) == 2 else None
            target = types.get(str(to_python(last.name))) if last and last.is_variable else None
            is_value = (
                last and last.role is Role.CONSTANT
            ) or f"{column.predicate}_at_least" in modes
            if link and (is_value or target not in (None, link.target)):
                del links[link]
                link = None
            if target and not link:
                there = today.tables[target]
                if other := lookup(title, there.columns) or there.named_by:
                    links[Link(name, (title,), target, (other,))] = column.predicate
            elif not link and column.role not in (ColumnRole.ID, ColumnRole.IGNORED):
                column = replace(
                    _as_before(title, summary.tables[name]), predicate=column.predicate
                )
            columns[title] = column
        tables[name] = replace(table, columns=columns)
    return decide(summary, replace(today, tables=tables, links=links))


def _as_before(title: str, table: TableProfile) -> ColumnSchema:
    own, column = table.columns[title], decide_column(title, table)
    # A unit was known only if all the other text in the column had it.
    has_others = own.bracketed or len(own.units) > 1 or own.numbers + own.gaps < own.filled
    is_numeric = 2 * own.distinct_numbers > own.distinct - min(own.gaps, 1)
    is_numeric &= not (has_others and 2 * own.units.total() >= own.numbers)
    if is_numeric and column.spelling.decimal not in ("", UNSETTLED):
        zeros = is_version_name(title) or (own.versions and not any(table.delimiters))
        return replace(column, spelling=replace(column.spelling, zeros=bool(zeros)))
    return column if is_numeric else ColumnSchema(ColumnRole.CATEGORY, Spelling(na=False))
