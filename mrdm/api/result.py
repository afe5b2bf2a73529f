"""What `mine` returns: a sequence of closed queries."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, total_ordering
from typing import SupportsFloat, TextIO, overload

import numpy as np
from numpy.typing import NDArray
lazy from networkx import DiGraph
lazy from pandas import DataFrame

from mrdm.errors import MrdmError
from mrdm.logic.language import Language
from mrdm.logic.targets import Classes
from mrdm.logic.threshold import Share
from mrdm.runtime.files import PathLike, check_not_input
from mrdm.runtime.wording import counted
from mrdm.storage.queries import QuerySet
from mrdm.storage.reader import read_queries
from mrdm.storage.stats import MergeStats
from mrdm.storage.writer import write_queries
from mrdm.views.covers import cover_edges
from mrdm.views.display import key_rows
from mrdm.views.listing import Columns, query_columns, write_csv
from mrdm.views.notebook import ROWS, html_table
from mrdm.views.ranking import Keep, Measure, check_complete, for_target, select
from mrdm.views.subgraphs import lg_lines
lazy from mrdm.api.findings import Findings
lazy from mrdm.storage.findings import read_findings
lazy from mrdm.views.clauses import clause_lines
lazy from mrdm.views.drawing import Drawn, write_lattice
lazy from mrdm.views.rules import Kind, Order, Rules, find_rules
lazy from mrdm.views.sql.statements import query_statements
lazy from mrdm.views.support import ClosureFinder


@dataclass(frozen=True)
class Query:
    """A closed query. `literals` are Prolog goals, the key atom first, in an order that runs.

    `count` is the number of keys that it covers, `support` their share, `classes` their number in
    each class, and `types` the type of each variable in order of appearance. It is
    `distinct` if it was mined so.
    """

    literals: tuple[str, ...]
    count: int
    support: float
    classes: Mapping[str, int] = field(hash=False)
    types: tuple[str, ...] = field(repr=False)
    distinct: bool = field(repr=False)

    def __str__(self) -> str:
        return ", ".join(self.literals)


@total_ordering
@dataclass(frozen=True, eq=False)
class Support:
    """What the closed queries tell of a query: it has the keys of its `closure`.

    It compares as its `share`. Below the threshold it is false and cannot be ordered, and
    `closure`, `count`, `share` and `classes` are None.
    """

    closure: Query | None

    @property
    def count(self) -> int | None:
        return None if self.closure is None else self.closure.count

    @property
    def share(self) -> float | None:
        return None if self.closure is None else self.closure.support

    @property
    def classes(self) -> Mapping[str, int] | None:
        return None if self.closure is None else self.closure.classes

    def __bool__(self) -> bool:
        return self.closure is not None

    def __eq__(self, other: object) -> bool:
        return self.share == (other.share if isinstance(other, Support) else other)

    def __lt__(self, other: SupportsFloat) -> bool:
        return float(self) < float(other)

    def __hash__(self) -> int:
        return hash(self.share)

    def __float__(self) -> float:
        if self.closure is None:
            raise MrdmError("the query is below the threshold, so only the data has its support")
        return self.closure.support

    def __repr__(self) -> str:
        if self.closure is None:
            return "below the threshold"
        classes = "".join(f", {count} {name}" for name, count in self.closure.classes.items())
        return f"{counted(self.closure.count, 'key')} ({self.share:.1%}){classes}"


class Result(Sequence[Query]):
    """Closed frequent queries: fewest variables first, then shortest, then commonest."""

    def __init__(
        self,
        queries: QuerySet,
        merge_stats: MergeStats | None = None,
        inputs: Sequence[PathLike] = (),
    ) -> None:
        self.queries = queries
        self.merge_stats = merge_stats
        self.inputs = inputs

    @property
    def language(self) -> Language:
        return self.queries.header.language

    @property
    def keys(self) -> int:
        """The number of keys in the data."""
        return self.queries.header.keys

    @property
    def classes(self) -> Mapping[str, int]:
        """The number of keys of each class; empty if keys have none."""
        return self.queries.header.classes

    @property
    def min_count(self) -> int:
        return self.queries.header.min_count

    def save(self, path: PathLike) -> None:
        """Write JSON Lines. An earlier file of that name is replaced only on success."""
        check_not_input(path, self.inputs)
        write_queries(self.queries, path)

    def select(
        self,
        keep: Keep = "reduced",
        *,
        sort: Measure | None = None,
        top: int = 0,
        containing: str | None = None,
        target: Classes | None = None,
    ) -> Selection:
        """The best `top` queries, or all with 0, as `mrdm show` lists them.

        Without `sort`, they are ranked by `wracc` if keys have classes and otherwise by `count`,
        and a query that covers the same keys as a shorter one is the first to be left out. With
        `target`, a class or several, only queries that favour it are listed, and ranked for it.
        """
        indexes = select(self.queries, keep, sort, top, containing, target)
        if target is None or self.queries.header.kind == "findings":
            return Selection(self, indexes)
        return Selection(Result(for_target(self.queries, target), inputs=self.inputs), indexes)

    def support(self, query: str | Sequence[str] | Query) -> Support:
        """Count any query of the language, closed or not, without the data."""
        check_complete(self.queries, "counting a query")
        text = str(query) if isinstance(query, str | Query) else ", ".join(query)
        index = self._closures.find(text, query.types if isinstance(query, Query) else None)
        return Support(None if index is None else self[index])

    def rules(
        self,
        min_confidence: Share = 0.8,
        *,
        kind: Kind = "all",
        sort: Order = "leverage",
        top: int = 0,
        target: Classes | None = None,
    ) -> Rules:
        """Query extensions between neighbours in the lattice, and rules that predict a class.

        `top` keeps so many of each kind. Leverage is the support, less what chance would give.
        With `target`, a class or several, only the rules that predict it.
        """
        return find_rules(self.queries, min_confidence, kind, sort, top, target)

    def lattice(self) -> DiGraph[int]:
        """The iceberg lattice. Node i is `result[i]`, and edges lead to more specific queries.

        A node has the columns of `to_frame` as attributes.
        """
        check_complete(self.queries, "the lattice")
        columns = self.columns(np.arange(len(self)))
        nodes = columns.pop("id")
        rows = (dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True))
        graph: DiGraph[int] = DiGraph()
        graph.add_nodes_from(zip(nodes, rows, strict=True))
        graph.add_edges_from(zip(*cover_edges(self.queries).T.tolist(), strict=True))
        return graph

    def write_lattice(
        self, path: PathLike, *, keep: Drawn = "reduced", max_nodes: int = 30
    ) -> None:
        """Write the lattice as .graphml, .dot, .svg or .html."""
        check_complete(self.queries, "the lattice")
        check_not_input(path, self.inputs)
        write_lattice(self.queries, path, keep=keep, max_nodes=max_nodes)

    def to_frame(self) -> DataFrame:
        """A row for each query, with its counts and measures."""
        return Selection(self, np.arange(len(self))).to_frame()

    def columns(self, indexes: NDArray[np.intp]) -> Columns:
        return query_columns(self.queries, indexes)

    def __getstate__(self) -> dict[str, object]:
        return {name: value for name, value in vars(self).items() if name != "_closures"}

    def __len__(self) -> int:
        return len(self.queries)

    def __iter__(self) -> Iterator[Query]:
        return map(self._query, range(len(self)))

    @overload
    def __getitem__(self, index: int) -> Query: ...
    @overload
    def __getitem__(self, index: slice) -> list[Query]: ...
    def __getitem__(self, index: int | slice) -> Query | list[Query]:
        if isinstance(index, slice):
            return [self._query(number) for number in range(len(self))[index]]
        return self._query(range(len(self))[index])

    def __repr__(self) -> str:
        sizes = f"{counted(len(self), 'closed query')}, {counted(self.keys, 'key')}"
        return f"<Result: {sizes}, count ≥ {self.min_count}>"

    def _repr_html_(self) -> str:
        return html_table(self.select(top=ROWS).columns(), f"The best of {self._summary}")

    @property
    def _summary(self) -> str:
        return f"{len(self):,} closed queries, on {self.min_count} of {self.keys} keys or more"

    @cached_property
    def _closures(self) -> ClosureFinder:
        return ClosureFinder(self.queries)

    def _query(self, index: int) -> Query:
        queries = self.queries
        count, _, *classes = queries.tallies[index].tolist()
        texts = queries.texts_of(index)
        return Query(
            tuple(dict.fromkeys(texts)) if key_rows(queries) else texts,
            count,
            count / self.keys,
            dict(zip(self.classes, classes, strict=True)),
            queries.types_of(index),
            self.language.distinct,
        )


class Selection(Sequence[Query]):
    """Some queries of a result, in a chosen order. `indexes` are their places in the result."""

    def __init__(self, result: Result, indexes: NDArray[np.intp]) -> None:
        self.result = result
        self.indexes = indexes

    def columns(self) -> Columns:
        return self.result.columns(self.indexes)

    def to_frame(self) -> DataFrame:
        return DataFrame(self.columns()).set_index("id")

    def write_csv(self, stream: TextIO) -> None:
        write_csv(self.columns(), stream)

    def write_prolog(self, stream: TextIO) -> None:
        """Write a clause `mrdm_query(Id, Key...)` for each query."""
        stream.writelines(clause_lines(self.result.queries, self.indexes))

    def to_sql(self, dialect: str | None = None) -> list[str]:
        """For each query, a SELECT of the keys that it covers, on the tables that were read.

        `dialect` is by default that of their database or, for files and frames, `"duckdb"`.
        """
        return query_statements(self.result.queries, self.indexes, dialect)

    def write_lg(self, stream: TextIO) -> None:
        """Write the subgraphs of a result on graphs, in gSpan's format."""
        stream.writelines(lg_lines(self.result.queries, self.indexes))

    def __len__(self) -> int:
        return len(self.indexes)

    @overload
    def __getitem__(self, index: int) -> Query: ...
    @overload
    def __getitem__(self, index: slice) -> Selection: ...
    def __getitem__(self, index: int | slice) -> Query | Selection:
        if isinstance(index, slice):
            return Selection(self.result, self.indexes[index])
        return self.result[int(self.indexes[index])]

    def __repr__(self) -> str:
        return f"<Selection: {len(self):,} of {len(self.result):,} closed queries>"

    def _repr_html_(self) -> str:
        caption = f"{min(ROWS, len(self))} of {len(self):,} selected queries"
        return html_table(self[:ROWS].columns(), caption)


def read_result(path: PathLike) -> Result:
    """Read a result or findings that were saved. A cut-off or damaged file is an error."""
    queries = read_queries(path)
    if queries.header.kind == "findings":
        return Findings(read_findings(queries, path))
    if queries.header.kind != "result":
        raise MrdmError(f"{path} is a merge {queries.header.kind}, not a result")
    return Result(queries)
