"""The objects that a variable may take: those that each of its literals has in some fact.

    sells(shop, p1). sells(shop, p2). cheap(p2). cheap(p3).

In `sells(B,C), cheap(C)`, the domain of C is {p2}.
"""

import cython
from cython import Py_ssize_t, cast, p_int, p_void, ulonglong
from cython.cimports.mrdm.runtime.bits import ONE, bit_count
from cython.cimports.mrdm.search.witnesses.sets import ObjectSet, p_ObjectSet

if not cython.compiled:
    from mrdm.runtime.buffers import Buffer, sort_words
    from mrdm.runtime.sequences import Sequences
    from mrdm.search.witnesses.lookups import KnownLookups, all_objects
    from mrdm.search.witnesses.sets import Words, bits_at


class Domains:
    """Queries share most of their domains, so it keeps those that it has worked out.

    `codes` numbers them by the addresses of their projections. Domain i has the words from
    `ends[i]` to `ends[i + 1]`, and `counts[i]` objects.
    """

    sets: p_ObjectSet
    sizes: p_int

    def __init__(self, lookups: KnownLookups) -> None:
        self.alphabet = lookups.lookups.graph.alphabet
        self.lookups = lookups
        self.codes = Sequences()
        self.words = Words()
        self.ends = Buffer.of([0])
        self.counts = Buffer()
        self.projections = Buffer(8)

    def find(self, literals: Buffer, first: cython.int, variables: cython.int) -> cython.int:
        """Fill `sets` and `sizes` from variable `first` on. Returns whether none is empty."""
        numbers = cython.declare("int[64]")
        if self.words.size + self.codes.pool.size > 1 << 21:
            self.codes.clear()
            self.words.size, self.counts.size, self.ends.size = 0, 0, 1
        for variable in range(first, variables):
            self._project(literals, variable)
            number = self.codes.intern(self.projections.ints, 2 * self.projections.size)
            if number == self.counts.size:
                self._intersect()
            numbers[variable], self.sizes[variable] = number, self.counts.ints[number]
            if not self.sizes[variable]:
                return False
        for variable in range(first, variables):
            ends = self.ends.ints + numbers[variable]
            self.sets[variable].words = self.words.data + ends[0]
            self.sets[variable].count = ends[1] - ends[0]
        return True

    def _project(self, literals: Buffer, variable: cython.int) -> cython.int:
        self.projections.size = 0
        if variable < self.alphabet.key_arity:
            lookup: p_void = self.lookups.get(self.lookups.lookups.key_label, 0, ONE << variable)
            self.projections.push_word(cast(ulonglong, lookup))
        for index in range(literals.size // self.alphabet.stride):
            literal = literals.ints + index * self.alphabet.stride
            slots = slots_of(literal, self.alphabet.arities.ints[literal[0]], ONE << variable)
            if slots:
                self.projections.push_word(cast(ulonglong, self.lookups.get(literal[0], 0, slots)))
        sort_words(self.projections.words, self.projections.size)
        return 0

    def _intersect(self) -> cython.int:
        """Add the domain of the objects that the projections share."""
        least = cython.declare(ObjectSet)
        other = cython.declare(ObjectSet)
        all_objects(cast(p_void, self.projections.words[0]), cython.address(least))
        for index in range(1, self.projections.size):
            all_objects(cast(p_void, self.projections.words[index]), cython.address(other))
            if other.count < least.count:
                least = other
        first: Py_ssize_t = self.words.size
        self.words.extend(least.words, least.count)
        words, count = self.words.data + first, least.count
        size: cython.int = 0
        for index in range(self.projections.size):
            all_objects(cast(p_void, self.projections.words[index]), cython.address(other))
            kept: cython.int = 0
            size = 0
            for place in range(count):
                words[kept] = words[place]
                words[kept].bits &= bits_at(cython.address(other), words[kept].number)
                size += bit_count(words[kept].bits)
                kept += words[kept].bits != 0
            count = kept
        self.words.size = first + count
        self.words.fill_gaps(first)
        self.ends.push(self.words.size)
        return self.counts.push(size)


def slots_of(literal: p_int, arity: cython.int, variables: ulonglong) -> ulonglong:
    """A bit for each slot that has one of these variables."""
    slots: ulonglong = 0
    for slot in range(arity):
        slots |= (variables >> literal[1 + slot] & 1) << slot
    return slots
