"""The order in which to bind a query's variables, and what each must satisfy in its turn.

    lives(A,B), lives(C,B), knows(C,A)

B comes first, from `lives(A,B)`. C is then one of those who live in B and who know A, and the
solver goes through whichever set is smaller, as in a generic join (Ngo, Ré and Rudra, 2013).
"""

import cython
from cython import address, bint, cast, double, p_int, p_void, sizeof, ulonglong
from cython.cimports.mrdm.runtime.bits import EVERY_BIT, ONE, bit_count, lowest_bit
from cython.cimports.mrdm.search.witnesses.plan import (
    MOST_SEPARATORS,
    NO_VARIABLE,
    Constraint,
    Level,
    p_Constraint,
    p_Level,
)

if not cython.compiled:
    from mrdm.runtime.buffers import Buffer
    from mrdm.search.nodes import has_literal
    from mrdm.search.witnesses.domains import Domains, slots_of
    from mrdm.search.witnesses.lookups import KnownLookups, Lookup


class Constraints(Buffer):
    data: p_Constraint

    def __init__(self) -> None:
        self.view(address(self.data), sizeof(Constraint))


class Plan:
    """It has one level for each variable but the key's, and ignores literals on the key alone."""

    levels: p_Level
    sharing: Level
    depth: cython.int

    def __init__(self, lookups: KnownLookups, distinct: bint) -> None:
        self.distinct = distinct
        self.alphabet = lookups.lookups.graph.alphabet
        self.lookups = lookups
        self.domains = Domains(lookups)
        self.constraints = Constraints()

    def make(self, literals: Buffer, variables: cython.int, failing: p_int) -> cython.int:
        """`failing` is a literal that must not hold, or NULL. Returns False if no answer can be."""
        arity = self.alphabet.key_arity
        if not self.domains.find(literals, arity, variables):
            return False
        self.depth = self.constraints.size = 0
        bound: ulonglong = EVERY_BIT >> (64 - arity)
        for _ in range(arity, variables):
            best: cython.int = -1
            least: double = 0
            for variable in range(arity, variables):
                if not bound >> variable & 1:
                    choices = self._estimate(literals, failing, variable, bound)
                    if best < 0 or choices < least:
                        best, least = variable, choices
            self._add_level(literals, failing, best, bound)
            bound |= ONE << best
        self._separate(bound)
        if self.distinct:
            self._find_twins(literals, failing)
        return True

    def plan_sharing(self, literals: Buffer, variables: cython.int) -> cython.int:
        """Add a level that leads back from an answer to all the keys that it would serve as well.

        Returns False if those are likely to be few.
        """
        others: ulonglong = EVERY_BIT >> (64 - variables) & ~ONE
        self.sharing.first = self.constraints.size
        for index in range(literals.size // self.alphabet.stride):
            literal = literals.ints + index * self.alphabet.stride
            own = self.alphabet.variables(literal)
            if own & 1 and own & others:
                lookup: p_void = self._lookup(literal, 0, others)
                if cast(Lookup, lookup).fanout < 8:
                    return False
                self._constrain(literal, 0, others, False)
        self.sharing.end = self.constraints.size
        return True

    def _estimate(
        self, literals: Buffer, failing: p_int, variable: cython.int, bound: ulonglong
    ) -> double:
        """How many objects the variable would take, less for each variable that it is tied to.

        So cycles are closed early, and the ends of branches, which seldom fail, come last.
        """
        choices: double = self.domains.sizes[variable]
        ties: ulonglong = 0
        for index in range(literals.size // self.alphabet.stride):
            literal = literals.ints + index * self.alphabet.stride
            own = self.alphabet.variables(literal)
            if own >> variable & 1:
                ties |= own
                if own & bound:
                    lookup: p_void = self._lookup(literal, variable, bound)
                    choices = min(choices, cast(Lookup, lookup).fanout)
        weight: cython.int = 2 * bit_count(ties & bound) + bit_count(ties & ~bound)
        if failing and self.alphabet.variables(failing) >> variable & 1:
            weight += 2
        choices /= ONE << min(weight, 60)
        return choices

    def _add_level(
        self, literals: Buffer, failing: p_int, variable: cython.int, bound: ulonglong
    ) -> cython.int:
        level = self.levels + self.depth
        self.depth += 1
        level.variable, level.first = variable, self.constraints.size
        level.twin, level.twins_left = -1, 0
        self.constraints.pad(level.first + 1, 0)
        self.constraints.data[level.first].objects = self.domains.sets[variable]
        for index in range(literals.size // self.alphabet.stride):
            literal = literals.ints + index * self.alphabet.stride
            own = self.alphabet.variables(literal)
            if own >> variable & 1 and own & bound:
                self._constrain(literal, variable, bound, False)
        if failing and self.alphabet.variables(failing) & ~bound == ONE << variable:
            self._constrain(failing, variable, bound, True)
        level.end = self.constraints.size
        return 0

    def _constrain(
        self, literal: p_int, variable: cython.int, bound: ulonglong, fails: bint
    ) -> cython.int:
        lookup: p_void = self._lookup(literal, variable, bound)
        own = cast(p_Constraint, self.constraints.add(1))
        own.literal, own.flip = literal, EVERY_BIT if fails else 0
        own.needs = self.alphabet.variables(literal) & bound
        own.context = slots_of(literal, self.alphabet.arities.ints[literal[0]], bound)
        slots: ulonglong = own.context
        for side in range(2):
            own.sources[side] = literal[1 + lowest_bit(slots)] if slots else NO_VARIABLE
            slots &= slots - 1
        own.grid = cast(Lookup, lookup).grid
        own.starts, own.words = cast(Lookup, lookup).starts.ints, cast(Lookup, lookup).words.data
        own.contexts = cast(p_void, cast(Lookup, lookup).contexts)
        own.objects.words, own.objects.count = own.words, cast(Lookup, lookup).words.size
        return 0

    def _lookup(self, literal: p_int, variable: cython.int, bound: ulonglong) -> p_void:
        arity = self.alphabet.arities.ints[literal[0]]
        target = slots_of(literal, arity, ONE << variable)
        return self.lookups.get(literal[0], slots_of(literal, arity, bound), target)

    def _find_twins(self, literals: Buffer, failing: p_int) -> cython.void:
        fixed: ulonglong = self.alphabet.variables(failing) if failing else 0
        for depth in range(self.depth - 1, 0, -1):
            level = self.levels + depth
            for earlier in range(depth - 1, -1, -1):
                one, other = self.levels[earlier].variable, level.variable
                is_free: bint = not fixed & (ONE << one | ONE << other)
                if is_free and self._can_trade(literals, one, other):
                    level.twin, self.levels[earlier].twins_left = earlier, level.twins_left + 1
                    break

    def _can_trade(self, literals: Buffer, one: cython.int, other: cython.int) -> bint:
        traded = cython.declare("int[66]")
        stride = self.alphabet.stride
        if self.domains.sizes[one] != self.domains.sizes[other]:
            return False
        for index in range(literals.size // stride):
            literal = literals.ints + index * stride
            traded[0] = literal[0]
            for slot in range(1, stride):
                is_traded: bint = literal[slot] in (one, other)
                traded[slot] = one + other - literal[slot] if is_traded else literal[slot]
            if not has_literal(literals, traded, stride):
                return False
        return True

    def _separate(self, bound: ulonglong) -> cython.void:
        needs: ulonglong = 0
        for depth in range(self.depth - 1, -1, -1):
            level = self.levels + depth
            bound &= ~(ONE << level.variable)
            for index in range(level.first, level.end):
                needs |= self.constraints.data[index].needs
            is_few: bint = bound & ~needs != 0 and bit_count(needs & bound) <= MOST_SEPARATORS
            # With the key among them, one other is no more than the solver's failures note.
            others: ulonglong = (needs & bound) >> self.alphabet.key_arity
            is_key: bint = bit_count(needs & bound) - bit_count(others) == self.alphabet.key_arity
            is_few &= not is_key or bit_count(others) > 1
            level.separator = needs & bound if is_few else 0
