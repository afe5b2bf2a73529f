"""The few keys that a rare literal can be reached from, so that the others need not be tried.

    token(d1, t1) ... token(d9999, t999999). word(t7, aardvark).

In `token(A,B), word(B,aardvark)` the domain of B is {t7}, and that leads back to just one key.
"""

import cython
from cython import bint, cast, p_int, p_void, ulonglong
from cython.cimports.mrdm.runtime.bits import EVERY_BIT, ONE, bit_count, lowest_bit
from cython.cimports.mrdm.search.witnesses.sets import ObjectSet, p_ObjectSet

if not cython.compiled:
    from mrdm.runtime.buffers import Buffer, sort_words
    from mrdm.search.witnesses.domains import Domains, slots_of
    from mrdm.search.witnesses.lookups import Lookup


class Narrower:
    """On a shortest way to the key, the literal `links[v]` leads from variable v to `nearer[v]`."""

    links: cython.pointer[p_int]
    nearer: p_int
    reached: cython.int

    def __init__(self, domains: Domains) -> None:
        self.alphabet, self.domains = domains.alphabet, domains
        self.objects, self.next_objects = Buffer(8), Buffer(8)

    def narrow(self, literals: Buffer, variables: cython.int, most: cython.int) -> cython.int:
        """Fill `objects` with what the key variable `reached` can take, given the query's domains.

        Returns False if more than `most` objects are met at once.
        """
        variable: cython.int = self.alphabet.key_arity
        for other in range(variable + 1, variables):
            if self.domains.sizes[other] < self.domains.sizes[variable]:
                variable = other
        if self.domains.sizes[variable] > most:
            return False
        self._link(literals, variable)
        self.next_objects.size = 0
        self._add(self.domains.sets + variable, most)
        while variable >= self.alphabet.key_arity:
            self.objects.trade(self.next_objects)
            if not self._follow(variable, most):
                return False
            variable = self.nearer[variable]
        self.objects.trade(self.next_objects)
        self.reached = variable
        return True

    def _link(self, literals: Buffer, variable: cython.int) -> cython.void:
        reached: ulonglong = EVERY_BIT >> (64 - self.alphabet.key_arity)
        while not reached >> variable & 1:
            before: ulonglong = reached
            for index in range(literals.size // self.alphabet.stride):
                literal = literals.ints + index * self.alphabet.stride
                own = self.alphabet.variables(literal)
                while own & before and own & ~reached:
                    new = lowest_bit(own & ~reached)
                    self.links[new], self.nearer[new] = literal, lowest_bit(own & before)
                    reached |= ONE << new

    def _follow(self, variable: cython.int, most: cython.int) -> cython.int:
        found = cython.declare(ObjectSet)
        literal = self.links[variable]
        arity = self.alphabet.arities.ints[literal[0]]
        context = slots_of(literal, arity, ONE << variable)
        target = slots_of(literal, arity, ONE << self.nearer[variable])
        lookup: p_void = self.domains.lookups.get(literal[0], context, target)
        self.next_objects.size = 0
        sort_words(self.objects.words, self.objects.size)
        for index in range(self.objects.size):
            value = self.objects.words[index]
            if not index or value != self.objects.words[index - 1]:
                cast(Lookup, lookup).find(value, bit_count(context), cython.address(found))
                if not self._add(cython.address(found), most):
                    return False
        return True

    def _add(self, objects: p_ObjectSet, most: cython.int) -> cython.int:
        for place in range(objects.count):
            bits: ulonglong = objects.words[place].bits
            fits: bint = self.next_objects.size + bit_count(bits) <= most
            if not fits:
                return False
            while bits:
                self.next_objects.push_word(objects.words[place].number << 6 | lowest_bit(bits))
                bits &= bits - 1
        return True
