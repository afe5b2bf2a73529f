"""Fold a closed query onto fewer of its own variables, by θ-subsumption.

    customer(A), parent(A,B), male(B), parent(A,C)    folds onto    A and B

What is left when nothing more folds is the core. Equivalent queries have the same core.
"""

from typing import Any

import cython
from cython import cast, p_char, p_int, ulonglong
from cython.cimports.mrdm.matching.arrays import FOLDS, STRAY, WHOLE
from cython.cimports.mrdm.runtime.bits import ONE, lowest_bit

if not cython.compiled:
    from mrdm.matching.containment import QueryIndex
    from mrdm.matching.instance import Instance
    from mrdm.matching.matcher import Matcher
    from mrdm.matching.pack import Pack
    from mrdm.matching.subqueries import Subqueries
    from mrdm.runtime.buffers import Buffer


class CoreFinder:
    """`widenings` are the facts through which a variable can take a constant or a `_`."""

    variable_types: p_int

    def __init__(self, indexed: QueryIndex, members: Any, widenings: Any) -> None:
        self.indexed, self.flat = indexed, indexed.flat
        pack = Pack(indexed.alphabet, indexed.frequencies)
        self.matcher = Matcher(pack, Instance(indexed.alphabet), indexed.distinct)
        self.matchers = (self.matcher,)
        self.parts = Subqueries(indexed.alphabet)
        self.members = Buffer.of(members if len(widenings.facts) else [])
        self.widening_starts, self.widenings = (
            Buffer.of(widenings.starts),
            Buffer.of(widenings.facts),
        )
        self.types, self.key_types = Buffer.of(widenings.types), Buffer.of(widenings.key_types)
        self.extras = Buffer()

    def run(self, first: cython.int, end: cython.int) -> Any:
        """The queries that fold onto one of the language, and the cores that are not in it."""
        folded: Buffer = Buffer()
        strays: dict[int, bytes] = {}
        code = self.parts.canonizer.code
        with cython.nogil:
            for query in range(first, end):
                outcome = self._fold(query)
                if outcome == STRAY:
                    with cython.gil:
                        strays[query] = cast(p_char, code.ints)[: code.size * 4]  # type: ignore[index, assignment]
                elif outcome == FOLDS:
                    folded.push(query)
        return folded.to_array(), strays

    def _fold(self, query: cython.int) -> cython.int:
        self.parts.load(self.flat.at(query), self.flat.count(query))
        every = self.parts.every
        outcome: cython.int = WHOLE
        kept: ulonglong = every
        movable: ulonglong = self._movable(query)
        held: ulonglong = 0
        while movable:
            variable = lowest_bit(movable)
            movable &= movable - 1
            if not held >> variable & 1:
                # Other pieces can stay where they are, unless variables must differ.
                held = every if self.indexed.distinct else self.parts.piece(variable, every)
                self.parts.restrict_to_piece(held)
                self.matcher.pack.hold(self.parts.part.ints, self.parts.part.size)
            self._freeze(query, kept & ~(ONE << variable))
            if self.matcher.run():
                kept &= ~(ONE << variable)
                outcome = STRAY
                if self.parts.linked(kept) == kept and (
                    not self.indexed.connected or self.parts.linker.is_connected()
                ):
                    outcome = FOLDS
                    break
        if outcome == STRAY:
            self.parts.restrict(kept)
            self.parts.canonize(kept)
        return outcome

    def _movable(self, query: cython.int) -> ulonglong:
        """Where variables must differ, only one that is alone in its type can go."""
        movable: ulonglong = self.parts.every & ~self.parts.key
        if not self.indexed.distinct:
            return movable
        stride, variables = self.flat.stride, self.flat.variables.ints[query]
        for variable in range(self.key_types.size):
            self.variable_types[variable] = self.key_types.ints[variable]
        for index in range(self.flat.count(query)):
            literal = self.flat.at(query) + index * stride
            for slot in range(1, self.indexed.alphabet.arities.ints[literal[0]] + 1):
                self.variable_types[literal[slot]] = self.types.ints[literal[0] * stride + slot]
        for variable in range(variables):
            if self._count_of_type(self.variable_types[variable], variables) > 1:
                movable &= ~(ONE << variable)
        return movable

    def _freeze(self, query: cython.int, kept: ulonglong) -> cython.int:
        stride, variables = self.flat.stride, self.flat.variables.ints[query]
        self.matcher.instance.facts.size = self.extras.size = 0
        for index in range(self.flat.count(query)):
            if not self.parts.masks.words[index] & ~kept:
                self.matcher.instance.facts.extend(self.flat.at(query) + index * stride, stride)
                if self.widenings.size:
                    row = self.members.ints[self.flat.starts.words[query] + index]
                    for widening in range(
                        self.widening_starts.ints[row], self.widening_starts.ints[row + 1]
                    ):
                        self._add_widening(self.widenings.ints + widening * stride, variables)
        self.matcher.instance.index(variables + self.extras.size)
        self.matcher.instance.find_twins(variables)
        return 0

    def _add_widening(self, widening: p_int, variables: cython.int) -> cython.int:
        """A widening has a negative number for each constant or `_`. Those become extra objects."""
        stride = self.flat.stride
        for slot in range(1, stride if self.indexed.distinct else 0):
            wanted = self.types.ints[widening[0] * stride + slot]
            if widening[slot] < 0 and self._count_of_type(wanted, variables) > 1:
                return 0
        fact = self.matcher.instance.facts.add(stride)
        for slot in range(stride):
            fact[slot] = widening[slot]
            if widening[slot] < 0:
                extra: cython.int = 0
                while extra < self.extras.size and self.extras.ints[extra] != widening[slot]:
                    extra += 1
                if extra == self.extras.size:
                    self.extras.push(widening[slot])
                fact[slot] = variables + extra
        return 0

    def _count_of_type(self, wanted: cython.int, variables: cython.int) -> cython.int:
        count: cython.int = 0
        for variable in range(variables):
            count += self.variable_types[variable] == wanted
        return count
