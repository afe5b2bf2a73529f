"""The objects that a variable may take: those that each of its literals has in some fact.

    sells(shop, p1). sells(shop, p2). cheap(p2). cheap(p3).

In `sells(B,C), cheap(C)`, the domain of C is {p2}.
"""

import cython
from cython import Py_ssize_t, cast, p_int, ulonglong
from cython.cimports.mrdm.runtime.bits import ONE, bit_count
from cython.cimports.mrdm.search.witnesses.sets import ObjectSet, p_ObjectSet

if not cython.compiled:
    from mrdm.runtime.buffers import Buffer
    from mrdm.search.witnesses.lookups import KnownLookups
    from mrdm.search.witnesses.sets import Words, bits_at


class Domains:
    sets: p_ObjectSet
    sizes: p_int

    def __init__(self, lookups: KnownLookups) -> None:
        self.alphabet = lookups.lookups.graph.alphabet
        self.lookups = lookups
        self.words = Words()
        self.projections = Buffer(cython.sizeof(ObjectSet))

    def find(self, literals: Buffer, first: cython.int, variables: cython.int) -> cython.int:
        """Fill `sets` and `sizes` from variable `first` on. Returns whether none is empty."""
        self.words.size = 0
        for variable in range(first, variables):
            start: Py_ssize_t = self.words.size
            self._project(literals, variable)
            self.sizes[variable] = self._intersect()
            if not self.sizes[variable]:
                return False
            self.words.fill_gaps(start)
            self.sets[variable].count = self.words.size - start
        words = self.words.data
        for variable in range(first, variables):
            self.sets[variable].words = words
            words += self.sets[variable].count
        return True

    def _project(self, literals: Buffer, variable: cython.int) -> cython.int:
        self.projections.size = 0
        if variable < self.alphabet.key_arity:
            objects = cast(p_ObjectSet, self.projections.add(1))
            self.lookups.project(self.lookups.lookups.key_label, ONE << variable, objects)
        for index in range(literals.size // self.alphabet.stride):
            literal = literals.ints + index * self.alphabet.stride
            slots = slots_of(literal, self.alphabet.arities.ints[literal[0]], ONE << variable)
            if slots:
                self.lookups.project(literal[0], slots, cast(p_ObjectSet, self.projections.add(1)))
        return 0

    def _intersect(self) -> cython.int:
        """Append the words that the projections share, and return how many objects they have."""
        sets = least = cast(p_ObjectSet, self.projections.ints)
        for index in range(self.projections.size):
            least = sets + index if sets[index].count < least.count else least
        self.words.reserve(self.words.size + least.count)
        size: cython.int = 0
        for place in range(least.count):
            word = self.words.data + self.words.size
            word[0] = least.words[place]
            for index in range(self.projections.size):
                if word.bits and sets + index != least:
                    word.bits &= bits_at(sets + index, word.number)
            self.words.size += word.bits != 0
            size += bit_count(word.bits)
        return size


def slots_of(literal: p_int, arity: cython.int, variables: ulonglong) -> ulonglong:
    """A bit for each slot that has one of these variables."""
    slots: ulonglong = 0
    for slot in range(arity):
        slots |= (variables >> literal[1 + slot] & 1) << slot
    return slots
