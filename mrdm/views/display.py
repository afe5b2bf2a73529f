"""Queries as people see them: without the literals that others make trivial.

`atm(A,B,c,_,_)` makes `atm(A,B,_,_,_)` trivial, and `gteq(C,2)` makes `gteq(C,1)` trivial.
"""

from collections import defaultdict
from dataclasses import replace
from itertools import product
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from mrdm.logic.constants import numeric_value
from mrdm.logic.labels import label_of, literal_of
from mrdm.logic.literals import Literal
from mrdm.logic.modes import Mode, Role
from mrdm.storage.queries import QuerySet
from mrdm.storage.segments import Joiner, gather_segments

_IMPLIED: WeakKeyDictionary[QuerySet, tuple[NDArray[np.int32], NDArray[np.intp]]] = (
    WeakKeyDictionary()
)
_KEY_ROWS: WeakKeyDictionary[QuerySet, list[int]] = WeakKeyDictionary()


def shown_literals(queries: QuerySet, index: int) -> tuple[Literal, ...]:
    """The key atom and the literals of one query that are not trivial."""
    members = [row for row in queries.members_of(index) if row not in key_rows(queries)]
    implied, starts = _implied(queries)
    if len(implied):
        hidden = {row for own in members for row in implied[starts[own] : starts[own + 1]].tolist()}
        members = [row for row in members if row not in hidden]
    rows = queries.literals[members].tolist()
    return queries.key_atom, *(literal_of(queries.labels[row[0]], row[1:]) for row in rows)


def shown_texts(queries: QuerySet, indexes: NDArray[np.intp]) -> list[str]:
    """Each of these queries as one line."""
    part = queries.take(indexes)
    return lines_of(only(part, ~is_trivial(queries, part)), str(queries.key_atom))


def without_trivial(queries: QuerySet) -> QuerySet:
    return only(queries, ~is_trivial(queries, queries))


def is_trivial(queries: QuerySet, part: QuerySet) -> NDArray[np.bool_]:
    """For each member of `part`, which was taken from `queries`."""
    implied, starts = _implied(queries)
    repeats_key = np.isin(part.members, key_rows(queries))
    if not len(implied):
        return repeats_key
    offsets = np.repeat(np.arange(len(part)) * len(queries.literals), part.sizes)
    rows, ends = gather_segments(implied, starts, part.members)
    return repeats_key | np.isin(offsets + part.members, np.repeat(offsets, np.diff(ends)) + rows)


def key_rows(queries: QuerySet) -> list[int]:
    """The rows of the literals that just repeat the key atom, where that is a body literal too.

    Examples need not be facts of their predicate, and then such a literal says something.
    """
    if queries not in _KEY_ROWS:
        key, header, rows = queries.key_atom, queries.header, []
        if any(mode.predicate == key.predicate for mode in header.language.bias.modes):
            rows = [row for row, literal in enumerate(queries.literal_objects) if literal == key]
        if rows and header.classes:
            of_all = queries.take(np.flatnonzero(queries.tallies[:, 0] == header.keys))
            rows *= bool(np.isin(rows, of_all.members).any())
        _KEY_ROWS[queries] = rows
    return _KEY_ROWS[queries]


def only(queries: QuerySet, keep: NDArray[np.bool_]) -> QuerySet:
    """The queries with only these of their members. They are for showing, and no longer closed."""
    starts = np.cumulative_sum(keep, dtype=np.int64, include_initial=True)[queries.starts]
    return replace(queries, members=queries.members[keep], starts=starts)


def lines_of(queries: QuerySet, head: str) -> list[str]:
    """For each query, `head` and then a comma and a space before each literal."""
    texts = [b""] * len(queries.literals)
    for row in np.flatnonzero(np.bincount(queries.members)).tolist():
        label, *variables = queries.literals[row].tolist()
        texts[row] = f", {literal_of(queries.labels[label], variables)}".encode()
    ends = [b"\n"] * len(queries)
    joined = Joiner(texts).join(head.encode(), queries.members, queries.sizes, ends)
    return joined.decode().split("\n")[:-1]


def _implied(queries: QuerySet) -> tuple[NDArray[np.int32], NDArray[np.intp]]:
    """Row i of the literals makes the rows `implied[starts[i]:starts[i + 1]]` trivial."""
    if queries.header.language.max_literals:  # a short form has no literal to spare
        return np.empty(0, np.int32), np.zeros(len(queries.literals) + 1, np.intp)
    if queries not in _IMPLIED:
        found = _projections(queries)
        for mode in queries.header.language.bias.cut_points:
            found += _weaker_thresholds(queries, mode)
        rows, implied = np.array(sorted(found), np.int32).reshape(-1, 2).T
        _IMPLIED[queries] = implied, np.searchsorted(rows, np.arange(len(queries.literals) + 1))
    return _IMPLIED[queries]


def _projections(queries: QuerySet) -> list[tuple[int, int]]:
    """Pairs of a row and a row that has `_` in place of some of its arguments."""
    blanks = defaultdict(set)
    for mode in queries.header.language.bias.modes:
        blanks[mode.predicate].add(tuple(slot.role is Role.IGNORED for slot in mode.slots))
    if all(len(shapes) == 1 for shapes in blanks.values()):
        return []
    rows = defaultdict(list)
    for row, literal in enumerate(queries.literal_objects):
        rows[literal].append(row)
    found: list[tuple[int, int]] = []
    for row, literal in enumerate(queries.literal_objects):
        for shape in blanks[literal.predicate]:
            args = tuple(
                None if blank else arg for arg, blank in zip(literal.args, shape, strict=True)
            )
            if args != literal.args:
                found += ((row, other) for other in rows.get(Literal(literal.name, args), ()))
    return found


def _weaker_thresholds(queries: QuerySet, mode: Mode) -> list[tuple[int, int]]:
    """Pairs of a row and the next weaker one, if the result shows the mode to be one-sided."""
    ladder = _ladder(queries, mode)
    rungs = np.full(len(queries.labels), -1)
    rungs[ladder] = np.arange(len(ladder))
    rows = defaultdict(list)  # a literal may have several
    for row, literal in enumerate(queries.literals.tolist()):
        rows[tuple(literal)].append(row)
    same, weaker = np.full((2, len(queries.literals)), -1)
    found: list[tuple[int, int]] = []
    for (label, *variables), own in rows.items():
        same[own] = own[0]
        if rungs[label] > 0 and (others := rows.get((ladder[rungs[label] - 1], *variables))):
            weaker[own] = others[0]
            found += product(own, others)
    member_rungs = rungs[queries.literals[queries.members, 0]]
    offsets = np.repeat(np.arange(len(queries)) * (len(weaker) + 1), queries.sizes)
    wanted = (offsets + weaker[queries.members])[member_rungs > 0]
    held = (offsets + same[queries.members])[member_rungs >= 0]
    return found if np.isin(wanted, held).all() else []


def _ladder(queries: QuerySet, mode: Mode) -> list[int]:
    """The labels of a threshold mode that are in use, from the end that is used more."""
    uses = np.bincount(queries.literals[queries.members, 0], minlength=len(queries.labels))
    numbers = {label: number for number, label in enumerate(queries.labels) if uses[number]}
    points = queries.header.language.bias.cut_points[mode]
    values = sorted(
        (value, point) for point in points if (value := numeric_value(point)) is not None
    )
    labels = (label_of(mode, [point]) for _, point in values)
    ladder = [numbers[label] for label in labels if label in numbers]
    if not ladder or uses[ladder[0]] == uses[ladder[-1]]:
        return []
    return ladder if uses[ladder[0]] > uses[ladder[-1]] else ladder[::-1]
