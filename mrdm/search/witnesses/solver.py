"""A witness for one key, by backtracking with conflict-directed backjumping (Prosser, 1993).

    at(c1, shop) ... at(c9999, shop). sells(shop, p1) ... sells(shop, p9999). rare(p0).

For c1, `at(A,B), sells(B,C), rare(C)` finds no C. The *conflict*, the set of variables to blame, is
{B}. So shop is noted as a failure for any key, and each other customer costs one lookup. The
outcome of later levels that depend on few objects is noted too, and a long set is entered where it
last led to an answer. Had there been a C, that witness would have served all the shop's customers.
"""

import cython
from cython import bint, cast, p_int, p_ulonglong, uint, ulonglong
from cython.cimports.libc.string import memcmp, memcpy
from cython.cimports.mrdm.runtime.bits import EVERY_BIT, ONE, SPREAD, bit_count, lowest_bit
from cython.cimports.mrdm.search.witnesses.plan import MOST_SEPARATORS, p_Constraint, p_Level
from cython.cimports.mrdm.search.witnesses.sets import p_ObjectSet
from cython.cimports.mrdm.search.witnesses.solver import (
    HINTS,
    Failure,
    Outcome,
    p_Failure,
    p_Outcome,
)

if not cython.compiled:
    from mrdm.runtime.buffers import Buffer
    from mrdm.runtime.sequences import Sequences
    from mrdm.search.shared import Shared
    from mrdm.search.witnesses.lookups import KnownLookups
    from mrdm.search.witnesses.narrowing import Narrower
    from mrdm.search.witnesses.plan import Plan
    from mrdm.search.witnesses.sets import bits_at


