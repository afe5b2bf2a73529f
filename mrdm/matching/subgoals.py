"""Factorise the queries whose answers multiply, so that `joining` counts without listing them.

    holder(A,B), order(B,C), paid(C), ticket(B,D)

A *subgoal* binds one variable, and calls a subgoal for each part that is then left on its own:

    g0(A) = the sum of g1(B) * g2(B), over each B with holder(A,B)
    g1(B) = the number of C with order(B,C) and paid(C)
    g2(B) = the number of D with ticket(B,D)

A subgoal takes only the variables that it needs, so all the keys that reach one B share g1(B), and
so do all queries. See Olteanu and Závodný, "Size Bounds for Factorised Representations of Query
Results", 2015.
"""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from math import inf
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mrdm.logic.facts import row_codes
from mrdm.logic.labels import variable_types
from mrdm.logic.relations import Table
from mrdm.runtime.sorting import stable_order
from mrdm.storage.queries import QuerySet

_MOST_MERGERS = 52  # those of five variables of one type
type Atom = tuple[int, tuple[int, ...]]
"""A label and its variables."""


class Lookup(NamedTuple):
    """The facts of a label, as a set of objects in the `sought` slots for those in the `given`."""

    label: int
    given: tuple[int, ...]
    sought: tuple[int, ...]


class Call(NamedTuple):
    """`arguments` has a bit for each of the caller's variables that is passed on.

    It `may_repeat` unless those are all of them.
    """

    subgoal: int
    arguments: int
    may_repeat: bool
    weight: int = 1


class Subgoal(NamedTuple):
    """Its variables are numbered from 0: `arity` arguments, and then its own.

    That ranges over what all `sources` have, each a lookup and the variables that are given to it,
    less the objects of the variables that are `unequal`. Without sources it has no variable of its
    own. It multiplies the counts of its calls or, if it `adds`, sums them by their weights.
    """

    arity: int
    sources: tuple[tuple[int, ...], ...]
    calls: tuple[Call, ...] = ()
    unequal: int = 0
    adds: bool = False


