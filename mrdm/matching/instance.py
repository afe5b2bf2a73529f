"""Facts to match queries against: the data, or a query whose variables stand for objects.

    parent(ann, bob). male(bob).

The postings of bob are fact 0 in the second column of `parent`, and fact 1 in the first of `male`.
"""

from __future__ import annotations

from typing import Any

import cython
import numpy as np
from cython import Py_ssize_t, bint, cast, p_int, ulonglong

if not cython.compiled:
    from mrdm.queries.alphabet import Alphabet
    from mrdm.runtime.buffers import Buffer, sort_words


class Instance:
    """A fact is a literal with objects for variables. Each object has a sorted run of `postings`.

    A posting is a column, `label * stride + slot`, above the number of a fact that has it there.
    `scoped` goes by column too. `twins` has, for each object, an earlier one that can swap places
    with it, or -1.
    """

    objects: cython.int

    def __init__(self, alphabet: Alphabet) -> None:
        self.alphabet = alphabet
        self.facts = Buffer()
        self.starts = Buffer()
        self.postings = Buffer(8)
        self.twins = Buffer()
        self.scoped = Buffer()
        self.scoped.pad(alphabet.arities.size * alphabet.stride, 0)

    @staticmethod
    def of(alphabet: Alphabet, facts: Any, objects: cython.int, scoped: Any) -> Instance:
        """For a label whose facts each serve one key, `scoped` has its slot, or else 0."""
        instance: Instance = Instance(alphabet)
        instance.facts, instance.scoped = (
            Buffer.of(facts),
            Buffer.of(scoped.repeat(alphabet.stride)),
        )
        instance.index(objects)
        return instance

    def fans(self) -> Any:
        """For each column, the length of the list that a typical posting is in.

        A *list* is the postings of one object with one column and, if that is scoped, one scope.
        """
        sums: Buffer = Buffer.of(np.zeros(2 * self.scoped.size), np.float64)
        for owner in range(self.objects):
            first: cython.int = self.starts.ints[owner]
            while first < self.starts.ints[owner + 1]:
                length: cython.double = self._list_end(first, self.starts.ints[owner + 1]) - first
                own = sums.doubles + 2 * (self.postings.words[first] >> 32)
                own[0] += length
                own[1] += length * length
                first += cast(cython.int, length)
        postings, squares = sums.to_array(np.float64).reshape(-1, 2).T
        return squares / postings.clip(1)

    def _list_end(self, first: cython.int, end: cython.int) -> cython.int:
        postings = self.postings.words
        scope = self.scoped.ints[postings[first] >> 32]
        for place in range(first + 1, end):
            if postings[place] >> 32 != postings[first] >> 32:
                return place
            if scope and self.fact(place)[scope] != self.fact(first)[scope]:
                return place
        return end

    def fact(self, place: cython.int) -> p_int:
        """The fact of a posting."""
        number: Py_ssize_t = cast(cython.int, self.postings.words[place])
        return self.facts.ints + number * self.alphabet.stride

    def freeze(self, literals: p_int, count: cython.int, variables: cython.int) -> cython.int:
        self.facts.size = 0
        self.facts.extend(literals, count * self.alphabet.stride)
        self.index(variables)
        self.find_twins(variables)
        return 0

    def index(self, objects: cython.int) -> cython.int:
        stride, arities = self.alphabet.stride, self.alphabet.arities.ints
        count: Py_ssize_t = self.facts.size // stride
        self.objects = objects
        self.starts.size = self.postings.size = self.twins.size = 0
        self.starts.pad(objects + 2, 0)
        self.twins.pad(objects, -1)
        starts = self.starts.ints
        for number in range(count):
            fact = self.facts.ints + number * stride
            for slot in range(1, arities[fact[0]] + 1):
                starts[fact[slot] + 2] += 1
        for index in range(objects):
            starts[index + 2] += starts[index + 1]
        self.postings.add(starts[objects + 1])
        postings = self.postings.words
        for number in range(count):
            fact = self.facts.ints + number * stride
            for slot in range(1, arities[fact[0]] + 1):
                column: ulonglong = fact[0] * stride + slot
                postings[starts[fact[slot] + 1]] = column << 32 | number
                starts[fact[slot] + 1] += 1
        for index in range(objects):
            sort_words(postings + starts[index], starts[index + 1] - starts[index])
        return 0

    def find_twins(self, variables: cython.int) -> cython.void:
        """Without this, n variables that are all alike would be tried in n! orders."""
        starts = self.starts.ints
        for two in range(self.alphabet.key_arity + 1, variables):
            degree = starts[two + 1] - starts[two]
            for one in range(two - 1, self.alphabet.key_arity - 1, -1):
                alike: bint = degree > 0 and starts[one + 1] - starts[one] == degree
                if alike and self._mirrors(one, two) and self._mirrors(two, one):
                    self.twins.ints[two] = one
                    break

    def _mirrors(self, one: cython.int, two: cython.int) -> bint:
        """Whether each fact of `one` is still a fact when the two objects swap places."""
        stride, starts, postings = self.alphabet.stride, self.starts.ints, self.postings.words
        for own in range(starts[one], starts[one + 1]):
            fact = self.facts.ints + cast(cython.int, postings[own]) * stride
            for other in range(starts[two], starts[two + 1]):
                if postings[other] >> 32 == postings[own] >> 32:
                    image = self.facts.ints + cast(cython.int, postings[other]) * stride
                    if _is_swap(fact, image, self.alphabet.arities.ints[fact[0]], one, two):
                        break
            else:
                return False
        return True


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _is_swap(
    fact: p_int, image: p_int, arity: cython.int, one: cython.int, two: cython.int
) -> bint:
    for slot in range(1, arity + 1):
        moves: bint = fact[slot] == one or fact[slot] == two
        if image[slot] != (one + two - fact[slot] if moves else fact[slot]):
            return False
    return True
