"""A stem without rows: its keys, its closure, and every literal that might be a candidate.

    sells(shop, p1). cheap(p1). open(shop).

The step `sells(B,NEW)` brings C. The stem keeps its parent's candidates, such as `open(B)`, and
gains `cheap(C)` and `sells(NEW,C)`, since C's domain has an object that is in those slots.
"""

import cython
from cython import bint, cast, p_int, p_ulonglong, ulonglong
from cython.cimports.libc.string import memset
from cython.cimports.mrdm.runtime.bits import ONE, lowest_bit
from cython.cimports.mrdm.search.stems.arrays import NEW, p_Step
from cython.cimports.mrdm.search.witnesses.sets import ObjectSet

if not cython.compiled:
    from mrdm.search.nodes import has_literal
    from mrdm.search.stems.matches import Matches
    from mrdm.search.stems.stem import Stem
    from mrdm.search.witnesses.domains import Domains
    from mrdm.search.witnesses.lookups import all_objects
    from mrdm.search.witnesses.sets import meet
    from mrdm.search.witnesses.sifting import Sifter


class UnlistedBuilder:
    """`fitting` has, for each slot of a label, the variables that may stand there."""

    literal: p_int
    fitting: p_ulonglong

    def __init__(self, sifter: Sifter, matches: Matches) -> None:
        self.shared, self.sifter, self.solver = sifter.shared, sifter, sifter.solver
        self.matches = matches
        self.domains = Domains(self.solver.lookups)

    def build_child(self, parent: Stem, step: p_Step, stem: Stem) -> cython.int:
        """The stem comes with the keys of its step."""
        stride = self.shared.alphabet.stride
        stem.follow(parent, step)
        stem.is_listed = False
        stem.matches.size = stem.row_ends.size = 0
        literal = parent.codes.ints + step.literal
        if not has_literal(stem.literals, literal, stride):
            stem.literals.extend(literal, stride)
        if not step.is_forward:
            self._drop_keys_without_answer(stem)
        self.sifter.begin(stem)
        if stem.keys.size < self.shared.objective.min_count or stem.room <= self.shared.last_room:
            return 0
        self.sifter.closer.close(stem.literals, stem.variables, stem.keys)
        for number in range(parent.candidates.size):
            self.sifter.pass_on(parent, number, stem)
        self.old = parent.variables
        self.domains.find(stem.literals, 0, stem.variables)
        for label in range(self.shared.alphabet.arities.size):
            memset(self.fitting, 0, stride * 8)
            if self._fit(label, self.old, stem.variables):
                self._fit(label, 0, self.old)
                memset(self.literal, 0, stride * 4)
                self.literal[0] = label
                self._assign(stem, 0, 0, False)
        for number in range(stem.candidates.size):
            own = stem.spellings.ints + number * stride
            candidate = stem.candidates.data + number
            candidate.literal = self.matches.number(own)
            is_leaf: bint = candidate.traits.is_leaf
            candidate.traits = self.matches.traits.data[candidate.literal]
            candidate.traits.is_leaf = is_leaf
        return 0

    def _drop_keys_without_answer(self, stem: Stem) -> cython.int:
        self.solver.load(stem.literals, stem.variables, cython.NULL)
        kept: cython.int = 0
        for index in range(stem.keys.size):
            key = stem.keys.ints[kept] = stem.keys.ints[index]
            kept += self.solver.has_answer(key)
        stem.keys.size = kept
        return 0

    def _fit(self, label: cython.int, first: cython.int, end: cython.int) -> cython.int:
        """Add these variables to `fitting`, and return whether any has a slot."""
        objects = cython.declare(ObjectSet)
        fits: bint = False
        for slot in range(self.shared.alphabet.arities.ints[label] if first < end else 0):
            all_objects(self.solver.lookups.get(label, 0, ONE << slot), cython.address(objects))
            for variable in range(first, end):
                if meet(cython.address(objects), self.domains.sets + variable):
                    self.fitting[slot] |= ONE << variable
                    fits = True
        return fits

    def _assign(self, stem: Stem, slot: cython.int, fresh: cython.int, has_new: bint) -> cython.int:
        """Fill the slots from `slot` on in every way that uses one of the step's variables."""
        label = self.literal[0]
        if slot and not self._may_repeat(slot):
            return 0
        if slot == self.shared.alphabet.arities.ints[label]:
            if has_new:
                candidate = self.sifter.add(stem, self.literal)
                candidate.traits.is_leaf = fresh == 1 and self.shared.leaves.labels.ints[label]
            return 0
        self.shared.check()
        variables: ulonglong = self.fitting[slot]
        while variables:
            variable = self.literal[1 + slot] = lowest_bit(variables)
            variables &= variables - 1
            self._assign(stem, slot + 1, fresh, has_new or variable >= self.old)
        if not self.shared.graph.scope_slots.words[label] >> slot & 1:
            for new in range(min(fresh + 1, self.shared.max_vars - stem.variables)):
                self.literal[1 + slot] = NEW + new
                self._assign(stem, slot + 1, max(fresh, new + 1), has_new)
        return 0

    def _may_repeat(self, last: cython.int) -> cython.int:
        """Whether some fact has one object in all the slots so far that have the last variable."""
        objects = cython.declare(ObjectSet)
        slots: ulonglong = 0
        for slot in range(last):
            slots |= cast(ulonglong, self.literal[1 + slot] == self.literal[last]) << slot
        if not slots & (slots - 1):
            return True
        all_objects(self.solver.lookups.get(self.literal[0], 0, slots), cython.address(objects))
        may_repeat: bint = objects.count > 0
        return may_repeat
