"""Types, from how columns share constants."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from mrdm.grounding.inference.survey import Position
from mrdm.logic.constants import atom, to_python
from mrdm.logic.facts import Facts
from mrdm.logic.sheets import Cells

_NOBODY = -1


def share_types(
    columns: Mapping[Position, Cells],
    known: Mapping[Position, str],
    facts: Facts,
    *,
    share: float,
    ties: Iterable[tuple[Position, Position]] = (),
) -> dict[Position, str]:
    """A type for each column, which is given as its different constants.

    Columns have one type if they are tied, or if more than `share` of the smaller one is in the
    other. Two `known` types never become one. Of equal columns, the first names the type.
    """
    groups = _Groups(known)
    for one, other in ties:
        groups.unite(one, other)
    order = sorted(columns, key=lambda one: (one not in known, -len(columns[one])))
    owners = np.full(len(facts.constants()), _NOBODY)
    for index, position in enumerate(order):
        cells = columns[position]
        earlier = owners[cells]
        shared: Counter[Position] = Counter()
        found, counts = np.unique(earlier, return_counts=True)
        for owner, count in zip(found.tolist(), counts.tolist(), strict=True):
            if owner != _NOBODY:
                shared[groups.root(order[owner])] += count
        for root, count in shared.most_common():
            if count > share * min(len(cells), len(columns.get(root, cells))):
                groups.unite(root, position)
        owners[cells[earlier == _NOBODY]] = index

    members = defaultdict(list)
    for position in order:
        members[groups.root(position)].append(position)
    taken = set(known.values())
    types: dict[Position, str] = {}
    for root, own in members.items():
        name = known.get(root) or new_name(_describe(own, columns, facts), taken)
        types |= dict.fromkeys(own, name)
    return types


def new_name(stem: str, taken: set[str]) -> str:
    """An atom that is not `taken`, and is from now on."""
    name, count = atom(stem), 1
    while name in taken:
        count += 1
        name = atom(f"{stem}_{count}")
    taken.add(name)
    return name


class _Groups:
    """Union-find, in which a column of known type stays the root of its group."""

    def __init__(self, known: Mapping[Position, str]) -> None:
        first: dict[str, Position] = {}
        self._known = known
        self._parents = {one: first.setdefault(name, one) for one, name in known.items()}

    def root(self, position: Position) -> Position:
        while (parent := self._parents.get(position, position)) != position:
            position = parent
        return position

    def unite(self, one: Position, other: Position) -> None:
        one, other = self.root(one), self.root(other)
        if other not in self._known:
            self._parents[other] = one
        elif one not in self._known:
            self._parents[one] = other


def _describe(own: Sequence[Position], columns: Mapping[Position, Cells], facts: Facts) -> str:
    """What ids such as person12 start with, or else the predicate with most of the constants."""
    largest = max(own, key=lambda one: len(columns[one]))
    ids = facts.spell(columns[largest]).tolist()
    stems = {one.rstrip("0123456789_") for one in (min(ids), max(ids))} if len(ids) > 1 else set()
    if len(stems) == 1 and re.fullmatch("[a-z]{3,}", stem := str(stems.pop())):
        return stem
    name = str(to_python(largest.predicate.name))
    if not name[0].isalpha():
        return "value"
    return name if largest.at == 0 else f"{name}_{largest.at + 1}"