class Factoriser:
    """Numbers the different subgoals and lookups of all the queries that are added."""

    def __init__(self, queries: QuerySet, fans: NDArray[np.float64], *, counting: bool) -> None:
        """`fans` are those of `Instance.fans`."""
        language = queries.header.language
        self.subgoals: dict[Subgoal, int] = {}
        self.lookups: dict[Lookup, int] = {}
        self._distinct, self.counting = language.distinct, counting
        self._key_types = variable_types(language.bias.key)
        self._labels, self._stride = queries.labels, queries.literals.shape[1]
        self._fans = fans.reshape(-1, self._stride)
        self._roots: dict[bytes, int] = {}

    def add(self, literals: Table) -> int:
        """The subgoal that counts a key's answers to these literals."""
        name = literals.tobytes()
        if name not in self._roots:
            types, atoms = dict(enumerate(self._key_types)), []
            for label, *cells in literals.reshape(-1, self._stride).tolist():
                own = variable_types(self._labels[label])
                types.update(zip(cells, own, strict=False))
                atoms.append((label, tuple(cells[: len(own)])))
            self._roots[name] = self._root(atoms, types)
        return self._roots[name]

    def sorted_rows(self, facts: Table) -> Iterator[Table]:
        """For each lookup, rows of the given objects and one that is sought, or else 0."""
        facts = facts.take(stable_order(facts[:, 0]), axis=0)
        starts = np.searchsorted(facts[:, 0], np.arange(len(self._labels) + 1))
        for label, given, sought in self.lookups:
            own = facts[starts[label] : starts[label + 1], 1:]
            for slot in sought[1:]:
                own = own[own[:, slot] == own[:, sought[0]]]
            last = own[:, sought[0]] if sought else np.zeros(len(own), np.int32)
            rows = np.column_stack([own[:, list(given)], last])
            yield rows.take(stable_order(row_codes(rows)), axis=0)

    def _root(self, atoms: Sequence[Atom], types: dict[int, str]) -> int:
        """Variables that must differ tie their parts together. Inclusion and exclusion unties them:
        the pairs of a B and another C are all pairs, less those in which C is B."""
        if not self._distinct:
            return self._product(atoms, {})
        arity = len(self._key_types)
        mergers = _mergers(types, arity) if self.counting else []
        if not mergers or len(set(self._key_types)) < arity:  # a key may have one object twice
            return self._product(atoms, types)
        calls = []
        for names, weight in mergers:
            merged = {(label, tuple(map(names.__getitem__, own))) for label, own in atoms}
            calls.append(Call(self._product(sorted(merged), {}), 2**arity - 1, False, weight))
        return _number(Subgoal(arity, (), tuple(calls), adds=True), self.subgoals)

    def _product(self, atoms: Sequence[Atom], types: dict[int, str]) -> int:
        key = list(range(len(self._key_types)))
        calls = [self._test(atom, key) for atom in atoms if set(atom[1]) <= set(key)]
        calls += self._calls(atoms, key, types)
        shared = tuple(call._replace(may_repeat=True) for call in calls)
        return _number(Subgoal(len(key), (), shared), self.subgoals)

    def _test(self, atom: Atom, key: list[int]) -> Call:
        source = self._source(atom, key, -1)
        return Call(_number(Subgoal(len(key), (source,)), self.subgoals), 2 ** len(key) - 1, False)

    def _calls(self, atoms: Sequence[Atom], bound: list[int], types: dict[int, str]) -> list[Call]:
        """One for each part that is left. Variables with the same one of `types` must differ."""
        calls = []
        left = {variable for _, variables in atoms for variable in variables} - set(bound)
        while left:
            part: set[int] = set()
            near = {min(left)}
            while part != near & left:
                part = near & left
                inside = [atom for atom in atoms if part.intersection(atom[1])]
                taken = {types.get(variable) for variable in part}
                near = {variable for variable, name in types.items() if name in taken}
                near.update(*(variables for _, variables in inside))
            left -= part
            subgoal = self._subgoal(inside, [one for one in bound if one in near], part, types)
            calls.append(_call(subgoal, bound, near))
        return sorted(calls)

    def _subgoal(
        self, atoms: Sequence[Atom], bound: list[int], free: set[int], types: dict[int, str]
    ) -> int:
        own = min(free, key=lambda variable: (self._fan(atoms, bound, variable), variable))
        sources = {
            self._source(atom, bound, own)
            for atom in atoms
            if own in atom[1] and (set(atom[1]) == {own} or set(atom[1]).intersection(bound))
        }
        rivals = {one for one in bound if types and types[one] == types[own]}
        calls = tuple(self._calls(atoms, [*bound, own], types))
        subgoal = Subgoal(len(bound), tuple(sorted(sources)), calls, _mask(bound, rivals))
        return _number(subgoal, self.subgoals)

    def _source(self, atom: Atom, bound: list[int], own: int) -> tuple[int, ...]:
        label, variables = atom
        given = tuple(slot for slot, variable in enumerate(variables) if variable in bound)
        sought = tuple(slot for slot, variable in enumerate(variables) if variable == own)
        lookup = _number(Lookup(label, given, sought), self.lookups)
        return lookup, *(bound.index(variables[slot]) for slot in given)

    def _fan(self, atoms: Sequence[Atom], bound: list[int], own: int) -> float:
        """About how many objects the variable would range over, if it came next."""
        fans = (
            self._fans[label, 1 + slot]
            for label, variables in atoms
            for slot, variable in enumerate(variables)
            if own in variables and variable in bound
        )
        return min(fans, default=inf)


def _mergers(types: dict[int, str], arity: int) -> list[tuple[dict[int, int], int]]:
    """Each way to make variables of one type the same, with its Möbius weight; none if too many."""
    mergers = [({variable: variable for variable in range(arity)}, 1)]
    for variable in sorted(types)[arity:]:
        mergers = [
            (names | {variable: other}, weight * (-size or 1))
            for names, weight in mergers
            for other, size in [(variable, 0), *Counter(names.values()).items()]
            if types[other] == types[variable]
        ]
        if len(mergers) > _MOST_MERGERS:
            return []
    return mergers


def _call(subgoal: int, bound: list[int], needed: set[int]) -> Call:
    return Call(subgoal, _mask(bound, needed), not needed.issuperset(bound))


def _mask(bound: list[int], variables: set[int]) -> int:
    return sum(1 << place for place, variable in enumerate(bound) if variable in variables)


def _number[T: Hashable](value: T, numbers: dict[T, int]) -> int:
    return numbers.setdefault(value, len(numbers))
