"""What a matcher knows of the data's long lists, so that it seldom walks one."""

from typing import Any

import cython
import numpy as np
from cython import Py_ssize_t, cast, ulonglong
from cython.cimports.mrdm.matching.arrays import FEW

if not cython.compiled:
    from mrdm.matching.instance import Instance
    from mrdm.runtime.buffers import Buffer, sort_words
    from mrdm.runtime.sequences import Sequences


class Hubs:
    """A list is the postings of one object with one role and, if that is scoped, one scope.

    `fans` has, by role, the length of the list that a typical posting is in. Objects with the same
    unary facts are of one kind. For a long list of binary facts that starts at posting i,
    `groups[places[i]:]` has a word for each kind at their other end, and then a zero: how many
    objects are of that kind, above one of them.
    """

    fans: Any

    def __init__(self, instance: Instance) -> None:
        self.instance = instance
        self.kinds, self.places, self.groups, self.sorted = Buffer(), Buffer(), Buffer(8), Buffer(8)
        self.places.pad(instance.postings.size, -1)
        self._find_kinds()
        sums: Buffer = Buffer.of(np.zeros(2 * instance.scoped.size), np.int64)
        for owner in range(instance.objects):
            first: cython.int = instance.starts.ints[owner]
            while first < instance.starts.ints[owner + 1]:
                end = self._list_end(first, instance.starts.ints[owner + 1])
                role: cython.int = instance.postings.words[first] >> 32
                sums.words[2 * role] += end - first
                sums.words[2 * role + 1] += cast(ulonglong, end - first) * (end - first)
                is_binary = instance.alphabet.arities.ints[role // instance.alphabet.stride] == 2
                if end - first > FEW and is_binary:
                    self._group(first, end, 3 - role % instance.alphabet.stride)
                first = end
        postings, squares = sums.to_array(np.int64).reshape(-1, 2).T
        self.fans = squares / postings.clip(1)

    def _find_kinds(self) -> cython.int:
        kinds: Sequences = Sequences()
        labels: Buffer = Buffer()
        starts, stride = self.instance.starts.ints, self.instance.alphabet.stride
        for owner in range(self.instance.objects):
            labels.size = 0
            for place in range(starts[owner], starts[owner + 1]):
                label = cast(cython.int, self.instance.postings.words[place] >> 32) // stride
                if self.instance.alphabet.arities.ints[label] == 1:
                    labels.push(label)
            self.kinds.push(kinds.intern(labels.ints, labels.size))
        return 0

    def _list_end(self, first: cython.int, end: cython.int) -> cython.int:
        postings = self.instance.postings.words
        scope = self.instance.scoped.ints[postings[first] >> 32]
        for place in range(first + 1, end):
            if postings[place] >> 32 != postings[first] >> 32:
                return place
            if scope and self.instance.fact(place)[scope] != self.instance.fact(first)[scope]:
                return place
        return end

    def _group(self, first: cython.int, end: cython.int, slot: cython.int) -> cython.int:
        self.sorted.size = 0
        for place in range(first, end):
            member = self.instance.fact(place)[slot]
            self.sorted.push_word(cast(ulonglong, self.kinds.ints[member]) << 32 | member)
        members = self.sorted.words
        sort_words(members, self.sorted.size)
        self.places.ints[first] = self.groups.size
        start: Py_ssize_t = 0
        for index in range(1, self.sorted.size + 1):
            if index == self.sorted.size or members[index] >> 32 != members[start] >> 32:
                size: ulonglong = index - start
                self.groups.push_word(size << 32 | cast(cython.uint, members[start]))
                start = index
        return self.groups.push_word(0)
