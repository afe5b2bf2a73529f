"""The one place where a schema is made. What the user or a result says comes before any guess."""

from collections.abc import Mapping
from dataclasses import replace

from mrdm.logic.constants import COMPARISONS
from mrdm.logic.schema import (
    UNSETTLED,
    ColumnRole,
    ColumnSchema,
    Link,
    Schema,
    Spelling,
    TableSchema,
)
from mrdm.logic.traits import Trait
from mrdm.tables.links import choose
from mrdm.tables.names import snake_case
from mrdm.tables.roles import TableProfile, decide_column, label_spelling
from mrdm.tables.summary import Summary


def decide(summary: Summary, given: Schema) -> Schema:
    """`given` has the key and the class, and may have any of the tables and their columns."""
    links = _links(summary, given)
    lone = {(link.table, link.columns[0]): link for link in links if len(link.columns) == 1}
    targets = {(link.target, link.target_columns[0]) for link in lone.values()}
    shared = _shared(summary.tables, links, given.key)
    tables, label = dict(given.tables), (given.key, given.class_column)
    for name, table in summary.tables.items():
        before = given.tables.get(name)
        own_id, first = table.id_column, next(iter(table.columns))
        named_by = own_id or (first if table.columns[first].identifies else None)
        columns = dict(before.columns) if before else {}
        needs_name = name in shared
        for title in table.columns:
            column = columns.get(title) or decide_column(title, table)
            if (name, title) in summary.ignored:
                column = ColumnSchema(ColumnRole.IGNORED, reason="--ignore")
            elif link := lone.get((name, title)):
                column = _as_key(ColumnRole.LINK, links[link], column, title, table)
            elif title in columns:
                column = column if given.is_stored else _as_given(column, title, table)
            elif title == own_id or (title == named_by and (name, title) in targets):
                reason = "the primary key" if table.primary_key else "names each row once"
                column = _as_key(ColumnRole.ID, reason, column, title, table)
            elif column.role is ColumnRole.TEXT and (needs_name or (name, title) == label):
                column = replace(column, role=ColumnRole.CATEGORY, reason="names a shared row")
                needs_name = False
            if (name, title) == label:
                column = replace(column, reason=column.reason if is_open(column) else "the class")
            columns[title] = column
        decided = replace(before or TableSchema({}, named_by), columns=columns, header=table.header)
        tables[name] = _with_traits(decided, table, summary)
    found = Schema(tables, {link: given.links.get(link, "") for link in links}, *label)
    return replace(_named(found, given), dialect=max(summary.dialects, default=""))


def _with_traits(decided: TableSchema, table: TableProfile, summary: Summary) -> TableSchema:
    """They are always those of the data at hand."""
    columns, key = dict(decided.columns), table.primary_key
    if (title := decided.named_by or "") in table.columns and table.columns[title].identifies:
        key = (title,) if columns[title].role in (ColumnRole.ID, ColumnRole.LINK) else key
    if any(Trait.NULLS in table.columns[title].traits for title in key):
        key = ()
    declared = {
        one for link in summary.declared if link.table == table.name for one in link.columns
    }
    for title, own in table.columns.items():
        more = [Trait.IDENTIFYING] * (title in key) + [Trait.DECLARED] * (title in declared)
        columns[title] = replace(columns[title], traits=own.traits.union(more))
    return replace(decided, columns=columns)


def is_open(column: ColumnSchema) -> bool:
    """Whether the user must still say how it is spelt."""
    is_read = column.role not in (ColumnRole.IGNORED, ColumnRole.LINK)
    return is_read and UNSETTLED in (column.spelling.decimal, column.spelling.dates)


def plain_name(table: str, *titles: str) -> str:
    """The name of a predicate, unless another has it."""
    name = "_".join(map(snake_case, (table, *titles)))
    return f"table_{name}" if name in COMPARISONS else name  # which cannot be a type


def _as_given(column: ColumnSchema, title: str, table: TableProfile) -> ColumnSchema:
    """Where the user makes numbers of codes, 05 is 5."""
    if column.role is ColumnRole.NUMBER and decide_column(title, table).role is not column.role:
        return replace(column, spelling=replace(column.spelling, padded=True))
    return column


def _as_key(
    role: ColumnRole, reason: str, column: ColumnSchema, title: str, table: TableProfile
) -> ColumnSchema:
    if column.role is role and column.predicate:
        return column
    spelling = column.spelling
    if spelling.dates or spelling.decimal == UNSETTLED:
        spelling = label_spelling(title, table)
    zeros = bool(spelling.decimal and table.columns[title].fractions)
    return ColumnSchema(
        role, Spelling(spelling.decimal, spelling.unit, zeros), column.predicate, reason
    )


def _links(summary: Summary, given: Schema) -> dict[Link, str]:
    """Each with its reason. Of two from the same columns, the first holds."""
    said = {(name, title) for name, title, _ in given.columns()}
    declared = [one for one in summary.declared if (one.table, one.columns[0]) not in said]
    ignored = summary.ignored | {
        (name, title) for name, title, one in given.columns() if one.role is ColumnRole.IGNORED
    }

    def is_read(link: Link) -> bool:
        return ignored.isdisjoint((end[0], one) for end in (link[:2], link[2:]) for one in end[1])

    matches = {link: counts for link, counts in summary.matches.items() if is_read(link)}
    first: dict[tuple[str, tuple[str, ...]], tuple[Link, str]] = {}
    for reason, links in [
        ("--link", summary.stated),
        ("given", given.links),
        ("a foreign key", declared),
        ("by name and values", choose(summary.tables, matches)),
    ]:
        for link in filter(is_read, links):
            first.setdefault(link[:2], (link, reason))
    return dict(first.values())


def _shared(
    tables: Mapping[str, TableProfile], links: Mapping[Link, str], key: str | None
) -> set[str]:
    """The tables whose rows many others refer to, such as genres, unless those are a key's own."""
    many = {
        link.target
        for link in links
        if link.table in tables
        and (own := tables[link.table].columns.get(link.columns[0]))
        and not own.is_unique
    }
    return many - {key} - {link.table for link in links if link.target == key}


def _named(schema: Schema, given: Schema) -> Schema:
    """Give each table, link and column its predicate. Names that would coincide get _2, _3."""
    taken = {one.predicate for one in given.tables.values()} | {*given.links.values()}
    taken |= {one.predicate for _, _, one in given.columns()}

    def new(*parts: str) -> str:
        name = stem = plain_name(*parts)
        count = 1
        while name in taken:
            count += 1
            name = f"{stem}_{count}"
        taken.add(name)
        return name

    types = {name: table.predicate or new(name) for name, table in schema.tables.items()}
    tables, links = {}, {}
    for name, table in schema.tables.items():
        lone = {}
        for link, predicate in schema.links.items():
            if link.table == name:
                if len(link.columns) == 1:
                    predicate = predicate or table.columns[link.columns[0]].predicate
                links[link] = lone[link.columns] = predicate or new(name, *link.columns)
        columns = {}
        for title, column in table.columns.items():
            is_name = title == table.named_by and column.role is ColumnRole.ID
            has_facts = not is_name and column.role is not ColumnRole.IGNORED
            predicate = lone.get((title,)) or column.predicate
            columns[title] = replace(
                column, predicate=(predicate or new(name, title)) if has_facts else ""
            )
        tables[name] = replace(table, columns=columns, predicate=types[name])
    return replace(schema, tables=tables, links=links)
