"""A witness for one key, by backtracking with conflict-directed backjumping (Prosser, 1993).

    at(c1, shop) ... at(c9999, shop). sells(shop, p1) ... sells(shop, p9999). rare(p0).

For c1, `at(A,B), sells(B,C), rare(C)` finds no C. The *conflict*, the set of variables to blame, is
{B}. So shop is noted as no B for any key, and each other customer costs one lookup. A success that
depends on one object is noted too, and a long set is entered where it last led to an answer.
"""

import cython
from cython import bint, cast, p_int, uint, ulonglong
from cython.cimports.mrdm.runtime.bits import EVERY_BIT, ONE, SPREAD, lowest_bit
from cython.cimports.mrdm.search.witnesses.plan import p_Constraint, p_Level
from cython.cimports.mrdm.search.witnesses.solver import HINTS, SOLVED, Note, p_Note

if not cython.compiled:
    from mrdm.runtime.buffers import Buffer
    from mrdm.runtime.sequences import Sequences
    from mrdm.search.shared import Shared
    from mrdm.search.witnesses.lookups import KnownLookups
    from mrdm.search.witnesses.plan import Plan
    from mrdm.search.witnesses.sets import bits_at


class Solver:
    """`answer` is whole after a query's first witness. Later ones may rest on notes.

    `notes` and `hints` are caches, in which a new entry takes the place of an old one.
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
        self.plan = Plan(self.lookups)
        self.notes = Buffer(cython.sizeof(Note))

    def load(self, literals: Buffer, variables: cython.int, failing: p_int) -> cython.int:
        """Ask for answers in which the literal `failing` does not hold, unless that is NULL.

        Literals on the key alone are taken to hold. The others must stay where they are.
        """
        self.shared.check()
        while self.notes.size < min(4 * self.shared.graph.objects, 1 << 19):
            self.notes.pad(max(64, 2 * self.notes.size), 0)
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

    def holds(self, literal: p_int, answer: p_int) -> bint:
        fact = cython.declare("int[66]")
        fact[0] = literal[0]
        for slot in range(1, 1 + self.shared.alphabet.arities.ints[fact[0]]):
            fact[slot] = answer[literal[slot]]
        return self.shared.graph.holds(fact)

    def _search(self, depth: cython.int) -> cython.int:
        """Bind the variables from this level on, or else leave the `conflict`."""
        level = self.plan.levels + depth
        is_separate: bint = level.separator >= 0 and not self.distinct
        if is_separate and self._read(SOLVED + depth, self.answer[level.separator]):
            return True
        if self.shared.stopped:
            self.shared.check()
        if not self._choose(depth, self._look_up(level)):
            return False
        if is_separate:
            self._write(SOLVED + depth, self.answer[level.separator], self.query_stamp)
        return True

    def _look_up(self, level: p_Level) -> p_Constraint:
        """Give each constraint its objects, and return the one that has the fewest."""
        least = self.constraints + level.first
        for index in range(level.first + 1, level.end):
            own = self.constraints + index
            if own.needs:
                number = self.answer[own.source] - own.low if own.span else self._set_of(own)
                own.objects.count = 0
                if number >= 0 and (number < own.span or not own.span):
                    own.objects.words = own.words + own.starts[number]
                    own.objects.count = own.starts[number + 1] - own.starts[number]
            if own.objects.count < least.objects.count and not own.flip:
                least = own
                if not own.objects.count:
                    break
        return least

    def _set_of(self, constraint: p_Constraint) -> cython.int:
        values = cython.declare("int[66]")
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
        start: cython.int = hint[0] if count > 1 and hint[0] >> 6 < count else 0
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
                    if count > 1:
                        hint[0] = place << 6 | value & 63
                    return True
                if not self.conflict >> variable & 1:
                    return False
                conflict |= self.conflict
                others: ulonglong = self.conflict & ~(ONE << variable)
                if not others & ~self.key_variables:
                    self._write(variable, value, self.key_stamp if others else self.query_stamp)
            place = place + 1 if place + 1 < count else 0
            wanted = EVERY_BIT if turn + 1 < count else ~(EVERY_BIT << (start & 63))
        self.conflict = conflict & ~(ONE << variable)
        return False

    def _objection(self, depth: cython.int, value: cython.int) -> ulonglong:
        """The variables that rule out this object here, if it is taken or is noted as failing."""
        variable = self.plan.levels[depth].variable
        if self.distinct:
            for earlier in range(self.arity):
                if self.answer[earlier] == value:
                    return ONE << earlier
            for earlier in range(depth):
                if self.answer[self.plan.levels[earlier].variable] == value:
                    return ONE << self.plan.levels[earlier].variable
        stamp: ulonglong = self._read(variable, value) if depth + 1 < self.plan.depth else 0
        if stamp == self.query_stamp:
            return ONE << variable
        return self.key_variables if stamp else 0

    def _note(self, subject: cython.int, value: cython.int) -> p_Note:
        place: uint = cast(uint, value) + cast(uint, subject) * cast(uint, SPREAD)
        return cast(p_Note, self.notes.ints) + (place & (self.notes.size - 1))

    def _write(self, subject: cython.int, value: cython.int, stamp: ulonglong) -> cython.void:
        note = self._note(subject, value)
        note.subject, note.value, note.stamp = subject, value, stamp

    def _read(self, subject: cython.int, value: cython.int) -> ulonglong:
        """The stamp of a note that still holds, or 0."""
        note = self._note(subject, value)
        holds: bint = (note.stamp == self.query_stamp) | (note.stamp == self.key_stamp)
        stamp: ulonglong = note.stamp
        return stamp if holds & (note.subject == subject) & (note.value == value) else 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _bits(constraint: p_Constraint, number: cython.int) -> ulonglong:
    """`bits_at`, without a call where the set has no gaps."""
    objects = cython.address(constraint.objects)
    if not objects.count:
        return 0
    place: uint = number - objects.words.number
    if place < cast(uint, objects.count) and objects.words[place].number == number:
        bits: ulonglong = objects.words[place].bits
        return bits
    return bits_at(objects, number) if objects.count > 1 else 0
