"""Warnings of what makes a finding too good: the class under another name, and the future."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from mrdm.discovery.target import Target
from mrdm.errors import LimitError
from mrdm.grounding.derived.candidates import Candidates
from mrdm.grounding.derived.joins import Joins, Numbers
from mrdm.grounding.derived.proposals import date_of, is_to_many, paths_of, titles_of
from mrdm.logic.program import Program
from mrdm.logic.schema import ColumnRole
from mrdm.logic.sheets import MISSING, Cells, at_rows

_EXPLAINED = 0.95  # of the variance, or of the errors of the best guess
_FEWEST_KEYS = 10
_MOST_LABELS = 50  # more are names, as of a customer whose keys all have one class
_ROLES = ColumnRole.NUMBER, ColumnRole.DATE, ColumnRole.CATEGORY, ColumnRole.TEXT


def warn_of_restatements(candidates: Candidates, targets: Sequence[Target]) -> None:
    """Of the columns that have one cell for each key."""
    joins = candidates.joins
    names = [
        f"{table}.{title}"
        for table, title, cells, numbers in _columns(candidates)
        if any(_restates(cells, numbers, target) for target in targets)
    ]
    for name in dict.fromkeys(names):
        joins.program.log.warn_once(
            f"{name} all but restates the class. If it is not known before the class is, leave "
            f"it out with --ignore {name}"
        )


def warn_of_later_rows(program: Program, tables: Iterable[str]) -> None:
    """Of those of the tables whose rows mostly postdate the keys that reach them."""
    joins, used = Joins(program), set(tables)
    schema, key = joins.schema, joins.schema.key or ""
    if schema.as_of is not None or (start := date_of(schema, key)) is None:
        return
    for path in paths_of(schema)[1:]:
        if (table := path[-1].end) in used and (title := date_of(schema, table)) is not None:
            try:
                owners, rows = joins.joined(key, path)
            except LimitError:
                continue
            later = (joins.numbers(table, title)[rows] > joins.numbers(key, start)[owners]).sum()
            if 2 * later > len(rows):
                program.log.warn_once(
                    f"some of these queries rest on {table}, but {later:,} of the {len(rows):,} "
                    f"rows that keys reach there have a {table}.{title} after their {key}.{start}. "
                    f"To hide each key's future, add --as-of {key}.{start}",
                    f"the future in {table}",
                )


def warn_of_later_cells(program: Program, titles: Iterable[str]) -> None:
    """Of those dates in the key's own row that mostly lie ahead, which `--as-of` cannot hide."""
    joins = Joins(program)
    key, as_of = joins.schema.key or "", joins.schema.as_of
    if as_of is None or not joins.is_date(key, as_of):
        return
    for title in sorted({*titles} & {*titles_of(joins.schema, key, ColumnRole.DATE)}):
        if np.nansum(np.sign(joins.numbers(key, title) - joins.dates(key))) > 0:
            program.log.warn_once(
                f"some of these queries rest on {key}.{title}, which is mostly after "
                f"{key}.{as_of}. If it was not known by then, add --ignore {key}.{title}"
            )


def _columns(candidates: Candidates) -> Iterator[tuple[str, str, Cells, Numbers | None]]:
    joins, keys = candidates.joins, candidates.keys
    schema, key = joins.schema, joins.schema.key or ""
    for path in (path for path in paths_of(schema) if not is_to_many(path)):
        table, joined = path[-1].end if path else key, joins.joined(key, path)
        rows = np.full(len(joins.objects(key)), MISSING)
        rows[joined.owners] = joined.rows
        for title in titles_of(schema, table, *_ROLES):
            cells, numbers = at_rows(joins.cells(table, title), rows[keys]), None
            if schema.tables[table].columns[title].role in _ROLES[:2]:
                numbers = at_rows(joins.numbers(table, title), rows[keys])
            yield table, title, cells, numbers


def _restates(cells: Cells, numbers: Numbers | None, target: Target) -> bool:
    """By one cut, by its order, by its labels, or by being empty."""
    goal = target.levels
    if min(goal.astype(bool).sum(), (goal < goal.max()).sum()) < _FEWEST_KEYS:
        return False
    left = [_left_by_labels(cells == MISSING, goal)]
    if len(np.unique(cells)) <= _MOST_LABELS:
        left.append(_left_by_labels(cells, goal))
    if numbers is not None:
        order = np.argsort(numbers, kind="stable")
        _, places, sizes = np.unique(numbers[order], return_inverse=True, return_counts=True)
        if target.classes:
            left.append(_left_by_cut(np.bincount(places, goal[order]), sizes))
        elif len(sizes) > 1:
            left.append(
                1 - np.corrcoef((sizes.cumsum() - sizes / 2)[places], goal[order])[0, 1] ** 2
            )
    return bool(min(left) <= 1 - _EXPLAINED)


def _left_by_labels(labels: NDArray[np.generic], goal: NDArray[np.int64]) -> float:
    """The share of the variance that is left if each key gets the mean of the others like it."""
    places = np.unique(labels, return_inverse=True)[1]
    others, totals = np.bincount(places)[places] - 1, np.bincount(places, goal)[places] - goal
    guesses = np.where(others > 0, totals / others.clip(1), goal.mean())
    return float(np.mean((goal - guesses) ** 2) / goal.var())


def _left_by_cut(hits: NDArray[np.number], sizes: NDArray[np.intp]) -> float:
    """The errors of the best cut, as a share of those of always guessing the commoner side."""
    total, keys = hits.sum(), sizes.sum()
    errors = hits.cumsum() + (keys - total) - (sizes - hits).cumsum()
    return float(np.minimum(errors, keys - errors).min() / min(total, keys - total))
