"""Sets of objects, as the words of a bit set in order, less those that are empty.

{3, 5, 6400} is word 0 with two bits and word 100 with one. A set with few gaps keeps its empty
words too, so that each is found without a search.
"""

import cython
from cython import Py_ssize_t, address, bint, sizeof, ulonglong
from cython.cimports.mrdm.search.witnesses.sets import Word, p_ObjectSet, p_Word

if not cython.compiled:
    from mrdm.runtime.buffers import Buffer


class Words(Buffer):
    data: p_Word

    def __init__(self) -> None:
        self.view(address(self.data), sizeof(Word))

    def fill_gaps(self, first: Py_ssize_t) -> cython.int:
        """Finish the set that starts at `first`."""
        count: Py_ssize_t = self.size - first
        if count < 2:
            return 0
        low: cython.int = self.data[first].number
        span: Py_ssize_t = self.data[self.size - 1].number - low + 1
        if span > 4 * count:
            return 0
        self.add(span - count)
        words = self.data + first
        for place in range(span - 1, 0, -1):
            is_kept: bint = words[count - 1].number == low + place
            words[place].bits = words[count - 1].bits if is_kept else 0
            words[place].number = low + place
            count -= is_kept
        return 0


def bits_at(objects: p_ObjectSet, number: cython.int) -> ulonglong:
    if not objects.count or number < objects.words.number:
        return 0
    word: p_Word = objects.words
    count: cython.int = min(objects.count, number - word.number + 1)
    if word[count - 1].number <= number:
        word, count = word + (count - 1), 1
    while count > 1:
        half: cython.int = count >> 1
        word += half * (word[half].number <= number)
        count -= half
    bits: ulonglong = word.bits if word.number == number else 0
    return bits


def meet(one: p_ObjectSet, other: p_ObjectSet) -> bint:
    """Whether two sets share an object."""
    if one.count > other.count:
        one, other = other, one
    for index in range(one.count):
        if one.words[index].bits & bits_at(other, one.words[index].number):
            return True
    return False
