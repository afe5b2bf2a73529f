"""A hash table that numbers sequences of ints."""

import cython
from cython import Py_ssize_t, cast, p_int, ulonglong
from cython.cimports.libc.string import memmove
from cython.cimports.mrdm.runtime.bits import SPREAD, prefetch

if not cython.compiled:
    from mrdm.runtime.buffers import Buffer


def hash_ints(items: p_int, length: cython.int) -> ulonglong:
    code: ulonglong = length
    for index in range(0, length - 1, 2):
        pair = cast(ulonglong, items[index]) << 32 | cast(cython.uint, items[index + 1])
        code = (code ^ (code >> 29) ^ pair) * SPREAD
    if length & 1:
        code = (code ^ (code >> 29) ^ cast(cython.uint, items[length - 1])) * SPREAD
    code ^= code >> 29
    code *= SPREAD
    return code


class Sequences:
    """Each different sequence gets the next number, from 0. `pool` holds them end to end.

    A slot is 0, or the high half of the hash above the number plus one.
    """

    size: cython.int

    def __init__(self) -> None:
        self.pool = Buffer()
        self.starts = Buffer(8)
        self.slots = Buffer(8)
        self.clear()

    def clear(self) -> cython.int:
        self.size = self.pool.size = self.starts.size = self.slots.size = 0
        self.starts.push_word(0)
        return self.slots.pad(16, 0)

    def expect(self, count: Py_ssize_t) -> cython.int:
        """Give an empty table room for this many."""
        slots: Py_ssize_t = self.slots.size
        while slots < 2 * count:
            slots *= 2
        return self.slots.pad(slots, 0)

    def prefetch(self, code: ulonglong) -> cython.void:
        prefetch(self.slots.words + (code >> 32 & (self.slots.size - 1)))

    def at(self, number: cython.int) -> p_int:
        return self.pool.ints + self.starts.words[number]

    def length(self, number: cython.int) -> cython.int:
        return self.starts.words[number + 1] - self.starts.words[number]

    def find(self, items: p_int, length: cython.int) -> cython.int:
        """The number of a sequence, or -1."""
        slot = self._slot(items, length, hash_ints(items, length))
        return cast(cython.int, self.slots.words[slot]) - 1

    def intern(self, items: p_int, length: cython.int) -> cython.int:
        return self.intern_hashed(items, length, hash_ints(items, length))

    def intern_hashed(self, items: p_int, length: cython.int, code: ulonglong) -> cython.int:
        slot = self._slot(items, length, code)
        if self.slots.words[slot]:
            return cast(cython.int, self.slots.words[slot]) - 1
        self.pool.extend(items, length)
        self.starts.push_word(self.pool.size)
        self.size += 1
        self.slots.words[slot] = code >> 32 << 32 | self.size
        if self.size > self.slots.size >> 1:
            self._grow()
        return self.size - 1

    def _slot(self, items: p_int, length: cython.int, code: ulonglong) -> Py_ssize_t:
        last: Py_ssize_t = self.slots.size - 1
        slot: Py_ssize_t = code >> 32 & last
        while self.slots.words[slot]:
            if self.slots.words[slot] >> 32 == code >> 32:
                number = cast(cython.int, self.slots.words[slot]) - 1
                if self.length(number) == length and _equal(self.at(number), items, length):
                    break
            slot = (slot + 1) & last
        return slot

    def _grow(self) -> cython.int:
        """Double the slots, with the old ones parked behind the new while they move."""
        old: Py_ssize_t = self.slots.size
        self.slots.pad(3 * old, 0)
        slots = self.slots.words
        memmove(slots + 2 * old, slots, old * 8)
        self.slots.size = 0
        self.slots.pad(2 * old, 0)
        for index in range(2 * old, 3 * old):
            if slots[index]:
                slot: Py_ssize_t = slots[index] >> 32 & (2 * old - 1)
                while slots[slot]:
                    slot = (slot + 1) & (2 * old - 1)
                slots[slot] = slots[index]
        return 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _equal(first: p_int, second: p_int, length: cython.int) -> cython.bint:
    difference: cython.int = 0
    for index in range(length):
        difference |= first[index] ^ second[index]
    return difference == 0
