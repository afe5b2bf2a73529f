"""The queries of a result, ready to be tested for inclusion.

`parent(A,B), male(B)` is in `parent(A,B), parent(A,C), male(C)`, since it has an answer there once
the variables of that query are frozen into objects.
"""

from typing import Any

import cython
import numpy as np
from cython import bint, p_int, ulonglong
from cython.cimports.mrdm.runtime.bits import ONE

if not cython.compiled:
    from mrdm.matching.instance import Instance
    from mrdm.matching.matcher import Matcher
    from mrdm.matching.pack import Pack
    from mrdm.queries.flat import FlatQueries
    from mrdm.runtime.buffers import Buffer


class QueryIndex:
    """Made from a `QuerySet`. Threads share it, and only read it."""

    distinct: bint
    connected: bint

    def __init__(self, queries: Any) -> None:
        self.alphabet = queries.alphabet()
        self.flat = FlatQueries(queries)
        self.distinct = queries.header.language.distinct
        self.connected = queries.header.language.connected
        labels = queries.literals[queries.members, 0]
        self.frequencies = np.bincount(labels, minlength=len(queries.labels))
        self.signatures = Buffer(8)
        seen: Buffer = Buffer.of(np.zeros(len(queries.labels)))
        for query in range(self.flat.size):
            signature = self.sign(self.flat.at(query), self.flat.count(query), seen.ints)
            self.signatures.push_word(signature)

    def sign(self, literals: p_int, count: cython.int, seen: p_int) -> ulonglong:
        """A bit for each use of each label. A query has all the bits of those that it contains.

        `seen` has a zero for each label, before and after.
        """
        signature: ulonglong = 0
        for index in range(count):
            label = literals[index * self.alphabet.stride]
            signature |= ONE << ((self.alphabet.hashes.words[label] + 37 * seen[label]) % 63)
            seen[label] += 1
        for index in range(count):
            seen[literals[index * self.alphabet.stride]] = 0
        return signature

    def find_inside(self, query: cython.int, longest: cython.int, matcher: Matcher) -> cython.int:
        """Run a matcher on a frozen query, and return how many of its pack's queries it found."""
        count = self.flat.count(query)
        matcher.instance.freeze(self.flat.at(query), count, self.flat.variables.ints[query])
        matcher.signature, matcher.longest = self.signatures.words[query], longest
        return matcher.run()


class Probe:
    """Holds one query, and tells which queries of an index contain it under some renaming."""

    signature: ulonglong
    frozen: cython.int

    def __init__(self, indexed: QueryIndex) -> None:
        self.indexed = indexed
        self.pack = Pack(indexed.alphabet, indexed.frequencies)
        self.instance = Instance(indexed.alphabet)
        self.matcher = Matcher(self.pack, self.instance, True)
        self.seen = Buffer.of(np.zeros(len(indexed.frequencies)))
        self.frozen = -1

    def hold(self, literals: p_int, count: cython.int) -> cython.int:
        self.signature = self.indexed.sign(literals, count, self.seen.ints)
        return self.pack.hold(literals, count)

    def is_in(self, query: cython.int) -> cython.int:
        if self.signature & ~self.indexed.signatures.words[query]:
            return False
        if query != self.frozen:
            self.frozen = query
            self.instance.freeze(
                self.indexed.flat.at(query),
                self.indexed.flat.count(query),
                self.indexed.flat.variables.ints[query],
            )
        return self.matcher.run()

    def take(self, literals: Any) -> None:
        """Hold the query whose literals are the rows of this array."""
        rows: Buffer = Buffer.of(literals)
        self.hold(rows.ints, len(literals))

    def first_container(self, queries: Any) -> int:
        """The first of these queries that contains the one held, or -1."""
        candidates: Buffer = Buffer.of(queries)
        found: cython.int = -1
        with cython.nogil:
            for index in range(candidates.size):
                if self.is_in(candidates.ints[index]):
                    found = candidates.ints[index]
                    break
        return found
