"""Which columns hold objects, which become variables, and of what types."""

from collections import defaultdict
from collections.abc import Mapping

import numpy as np

from mrdm.inference.sharing import share_types
from mrdm.inference.survey import FEW, Column, Position, Survey
from mrdm.program import Program
from mrdm.sheets import Cells

_SHARED = 0.2
_CONTAINED = 0.95
_SPREAD = 0.8


def object_types(
    survey: Survey, keys: Mapping[Position, str | None], program: Program
) -> dict[Position, str]:
    """The type of each column of objects. `keys` are the key's columns, with any declared type."""
    stated = {
        Position(predicate, at): kind
        for predicate, kinds in program.column_types.items()
        for at, kind in enumerate(kinds)
    }
    known = {
        one: kind for one, kind in {**keys, **stated}.items() if kind and one in survey.columns
    }
    free = [one for one in survey.columns if one not in stated]
    if not free:
        return known
    # Equal numbers are no sign of one type, except where ids stand: first, or in the key.
    named = [
        one
        for one in free
        if one in keys
        or not len(survey.columns[one].numbers)
        or (one.at == 0 and survey.columns[one].is_whole)
    ]
    named.sort(key=lambda one: (one not in keys, one.predicate.arity))
    distinct = {one: survey.columns[one].distinct for one in (*known, *named)}
    types = share_types(distinct, known, survey.facts, share=_SHARED)
    members = defaultdict(list)
    for position, kind in types.items():
        members[kind].append(position)
    ids = {kind: Column(pool(own, survey), survey.facts) for kind, own in members.items()}
    for position in sorted({*free} - {*named}):
        column = survey.columns[position]
        if fitting := [kind for kind in ids if _refers_to(column, ids[kind])]:
            members[min(fitting, key=lambda kind: len(ids[kind].distinct))].append(position)
    if any(survey.columns[one].is_whole for one in named):
        program.note("Whole numbers serve as ids, so check the types that `mrdm modes` prints")
    return {
        position: kind
        for kind, own in members.items()
        if any(one in keys or one in known for one in own) or _are_objects(own, ids[kind], survey)
        for position in own
    }


def pool(positions: list[Position], survey: Survey) -> Cells:
    """The different constants of these columns."""
    cells = np.concatenate([survey.columns[one].distinct for one in positions])
    return np.unique(cells, return_counts=True)[0]


def _refers_to(column: Column, ids: Column) -> bool:
    """Whether whole numbers are among the ids, and range over them as ages or codes would not."""
    if not (column.is_whole and ids.is_whole) or column.share_in(ids.distinct) < _CONTAINED:
        return False
    return bool(np.ptp(column.numbers) >= _SPREAD * np.ptp(ids.numbers))


def _are_objects(positions: list[Position], ids: Column, survey: Survey) -> bool:
    """Objects join columns, and are many or have something said about them. The rest are values."""
    size = len(ids.distinct)
    telling = [
        one
        for one in positions
        if one.predicate.arity > 1 or len(survey.columns[one].distinct) < size
    ]
    is_described = any(one.at == 0 for one in telling)
    if len(telling) > 1:
        return is_described or size > 2 * FEW
    return is_described and (ids.has_many or survey.columns[telling[0]].is_unique)