class Solver:
    """`answer` is whole after a query's first witness. Later ones may rest on outcomes.

    `failures`, `outcomes` and `hints` are caches, in which a new entry takes the place of an old
    one. Under `distinct`, twins but the first take their objects in order.
    """

    answer: p_int
    hints: p_int
    conflict: ulonglong
    query_stamp: ulonglong
    key_stamp: ulonglong
    is_hopeless: bint

    def __init__(self, shared: Shared) -> None:
        self.shared = shared
        self.arity, self.distinct = shared.alphabet.key_arity, shared.distinct
        self.key_variables = EVERY_BIT >> (64 - self.arity)
        self.lookups = KnownLookups(shared.lookups)
        self.plan = Plan(self.lookups, self.distinct)
        self.narrower = Narrower(self.plan.domains)
        self.failures = Buffer(cython.sizeof(Failure))
        self.outcomes = Buffer(cython.sizeof(Outcome))
        self.waiting, self.marks = Buffer(8), Buffer(8)
        self.keys_are_objects = self.arity == 1
        for key in range(shared.graph.keys.size):
            self.keys_are_objects &= shared.graph.keys.ints[key] == key

    def load(self, literals: Buffer, variables: cython.int, failing: p_int) -> cython.int:
        """Ask for answers in which the literal `failing` does not hold, unless that is NULL.

        Literals on the key alone are taken to hold. The others must stay where they are.
        """
        self.shared.check()
        while self.failures.size < min(4 * self.shared.graph.objects, 1 << 18):
            self.failures.pad(max(64, 2 * self.failures.size), 0)
            self.outcomes.pad(min(self.failures.size, 1 << 15), 0)
        self.query_stamp = self.key_stamp = self.key_stamp + 1
        self.is_hopeless = not self.plan.make(literals, variables, failing)
        self.constraints = self.plan.constraints.data
        return 0

    def has_answer(self, key: cython.int) -> cython.int:
        if self.is_hopeless:
            return False
        for variable in range(self.arity):
            self.answer[variable] = self.shared.graph.keys.ints[key * self.arity + variable]
        self.key_stamp += 1
        if self._search(0):
            return True
        self.is_hopeless = not self.conflict
        return False

    def sift(
        self, literals: Buffer, variables: cython.int, keys: p_ulonglong, count: cython.int
    ) -> cython.int:
        """Leave in a set of `count` keys those that have an answer, and return how many.

        Stops with 0 as soon as they are known to be too few.
        """
        self.load(literals, variables, cython.NULL)
        if self.is_hopeless:
            return 0
        shares: bint = self.keys_are_objects and self.plan.plan_sharing(literals, variables)
        self.constraints = self.plan.constraints.data
        self.waiting.size = 0
        self.waiting.extend(keys, (self.shared.graph.keys.size // self.arity + 63) // 64)
        if self.narrower.narrow(literals, variables, count // 8):
            count = self._narrow(keys)
            if count < self.shared.objective.min_count:
                return 0
        waiting = self.waiting.words
        for index in range(self.waiting.size):
            while bits := waiting[index]:
                waiting[index] &= bits - 1
                if not self.has_answer(64 * index + lowest_bit(bits)):
                    keys[index] &= ~(ONE << lowest_bit(bits))
                    count -= 1
                    if self.is_hopeless or count < self.shared.objective.min_count:
                        return 0
                elif shares:
                    self._share(variables)
        return count

    def _narrow(self, keys: p_ulonglong) -> cython.int:
        """Leave just the keys of the narrower's objects in `keys` and `waiting`, and count them."""
        self.marks.pad(self.shared.graph.objects // 64 + 1, 0)
        objects, marks = self.narrower.objects.words, self.marks.words
        for index in range(self.narrower.objects.size):
            marks[objects[index] >> 6] |= ONE << (objects[index] & 63)
        values = self.shared.graph.keys.ints + self.narrower.reached
        count: cython.int = 0
        for index in range(self.waiting.size):
            bits: ulonglong = 0 if self.keys_are_objects else keys[index]
            kept: ulonglong = keys[index] & marks[index] if self.keys_are_objects else 0
            while bits:
                value = values[(64 * index + lowest_bit(bits)) * self.arity]
                kept |= (marks[value >> 6] >> (value & 63) & 1) << lowest_bit(bits)
                bits &= bits - 1
            keys[index] = self.waiting.words[index] = kept
            count += bit_count(kept)
        for index in range(self.narrower.objects.size):
            marks[objects[index] >> 6] = 0
        return count

    def _share(self, variables: cython.int) -> cython.void:
        """The keys that could stand in this answer need wait no longer."""
        level: p_Level = cython.address(self.plan.sharing)
        least, waiting = self._look_up(level), self.waiting.words
        for place in range(least.objects.count):
            number = least.objects.words[place].number
            if number >= self.waiting.size:
                break
            bits: ulonglong = waiting[number]
            for index in range(level.first, level.end if bits else 0):
                bits &= _bits(self.constraints + index, number)
            for variable in range(1, variables if bits and self.distinct else 0):
                if self.answer[variable] >> 6 == number:
                    bits &= ~(ONE << (self.answer[variable] & 63))
            waiting[number] &= ~bits

    def holds(self, literal: p_int, answer: p_int) -> bint:
        fact = cython.declare("int[66]")
        fact[0] = literal[0]
        for slot in range(1, 1 + self.shared.alphabet.arities.ints[fact[0]]):
            fact[slot] = answer[literal[slot]]
        return self.shared.graph.holds(fact)

    def _search(self, depth: cython.int) -> cython.int:
        """Bind the variables from this level on, or else leave the `conflict`."""
        values = cython.declare("int[3]")
        level = self.plan.levels + depth
        outcome = cast(p_Outcome, self.outcomes.ints)
        if level.separator:
            outcome = self._outcome(depth, values)
            is_known: bint = outcome.stamp == self.query_stamp and outcome.depth == depth
            if is_known and not memcmp(outcome.values, values, 4 * MOST_SEPARATORS):
                self.conflict = outcome.conflict
                return not self.conflict
        if self.shared.stopped:
            self.shared.check()
        least = self._look_up(level)
        self.conflict = least.needs
        succeeds: bint = not self._runs_short(level, least) and self._choose(depth, least)
        # Under `distinct`, the outcome may depend on which objects the other variables have taken.
        is_general: bint = not self.distinct
        if not succeeds:
            is_general = self.conflict != 0 and self.conflict & ~level.separator == 0
        if level.separator and is_general:
            outcome.stamp, outcome.depth = self.query_stamp, depth
            outcome.conflict = 0 if succeeds else self.conflict
            memcpy(outcome.values, values, 4 * MOST_SEPARATORS)
        return succeeds

    def _runs_short(self, level: p_Level, least: p_Constraint) -> bint:
        """Whether there are too few objects for a variable and its twins."""
        wanted: cython.int = 1 + level.twins_left
        for place in range(least.objects.count):
            wanted -= bit_count(least.objects.words[place].bits)
            if wanted <= 0:
                return False
        return True

    def _look_up(self, level: p_Level) -> p_Constraint:
        """Give each constraint its objects, and return the one that has the fewest."""
        least = self.constraints + level.first
        for index in range(level.first, level.end):
            own = self.constraints + index
            if own.needs:
                number = self._set_of(own)
                own.objects.count = 0
                if number >= 0:
                    own.objects.words = own.words + own.starts[number]
                    own.objects.count = own.starts[number + 1] - own.starts[number]
            if own.objects.count < least.objects.count and not own.flip:
                least = own
                if not own.objects.count:
                    break
        return least

    def _set_of(self, constraint: p_Constraint) -> cython.int:
        """The number of the set that its context leads to, or -1."""
        values = cython.declare("int[66]")
        if constraint.grid.rows:
            row: uint = self.answer[constraint.sources[0]] - constraint.grid.top
            column: uint = self.answer[constraint.sources[1]] - constraint.grid.left
            if row >= constraint.grid.rows or column >= constraint.grid.columns:
                return -1
            number: cython.int = row * constraint.grid.columns + column
            return number
        length: cython.int = 0
        slots: ulonglong = constraint.context
        while slots:
            values[length] = self.answer[constraint.literal[1 + lowest_bit(slots)]]
            length += 1
            slots &= slots - 1
        return cast(Sequences, constraint.contexts).find(values, length)

    def _choose(self, depth: cython.int, least: p_Constraint) -> cython.int:
        """Try the objects of `least` that the other constraints allow, from the hint round."""
        level = self.plan.levels + depth
        words, variable = least.objects.words, level.variable
        count: cython.int = least.objects.count
        hint = self.hints + (cast(ulonglong, words) + depth) * SPREAD // (EVERY_BIT // HINTS + 1)
        has_hint: bint = count > 1 and level.twin < 0
        start: cython.int = hint[0] if has_hint and hint[0] >> 6 < count else 0
        place: cython.int = start >> 6
        wanted: ulonglong = EVERY_BIT << (start & 63)
        conflict: ulonglong = least.needs
        for turn in range(count + 1 if start & 63 else count):
            bits: ulonglong = words[place].bits & wanted
            for index in range(level.first, level.end):
                own = self.constraints + index
                if bits and own != least:
                    left = bits & (_bits(own, words[place].number) ^ own.flip)
                    conflict |= own.needs if left != bits else 0
                    bits = left
            while bits:
                value: cython.int = words[place].number << 6 | lowest_bit(bits)
                bits &= bits - 1
                if objection := self._objection(depth, value):
                    conflict |= objection
                    continue
                self.answer[variable] = value
                if depth + 1 == self.plan.depth or self._search(depth + 1):
                    if has_hint:
                        hint[0] = place << 6 | value & 63
                    return True
                if not self.conflict >> variable & 1:
                    return False
                conflict |= self.conflict
                others: ulonglong = self.conflict & ~(ONE << variable)
                if not others & ~self.key_variables:
                    failure = self._failure(variable, value)
                    failure.variable, failure.value = variable, value
                    failure.stamp = self.key_stamp if others else self.query_stamp
            place = place + 1 if place + 1 < count else 0
            wanted = EVERY_BIT if turn + 1 < count else ~(EVERY_BIT << (start & 63))
        self.conflict = conflict & ~(ONE << variable)
        return False

    def _objection(self, depth: cython.int, value: cython.int) -> ulonglong:
        """The variables that rule out this object here, if it is taken or is noted as failing."""
        level = self.plan.levels + depth
        if self.distinct:
            for earlier in range(self.arity):
                if self.answer[earlier] == value:
                    return _only(earlier)
            for earlier in range(depth):
                other = self.plan.levels + earlier
                is_early: bint = earlier == level.twin and other.twin >= 0
                taken = self.answer[other.variable]
                if taken == value or (is_early and value < taken):
                    return _only(other.variable)
        if depth + 1 == self.plan.depth:
            return 0
        failure = self._failure(level.variable, value)
        if failure.value != value or failure.variable != level.variable:
            return 0
        if failure.stamp == self.query_stamp:
            return _only(level.variable)
        return self.key_variables if failure.stamp == self.key_stamp else 0

    def _failure(self, variable: cython.int, value: cython.int) -> p_Failure:
        place: uint = cast(uint, value) + cast(uint, variable) * cast(uint, SPREAD)
        return cast(p_Failure, self.failures.ints) + (place & (self.failures.size - 1))

    def _outcome(self, depth: cython.int, values: p_int) -> p_Outcome:
        """Fill `values` with the objects of a level's separator, and return their place."""
        variables: ulonglong = self.plan.levels[depth].separator
        code: ulonglong = depth
        for index in range(MOST_SEPARATORS):
            values[index] = 0
            if variables:
                values[index] = self.answer[lowest_bit(variables)]
                code = (code * SPREAD >> 32) + values[index]
            variables &= variables - 1
        return cast(p_Outcome, self.outcomes.ints) + (code & (self.outcomes.size - 1))


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _only(variable: cython.int) -> ulonglong:
    bit: ulonglong = ONE << variable
    return bit


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _bits(constraint: p_Constraint, number: cython.int) -> ulonglong:
    """`bits_at`, without a call where the set has no gaps."""
    objects: p_ObjectSet = cython.address(constraint.objects)
    if not objects.count:
        return 0
    place: uint = number - objects.words.number
    if place < cast(uint, objects.count) and objects.words[place].number == number:
        bits: ulonglong = objects.words[place].bits
        return bits
    return bits_at(objects, number) if objects.count > 1 else 0
