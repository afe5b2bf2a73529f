"""Choose and order the queries that people read."""

from dataclasses import replace
from typing import Literal, TypeAliasType, get_args

import numpy as np
from numpy.typing import NDArray

from mrdm.errors import MrdmError
from mrdm.logic.constants import atom
from mrdm.logic.targets import Classes, find_classes
from mrdm.queries.batch import FIRST_CLASS
from mrdm.storage.queries import QuerySet
from mrdm.views.selection import maximal, reduced

type Keep = Literal["all", "reduced", "maximal"]
type Measure = Literal["count", "size", "wracc", "chi2", "lift"]
SEPARATIONS = ("wracc", "chi2", "lift")


def check_choice(name: str, value: object, choices: TypeAliasType) -> None:
    if value not in (words := get_args(choices.__value__)):
        raise MrdmError(f"{name} is one of {', '.join(words)}, not {value}")


def check_top(top: int) -> None:
    if top < 0:
        raise MrdmError(f"--top is {top}; give a number of rows, or 0 for all")


def check_complete(queries: QuerySet, what: str) -> None:
    if queries.header.kind == "findings":
        raise MrdmError(f"{what} needs all the queries of `mrdm mine`, and these are only findings")


def for_target(queries: QuerySet, target: Classes) -> QuerySet:
    """The same queries with two classes: the target, and the rest."""
    header = queries.header
    chosen = find_classes(target, list(header.classes))
    name, size = " or ".join(chosen), sum(header.classes[one] for one in chosen)
    hits = queries.class_counts[:, np.isin(list(header.classes), chosen)].sum(1)
    tallies = np.column_stack([queries.tallies[:, :FIRST_CLASS], hits, queries.counts - hits])
    others = [one for one in header.classes if one not in chosen]
    classes = {name: size, others[0] if len(others) == 1 else "the rest": header.keys - size}
    return replace(queries, header=replace(header, classes=classes), tallies=tallies)


def has_contrast(queries: QuerySet) -> bool:
    return sum(map(bool, queries.header.classes.values())) > 1


def default_measure(queries: QuerySet) -> Measure:
    return "wracc" if has_contrast(queries) else "count"


def scores(queries: QuerySet, measure: Measure, indexes: NDArray[np.intp]) -> NDArray[np.float64]:
    """`wracc` and `lift` are those of the class that the query favours most."""
    check_choice("--sort", measure, Measure)
    if measure not in SEPARATIONS:
        return (queries.counts if measure == "count" else queries.sizes + 1)[indexes].astype(float)
    if not has_contrast(queries):
        raise MrdmError(f"{measure} needs keys of two or more classes; sort by count or size")
    keys, counts = queries.header.keys, queries.counts[indexes].astype(float)
    classes = zip(queries.class_counts[indexes].T, queries.header.classes.values(), strict=True)
    # For each class: the keys that the query has, less those that chance would give it, times all.
    gains = [(own * float(keys) - counts * size, size) for own, size in classes if size]
    if measure == "wracc":
        values = np.max([gain for gain, _ in gains], axis=0) / keys**2
    elif measure == "lift":
        values = 1 + np.max([gain / (size * counts) for gain, size in gains], axis=0)
    else:
        spread = np.maximum(counts * (keys - counts), 1)
        values = np.sum([gain**2 / size for gain, size in gains], axis=0) / spread
    return np.asarray(values)


def select(
    queries: QuerySet,
    keep: Keep,
    measure: Measure | None,
    top: int,
    containing: str | None,
    target: Classes | None = None,
) -> NDArray[np.intp]:
    """The indexes of the best `top` queries, or of all with 0. Among equals, shorter ones lead.

    If no measure or predicate is asked for, the best are taken from queries that differ in their
    keys, as far as there are enough. With a `target`, only queries that favour it count.
    """
    check_choice("--keep", keep, Keep)
    check_top(top)
    if keep == "maximal":
        check_complete(queries, "--keep maximal")
    chosen = maximal(queries) if keep == "maximal" else np.ones(len(queries), bool)
    if containing is not None:
        chosen &= _containing(queries, containing)
    scored = queries if target is None else for_target(queries, target)
    if target is not None:
        size, _ = scored.header.classes.values()
        chosen &= scored.class_counts[:, 0] * queries.header.keys > queries.counts * size
    if queries.header.kind == "findings":
        own = np.flatnonzero(chosen)
        return (own if measure is None else _ranked(scored, measure, own))[: top or None]
    tiers = [chosen]
    if top and measure is None and containing is None and keep == "reduced":
        differs = varied(queries)
        tiers = [chosen & differs, chosen & ~differs]
    measure = measure or default_measure(queries)
    wanted = top or len(queries)
    found = np.empty(0, np.intp)
    for tier in tiers:
        ranked = _ranked(scored, measure, np.flatnonzero(tier))
        missing = wanted - len(found)
        more = _first_reduced(queries, ranked, missing) if keep == "reduced" else ranked[:missing]
        found = np.append(found, more)
        if len(found) == wanted:
            break
    return _ranked(scored, measure, np.sort(found))


def _ranked(queries: QuerySet, measure: Measure, indexes: NDArray[np.intp]) -> NDArray[np.intp]:
    return indexes[np.argsort(-scores(queries, measure, indexes), kind="stable")]


def _first_reduced(queries: QuerySet, ranked: NDArray[np.intp], wanted: int) -> NDArray[np.intp]:
    found, size = ranked[:0], 2 * wanted
    while len(found) < wanted and len(ranked):
        batch, ranked, size = ranked[:size], ranked[size:], 4 * size
        found = np.append(found, batch[reduced(queries, batch)])
    return found[:wanted]


def varied(queries: QuerySet) -> NDArray[np.bool_]:
    """One query for each set of keys or, where those are not known, for each tally."""
    if queries.features is not None:
        return queries.features
    tallies = queries.counts
    for column in queries.class_counts.T:
        tallies = tallies * 1_000_003 + column
    firsts = np.zeros(len(queries), bool)
    firsts[np.unique(tallies, return_index=True)[1]] = True
    return firsts


def _containing(queries: QuerySet, predicate: str) -> NDArray[np.bool_]:
    """Which queries have a literal of a predicate, given as `name` or `name/arity`."""
    bias = queries.header.language.bias
    name, _, arity = predicate.rpartition("/")
    spellings = {predicate, atom(predicate), f"{atom(name)}/{arity}"}
    known = sorted({mode.predicate for mode in (bias.key, *bias.modes)})
    wanted = {each for each in known if spellings & {each.name, str(each)}}
    if not wanted:
        raise MrdmError(
            f"there is no predicate {predicate}; there are {', '.join(map(str, known))}"
        )
    labels = np.array([label.predicate in wanted for label in queries.labels], bool)
    hits = np.cumulative_sum(labels[queries.literals[:, 0]][queries.members], include_initial=True)
    return np.asarray((np.diff(hits[queries.starts]) > 0) | (bias.key.predicate in wanted))
