"""The facts, grouped by the objects that they are about.

parent(ann, bob). male(bob). likes(bob, ann).    {ann, bob}: parent, likes.    {bob}: male.
"""

from collections.abc import Sequence

import cython
import numpy as np
from cython import Py_ssize_t, bint, cast, p_int, uint, ulonglong
from cython.cimports.libc.string import memcmp

from mrdm.logic.relations import Table
from mrdm.queries.encoding import Encoding

if not cython.compiled:
    from mrdm.queries.alphabet import Alphabet
    from mrdm.runtime.buffers import Buffer, sort_words
    from mrdm.runtime.sequences import Sequences, hash_ints


class FactGroups:
    """A group is a scope, or -1, and a sorted set of other objects. `objects` numbers them.

    Group i has the members from `ends[i]` to `ends[i + 1]`. A member is a fact's label above its
    place in `facts`, so they are in order of labels.
    """

    def __init__(self, alphabet: Alphabet, encoding: Encoding) -> None:
        self.alphabet = alphabet
        self.scope_slots = Buffer.of(encoding.scope_slots, np.uint64)
        self.facts = Buffer()
        self.objects = Sequences()
        self.members = Buffer(8)
        self.ends = Buffer()
        self._read(encoding.facts)
        self.members = Buffer.of(np.sort(self.members.to_array(np.uint64)), np.uint64)
        self._label_members()
        self._sort_and_drop_repeats()

    def fact(self, member: Py_ssize_t) -> p_int:
        return self.facts.ints + cast(uint, self.members.words[member])

    def holds(self, fact: p_int) -> bint:
        group = cython.declare("int[66]")
        number = self.objects.find(group, self._group_of(fact, group))
        if number < 0:
            return False
        first: cython.int = self.ends.ints[number]
        end: cython.int = self.ends.ints[number + 1]
        count: cython.int = end - first
        while count > 1:
            half: cython.int = count >> 1
            first += half * (self.fact(first + half - 1)[0] < fact[0])
            count -= half
        return self._is_among(fact, first, end, 1)

    def _is_among(self, fact: p_int, member: cython.int, end: cython.int, step: cython.int) -> bint:
        """Look from this member towards `end`, for as long as they have the fact's label."""
        size: Py_ssize_t = 4 * self.alphabet.arities.ints[fact[0]]
        while member != end and self.fact(member)[0] == fact[0]:
            if memcmp(self.fact(member) + 1, fact + 1, size) == 0:
                return True
            member += step
        return False

    def _read(self, tables: Sequence[Table]) -> None:
        self.objects.expect(sum(map(len, tables)))
        for table in tables:
            rows: Buffer = Buffer.of(table)
            width: Py_ssize_t = table.shape[1]
            count: Py_ssize_t = len(table)
            with cython.nogil:
                for first in range(0, count, 32):  # as many as `_add` has room for
                    self._add(rows.ints + first * width, width, min(32, count - first))

    def _add(self, rows: p_int, width: Py_ssize_t, count: cython.int) -> cython.int:
        """Add members, for now with the group above the place.

        The table outgrows the cache, so all the slots of a few rows are fetched before any is used.
        """
        groups = cython.declare("int[32][66]")
        lengths = cython.declare("int[32]")
        hashes = cython.declare("unsigned long long[32]")
        for row in range(count):
            lengths[row] = self._group_of(rows + row * width, groups[row])
            hashes[row] = hash_ints(groups[row], lengths[row])
            self.objects.prefetch(hashes[row])
        for row in range(count):
            if lengths[row]:
                number: ulonglong = self.objects.intern_hashed(
                    groups[row], lengths[row], hashes[row]
                )
                self.members.push_word(number << 32 | self.facts.size)
                fact = rows + row * width
                self.facts.extend(fact, 1 + self.alphabet.arities.ints[fact[0]])
        return 0

    def _group_of(self, fact: p_int, group: p_int) -> cython.int:
        """Returns the group's length, or 0 if the fact names two scopes, which no variable can."""
        length: cython.int = 1
        group[0] = -1
        for slot in range(self.alphabet.arities.ints[fact[0]]):
            if not self.scope_slots.words[fact[0]] >> slot & 1:
                length = 1 + _insert(group + 1, length - 1, fact[1 + slot])
            elif group[0] < 0 or group[0] == fact[1 + slot]:
                group[0] = fact[1 + slot]
            else:
                return 0
        return length

    def _label_members(self) -> cython.int:
        self.ends.pad(self.objects.size + 1, 0)
        members, ends = self.members.words, self.ends.ints
        for index in range(self.members.size):
            ends[1 + (members[index] >> 32)] = index + 1
            members[index] = cast(ulonglong, self.fact(index)[0]) << 32 | cast(uint, members[index])
        return 0

    def _sort_and_drop_repeats(self) -> cython.void:
        """A projection can repeat a fact very many times."""
        members, ends = self.members.words, self.ends.ints
        end: cython.int = 0
        kept: cython.int = 0
        for number in range(self.objects.size):
            first, end = end, ends[number + 1]
            if end - first > 1:
                sort_words(members + first, end - first)
            for index in range(first, end):
                members[kept] = members[index]
                kept += not self._is_among(self.fact(kept), kept - 1, ends[number] - 1, -1)
            ends[number + 1] = kept


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _insert(items: p_int, count: cython.int, item: cython.int) -> cython.int:
    """Add to a sorted set, and return its size."""
    place: cython.int = 0
    while place < count and items[place] < item:
        place += 1
    if place < count and items[place] == item:
        return count
    for index in range(count, place, -1):
        items[index] = items[index - 1]
    items[place] = item
    return count + 1
