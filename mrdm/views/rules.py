"""Rules: query extensions (Dehaspe and Toivonen's WARMR), and rules that predict a class."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import islice
from typing import Any, Literal, NamedTuple, overload

import numpy as np
from numpy.typing import NDArray
lazy from pandas import DataFrame

from mrdm.errors import MrdmError
from mrdm.logic.targets import Classes
from mrdm.logic.threshold import Share, parse_share
from mrdm.matching.containment import QueryIndex
from mrdm.matching.extensions import ConclusionCounter, Conclusions, Extender
from mrdm.runtime.buffers import Buffer
from mrdm.runtime.chunks import hire, in_chunks
from mrdm.storage.queries import QuerySet
from mrdm.storage.segments import gather_segments
from mrdm.views.covers import cover_edges
from mrdm.views.display import is_trivial, lines_of, only, shown_texts
from mrdm.views.listing import Columns
from mrdm.views.notebook import ROWS, html_table
from mrdm.views.ranking import check_choice, check_complete, check_top, for_target, has_contrast
from mrdm.views.selection import reduced

type Kind = Literal["all", "extension", "class"]
type Order = Literal["leverage", "confidence", "lift", "support"]
type Indexes = NDArray[np.intp]


@dataclass(frozen=True)
class Rule:
    """Of the keys that the premise covers, a share `confidence` has the conclusion too.

    Those are `count` keys, a share `support` of all. `lift` is the confidence over the support of
    the conclusion alone. `general` and `specific` are the indexes of the premise and of the whole
    rule in the result; in a class rule they are the same.
    """

    kind: str
    premise: str
    conclusion: str
    count: int
    support: float
    confidence: float
    lift: float
    general: int
    specific: int

    def __str__(self) -> str:
        return f"{self.premise} => {self.conclusion}"


class _Found(NamedTuple):
    """`label` is a class, or -1. `prior` is the number of keys that have the conclusion."""

    general: Indexes
    specific: Indexes
    label: Indexes
    hits: NDArray[np.int64]
    prior: NDArray[np.int64]


class Rules(Sequence[Rule]):
    """Class rules, then extensions, the best first. `total` counts those cut off by `top` too."""

    def __init__(self, columns: Columns, total: int) -> None:
        self.columns = columns
        self.total = total

    def to_frame(self) -> DataFrame:
        return DataFrame(self.columns)

    def __len__(self) -> int:
        return len(self.columns["kind"])

    def __iter__(self) -> Iterator[Rule]:
        return map(Rule, *self.columns.values(), strict=True)

    @overload
    def __getitem__(self, index: int) -> Rule: ...
    @overload
    def __getitem__(self, index: slice) -> list[Rule]: ...
    def __getitem__(self, index: int | slice) -> Rule | list[Rule]:
        cells: list[Any] = [column[index] for column in self.columns.values()]
        return list(map(Rule, *cells, strict=True)) if isinstance(index, slice) else Rule(*cells)

    def __repr__(self) -> str:
        return f"<Rules: {len(self):,} of {self.total:,}>"

    def _repr_html_(self) -> str:
        return html_table(self.columns, f"{min(ROWS, len(self))} of {self.total:,} rules")


def find_rules(
    queries: QuerySet,
    min_confidence: Share,
    kind: Kind,
    sort: Order,
    top: int,
    target: Classes | None = None,
) -> Rules:
    """The rules whose specific query is reduced; any other only repeats one, or says nothing."""
    check_choice("--kind", kind, Kind)
    check_choice("--sort", sort, Order)
    check_top(top)
    check_complete(queries, "finding rules")
    least = parse_confidence(min_confidence)
    if target is not None:
        if kind == "extension":
            raise MrdmError("--target chooses among class rules; leave out --kind extension")
        queries, kind = for_target(queries, target), "class"
    if kind == "class" and not has_contrast(queries):
        raise MrdmError("class rules need keys of two or more classes")
    is_reduced = reduced(queries)
    edges = np.empty((0, 2), np.intp) if kind == "class" else cover_edges(queries, least)
    pairs = edges[is_reduced[edges[:, 1]]]
    priors, is_added = _conclusions(queries, pairs)
    general, specific = pairs.T
    parts = [
        _Found(
            general,
            specific,
            np.full(len(pairs), -1),
            queries.counts[specific],
            priors,
        )
    ]
    if kind != "extension" and has_contrast(queries):
        parts += islice(_class_rules(queries, is_reduced, least), None if target is None else 1)
    found = _Found(*map(np.concatenate, zip(*parts, strict=True)))
    confidence = found.hits / queries.counts[found.general]
    chance = queries.counts[found.general] * found.prior
    figures = {
        "count": found.hits,
        "support": found.hits / queries.header.keys,
        "confidence": confidence,
        "lift": found.hits * queries.header.keys / chance,
    }
    score = found.hits * queries.header.keys - chance if sort == "leverage" else figures[sort]
    order = np.lexsort((found.specific, -confidence, -found.hits, -score))
    if top:  # rules with the very same figures are mostly about the same keys, so they come last
        figures_of = np.column_stack([queries.counts[found.general], found.hits, found.label])
        is_repeat = np.ones(len(order), bool)
        is_repeat[np.unique(figures_of[order], axis=0, return_index=True)[1]] = False
        places = np.argsort(is_repeat, kind="stable")
        is_class = found.label[order[places]] >= 0
        order = order[np.sort(np.append(places[is_class][:top], places[~is_class][:top]))]
    predicts = found.label[order] >= 0
    order = np.append(order[predicts], order[~predicts])
    columns = _texts(queries, found, is_added, order)
    figures |= {"general": found.general, "specific": found.specific}
    columns |= {name: values[order].tolist() for name, values in figures.items()}
    return Rules(columns, len(confidence))


def parse_confidence(value: Share) -> Fraction:
    text = str(value).strip()
    try:
        number = float(value if isinstance(value, Fraction) else text.removesuffix("%"))
        if number == 0 or (number == 1 and not text.endswith("%")):
            return Fraction(number)
        return parse_share(value)
    except ValueError, MrdmError:
        raise MrdmError(f"--min-confidence takes a share such as 80% or 0.8, not {text}") from None


def _reach(
    hits: NDArray[np.int64], counts: NDArray[np.int64], least: Fraction
) -> NDArray[np.bool_]:
    """Compared exactly: 7 of 10 reaches 70%."""
    totals, places = np.unique(counts, return_inverse=True)
    needed = [max(1, -(-total * least // 1)) for total in totals.tolist()]
    return hits >= np.array(needed, np.int64)[places]


def _conclusions(queries: QuerySet, pairs: Indexes) -> tuple[NDArray[np.int64], NDArray[np.bool_]]:
    """The count of each conclusion, and for each specific literal whether it is in that."""
    indexed = QueryIndex(queries)
    conclusions, extenders = (
        Conclusions(indexed),
        hire(partial(Extender, indexed, Buffer.of(pairs))),
    )
    found, is_added = zip(*in_chunks(extenders, 0, len(pairs)), strict=True)
    for chunk in found:
        conclusions.add(chunk)
    conclusions.seal()
    counts = np.zeros(conclusions.size + 1, np.int64)
    for variables in conclusions.packs:
        alike = Buffer.of(np.flatnonzero(queries.variables == variables))
        counters = hire(partial(ConclusionCounter, conclusions, variables, alike))
        for own in set(in_chunks(counters, 0, alike.size)):
            counts[:-1] = np.maximum(counts[:-1], own.to_array())
    priors = np.maximum(counts[conclusions.numbers.to_array()], queries.counts[pairs[:, 1]])
    return priors, np.concatenate(is_added)


def _class_rules(
    queries: QuerySet, is_reduced: NDArray[np.bool_], least: Fraction
) -> Iterator[_Found]:
    for label, size in enumerate(queries.header.classes.values()):
        hits = queries.class_counts[:, label]
        own = np.flatnonzero(is_reduced & _reach(hits, queries.counts, least))
        yield _Found(own, own, np.full(len(own), label), hits[own], np.full(len(own), size))


def _texts(
    queries: QuerySet, found: _Found, is_added: NDArray[np.bool_], order: Indexes
) -> Columns:
    """Both sides of an extension are cut from the specific query, so their variables agree."""
    labels = found.label[order]
    extensions, predictions = order[labels < 0], order[labels >= 0]
    starts = np.cumulative_sum(queries.sizes[found.specific[found.label < 0]], include_initial=True)
    added = gather_segments(is_added, starts, extensions)[0]
    whole = queries.take(found.specific[extensions])
    before = only(whole, ~added)
    premises, conclusions = np.empty((2, len(order)), object)
    premises[labels < 0] = lines_of(
        only(before, ~is_trivial(queries, before)), str(queries.key_atom)
    )
    news = lines_of(only(whole, added & ~is_trivial(queries, whole)), "")
    conclusions[labels < 0] = [line.removeprefix(", ") for line in news]
    premises[labels >= 0] = shown_texts(queries, found.general[predictions])
    conclusions[labels >= 0] = np.array(list(queries.header.classes), object)[labels[labels >= 0]]
    kinds = np.where(labels < 0, "extension", "class")
    return {
        "kind": kinds.tolist(),
        "premise": premises.tolist(),
        "conclusion": conclusions.tolist(),
    }
