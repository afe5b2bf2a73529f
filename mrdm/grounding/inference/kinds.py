"""Which columns hold objects, which become variables, and of what types."""

from collections import defaultdict
from collections.abc import Mapping

import numpy as np

from mrdm.grounding.inference.sharing import new_name, share_types
from mrdm.grounding.inference.survey import FEW, Column, Position, Survey
from mrdm.logic.constants import to_python
from mrdm.logic.program import Program
from mrdm.logic.sheets import Cells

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
    lookups = _lookups([one for one in named if one not in keys], named, free, survey)
    distinct = {one: survey.columns[one].distinct for one in (*known, *named) if one not in lookups}
    types = share_types(distinct, known, survey.facts, share=_SHARED)
    types |= _lookup_types(lookups, set(types.values()), survey)
    members = defaultdict(list)
    for position, kind in types.items():
        members[kind].append(position)
    ids = {kind: Column(pool(own, survey), survey.facts) for kind, own in members.items()}
    for position in sorted({*free} - {*named}):
        column = survey.columns[position]
        if fitting := [kind for kind in ids if _refers_to(column, ids[kind])]:
            members[min(fitting, key=lambda kind: len(ids[kind].distinct))].append(position)
    if any(survey.columns[one].is_whole for one in named):
        program.log.note("Whole numbers serve as ids, so check the types that `mrdm modes` prints")
        for own in members.values():
            _note_if_open(own, survey, program)
    return {
        position: kind
        for kind, own in members.items()
        if any(one in keys or one in known for one in own) or _are_objects(own, ids[kind], survey)
        for position in own
    }


def _note_if_open(positions: list[Position], survey: Survey, program: Program) -> None:
    """Students 1 to 20 and courses 1 to 20 look like one type, which `takes/2` joins to itself."""
    columns, predicates = survey.columns, [one.predicate for one in positions]
    joining = sorted({one for one in predicates if predicates.count(one) > 1})
    listing = [
        str(one.predicate)
        for one in positions
        if one.at == 0 and columns[one].is_whole and columns[one].is_unique
        if one.predicate not in joining
    ]
    if joining and len(listing) > 1:
        program.log.note(
            f"The numbers leave it open whether {' and '.join(listing[:4])} are about the same "
            f"things. They are taken as one type, which {joining[0]} joins to itself; if they are "
            "not, give each its own type in the file that `mrdm modes` prints"
        )


def pool(positions: list[Position], survey: Survey) -> Cells:
    """The different constants of these columns."""
    cells = np.concatenate([survey.columns[one].distinct for one in positions])
    return np.unique(cells, return_counts=True)[0]


def _lookups(
    candidates: list[Position], named: list[Position], free: list[Position], survey: Survey
) -> list[Position]:
    """Short tables that number their own rows, such as courses 1 to 6 beside students 1 to 30.

    The sign is a later argument of some predicate that takes just those numbers.
    """
    columns = survey.columns
    wholes = [columns[one] for one in named if columns[one].is_whole]
    widest = max(wholes, key=lambda column: np.ptp(column.numbers), default=None)
    later = [one for one in free if one not in named and columns[one].is_whole]
    return [
        one
        for one in candidates
        if widest
        and one.predicate.arity > 1
        and columns[one].is_whole
        and columns[one].is_unique
        and len(columns[one].distinct) > 2
        and not _refers_to(columns[one], widest)
        and any(
            other.predicate != one.predicate
            and _refers_to(columns[other], columns[one])
            and columns[one].share_in(columns[other].distinct) >= _SPREAD
            for other in later
        )
    ]


def _lookup_types(lookups: list[Position], taken: set[str], survey: Survey) -> dict[Position, str]:
    names: dict[bytes, str] = {}
    for one in lookups:
        if (ids := survey.columns[one].distinct.tobytes()) not in names:
            names[ids] = new_name(str(to_python(one.predicate.name)), taken)
    return {one: names[survey.columns[one].distinct.tobytes()] for one in lookups}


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
