"""What each column of each table is, under the user's own names. `mrdm.tables` decides it."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import NamedTuple

lazy import networkx as nx

from mrdm.logic.constants import atom
from mrdm.logic.literals import Predicate
from mrdm.logic.modes import Mode
from mrdm.logic.traits import Trait

CARRIED = Predicate("table_schema", 1)
"""The fact by which a part of split tables keeps their schema."""

FIRST_YEAR = 1969
"""POSIX reads 69 as 1969, and 68 as 2068."""

UNSETTLED = "?"
"""A spelling that the cells leave open, so that the user must choose."""


class ColumnRole(StrEnum):
    ID = "id"
    LINK = "link"
    NUMBER = "number"
    DATE = "date"
    CATEGORY = "category"
    TEXT = "text"
    IGNORED = "ignored"


class Link(NamedTuple):
    """`columns` of `table` name the row of `target` that has their values in `target_columns`."""

    table: str
    columns: tuple[str, ...]
    target: str
    target_columns: tuple[str, ...]

    def __str__(self) -> str:
        here, there = "+".join(self.columns), "+".join(self.target_columns)
        return f"{self.table}.{here}={self.target}.{there}"


@dataclass(frozen=True)
class Spelling:
    """How a column writes its values. With this, a cell's constant depends on no other cell."""

    decimal: str = ""
    """The decimal mark. Without one, only plain whole numbers are numbers."""
    unit: str = ""
    """A sign such as $ or % that may stand beside a number."""
    zeros: bool = False
    """Whether 3.10 is a code of its own, and not the number 3.1."""
    padded: bool = False
    """Whether 007 is the number 7, and not a code."""
    dates: str = ""
    """One of `mrdm.tables.dates.ORDERS`, in a column of dates."""
    na: bool = True
    """Whether NA is a missing value, as it always is among numbers and dates."""
    years_from: int = FIRST_YEAR
    """The first of the hundred years that two digits may stand for."""


@dataclass(frozen=True)
class ColumnSchema:
    role: ColumnRole
    spelling: Spelling = Spelling()
    predicate: str = ""
    """The name of its facts. It has none if it is ignored, or is the id that names the rows."""
    reason: str = field(default="", compare=False)
    traits: frozenset[Trait] = field(default=frozenset(), compare=False)


@dataclass(frozen=True)
class TableSchema:
    columns: dict[str, ColumnSchema]
    named_by: str | None = None
    """The column whose cells name the rows. Without one, rows are numbered from 1."""
    predicate: str = ""
    """The name of the predicate that lists the rows, and of their type."""
    header: bool = True
    dated_by: str | None = None
    """The column that says when a row came to be. See `Schema.as_of`."""


class Origin(NamedTuple):
    """What a predicate stands for: the rows of a table, one of its columns, or a link."""

    table: str
    column: str | None = None
    link: Link | None = None


@dataclass(frozen=True)
class Schema:
    tables: dict[str, TableSchema] = field(default_factory=dict)
    links: dict[Link, str] = field(default_factory=dict)
    """Each with the name of its predicate."""
    key: str | None = None
    class_column: str | None = None
    is_stored: bool = field(default=False, compare=False)
    """Whether it comes with a result, whose queries use no other columns."""
    old_modes: tuple[Mode, ...] | None = None
    """A result of release 0.1.0 has no schema, but its modes tell how the tables were read."""
    dialect: str = field(default="", compare=False)
    """That of the SQL of the database that the tables came from, if they did."""

    @property
    def as_of(self) -> str | None:
        """The column with each key's date. If there is one, a row of a dated table exists for a
        key only if both have a date, and the row's is not the later."""
        return self.tables[self.key].dated_by if self.key in self.tables else None

    def dating_chains(self, table: str) -> list[tuple[Link, ...]]:
        """A row without a date of its own does not exist while one of these leads to a later row.

        Such are the lines of orders, to a key that reaches them from a product, and the refunds
        on those lines.
        """
        if self.as_of is None or self.tables[table].dated_by is not None:
            return []
        nearer: set[str | None] = {self.key}
        while table not in (more := self._beside(nearer)) and more != nearer:
            nearer = more
        own = [link for link in self.links if link.table == table]
        return [
            chain
            for link in own
            if any(other != link and other.target in nearer for other in own)
            for chain in self._to_dates((link,))
        ]

    def dating_links(self, table: str) -> list[Link]:
        """Those with which its dating chains start."""
        return list(dict.fromkeys(chain[0] for chain in self.dating_chains(table)))

    def _to_dates(self, chain: tuple[Link, ...]) -> Iterator[tuple[Link, ...]]:
        end = chain[-1].target
        if self.tables[end].dated_by is not None:
            yield chain
        elif all(link.table != end for link in chain):
            for link in self.links:
                if link.table == end:
                    yield from self._to_dates((*chain, link))

    def _beside(self, tables: set[str | None]) -> set[str | None]:
        return tables.union(
            *(ends for one in self.links if (ends := {one.table, one.target}) & tables)
        )

    def is_dated(self, table: str) -> bool:
        """Whether some of its rows may not exist for a key."""
        is_own = self.as_of is not None and self.tables[table].dated_by is not None
        return is_own or bool(self.dating_links(table))

    def other_dates(self) -> list[str]:
        """The key's dates but `as_of`. They may lie ahead, so a key sees only its own."""
        columns = self.tables[self.key or ""].columns if self.as_of is not None else {}
        dates = (title for title, one in columns.items() if one.role is ColumnRole.DATE)
        return [title for title in dates if title != self.as_of]

    def columns(self) -> Iterator[tuple[str, str, ColumnSchema]]:
        for name, table in self.tables.items():
            yield from ((name, title, column) for title, column in table.columns.items())

    def with_traits_of(self, other: Schema) -> Schema:
        """For data that may be stored in the way of either."""
        tables = {name: replace(one, columns={**one.columns}) for name, one in self.tables.items()}
        for name, title, column in other.columns():
            if name in tables and (own := tables[name].columns.get(title)):
                tables[name].columns[title] = replace(own, traits=own.traits | column.traits)
        return replace(self, tables=tables, dialect=other.dialect or self.dialect)

    def graph(self) -> nx.MultiDiGraph[str]:
        """The tables, with an edge to the target of each link. An edge's key is its `Link`."""
        graph: nx.MultiDiGraph[str] = nx.MultiDiGraph()
        graph.add_nodes_from(self.tables)
        for link in self.links:
            graph.add_edge(link.table, link.target, link)
        return graph

    def origins(self) -> dict[Predicate, Origin]:
        """A type has the name of its table's predicate."""
        found = {
            Predicate(atom(table.predicate), 1): Origin(name) for name, table in self.tables.items()
        }
        for name, title, column in self.columns():
            if column.predicate:
                found[Predicate(atom(column.predicate), 2)] = Origin(name, title)
        for link, predicate in self.links.items():
            lone = link.columns[0] if len(link.columns) == 1 else None
            found[Predicate(atom(predicate), 2)] = Origin(link.table, lone, link)
        return found
