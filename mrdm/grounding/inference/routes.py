"""In which direction each relation is followed: away from the key, and around hubs."""

import heapq
from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property
from math import log2
from typing import NamedTuple

import numpy as np

from mrdm.grounding.inference.survey import Position, Survey
from mrdm.logic.facts import first_rows
from mrdm.logic.literals import Predicate
from mrdm.logic.sheets import Cells, among

HUB = 30
"""A relation is followed in a second direction only if that gives at most so many rows a value."""


class Route(NamedTuple):
    """The last step on the way to a type, from `start` to `end` of one relation."""

    cost: float
    steps: int
    kind: str
    start: Position | None = None
    end: Position | None = None


class Routes:
    """`keys` has the constants of the keys, by type."""

    def __init__(
        self, survey: Survey, types: Mapping[Position, str], keys: Mapping[str, Cells]
    ) -> None:
        self._survey, self._types, self._keys = survey, types, keys
        self.objects: dict[Predicate, list[Position]] = defaultdict(list)
        self._of_type: dict[str, list[Position]] = defaultdict(list)
        for position in sorted(types):
            self.objects[position.predicate].append(position)
            self._of_type[types[position]].append(position)
        self.reached = self._cheapest()

    def is_shared(self, kind: str) -> bool:
        """Whether many objects nearer to the key lead to one of this type."""
        end = self.reached[kind].end
        return end is not None and not self._survey.columns[end].is_unique

    def entries(self, predicate: Predicate) -> list[Position]:
        """The arguments by which a relation may be entered, each the `+` of one mode."""
        own = [one for one in self.objects[predicate] if self._types[one] in self.reached]
        if not own:
            return []
        parents = {self._parent(self._types[one]) for one in own}
        first = min(
            own,
            key=lambda one: (
                self._types[one] not in self._keys,
                self._types[one] not in parents,
                self._fan_out(one),
            ),
        )
        return [
            one
            for one in own
            if one == first or (self._fan_out(one) <= HUB and self._leads_on(one, first))
        ]

    def _cheapest(self) -> dict[str, Route]:
        """Dijkstra's search, in which a step costs more the more answers it multiplies."""
        reached: dict[str, Route] = {}
        waiting = [Route(0, 0, kind) for kind in sorted(self._keys)]
        while waiting:
            route = heapq.heappop(waiting)
            if reached.setdefault(route.kind, route) is not route:
                continue
            for start in self._of_type[route.kind]:
                cost = route.cost + 1 + log2(self._fan_out(start))
                for end in self.objects[start.predicate]:
                    if (kind := self._types[end]) not in reached:
                        heapq.heappush(waiting, Route(cost, route.steps + 1, kind, start, end))
        return reached

    def _parent(self, kind: str) -> str | None:
        start = self.reached[kind].start
        return start and self._types[start]

    def _fan_out(self, position: Position) -> float:
        return self._survey.columns[position].fan_out

    def _leads_on(self, entry: Position, back: Position) -> bool:
        """Whether the way from `entry` to `back` ends elsewhere than where it came from."""
        kind, back_kind = self._types[entry], self._types[back]
        if kind == back_kind:
            return True
        columns = self._survey.columns
        if back_kind in self._keys:  # from a student's paper to a professor
            is_other = ~among(columns[back].cells, self._keys[back_kind])
            beside = self._beside_keys.get(kind)
            if beside is not None and among(columns[entry].cells[is_other], beside).any():
                return True
        if self._parent(kind) != back_kind or not columns[entry].is_unique:
            return False
        pairs = [  # from a bond to its other atom
            np.column_stack([columns[one].cells, columns[other].cells])
            for one in self._of_type[kind]
            for other in self.objects[one.predicate]
            if self._types[other] == back_kind and columns[one].is_unique
        ]
        both = np.concatenate(pairs)
        return len(pairs) > 1 and len(first_rows(both)) > len(first_rows(both[:, :1]))

    @cached_property
    def _beside_keys(self) -> dict[str, Cells]:
        """For each type, the objects that stand in one fact with a key."""
        columns, found = self._survey.columns, defaultdict(list)
        for kind, keys in self._keys.items():
            for start in self._of_type[kind]:
                for end in self.objects[start.predicate]:
                    if end != start:
                        rows = among(columns[start].cells, keys)
                        found[self._types[end]].append(columns[end].cells[rows])
        return {kind: np.concatenate(parts) for kind, parts in found.items()}
