"""The candidates of an unlisted query, with the keys of each, as in Eclat (Zaki, 2000).

    parent(A,B)    has the candidates `male(B)`, with ann and sue, and `tall(B)`, with sue and joe

Below `parent(A,B), male(B)`, only sue can have `tall(B)`, and the solver is asked whether she does.
"""

import cython
from cython import Py_ssize_t, bint, cast, p_int, p_ulonglong, ulonglong
from cython.cimports.libc.string import memcpy, memset
from cython.cimports.mrdm.runtime.bits import ONE, bit_count, lowest_bit
from cython.cimports.mrdm.search.stems.arrays import DEAD, HELD, LIVE, Candidate, p_Candidate
from cython.cimports.mrdm.search.witnesses.sets import ObjectSet

if not cython.compiled:
    from mrdm.runtime.buffers import Buffer
    from mrdm.runtime.sequences import Sequences
    from mrdm.search.nodes import add_literals, has_literal
    from mrdm.search.stems.stem import Counted
    from mrdm.search.witnesses.closure import Closer
    from mrdm.search.witnesses.lookups import all_objects
    from mrdm.search.witnesses.sets import bits_at


class Sifter:
    """A key set is `width` words. A query's first has its own keys, and stands for the candidates
    that were never counted."""

    width: Py_ssize_t

    def __init__(self, closer: Closer) -> None:
        self.shared, self.closer, self.solver = closer.shared, closer, closer.solver
        self.query, self.keys, self.scratch = Buffer(), Buffer(), Buffer(8)
        self.on_key, self.on_key_sets = Sequences(), Buffer(8)
        self.width = (self.shared.graph.keys.size // self.shared.alphabet.key_arity + 63) // 64

    def list_keys(self, query: Counted, number: cython.int, keys: Buffer) -> cython.int:
        """Fill `keys` with those of a candidate."""
        key_set = self._key_set(query, query.candidates.data[number].key_set)
        keys.size = 0
        found = keys.add(query.candidates.data[number].keys)
        for index in range(self.width):
            bits: ulonglong = key_set[index]
            while bits:
                found[0] = 64 * index + lowest_bit(bits)
                found += 1
                bits &= bits - 1
        return 0

    def begin(self, query: Counted) -> cython.int:
        """Leave a query that has its keys without candidates."""
        query.candidates.size = query.spellings.size = query.key_sets.size = 0
        query.key_sets.pad(self.width, 0)
        key_set = query.key_sets.words
        for index in range(query.keys.size):
            key = query.keys.ints[index]
            key_set[key >> 6] |= ONE << (key & 63)
        return 0

    def add(self, query: Counted, literal: p_int) -> p_Candidate:
        stride = self.shared.alphabet.stride
        query.spellings.extend(literal, stride)
        candidate = cast(p_Candidate, query.candidates.add(1))
        memset(candidate, 0, cython.sizeof(Candidate))
        candidate.keys = query.keys.size
        candidate.status = HELD if has_literal(query.literals, literal, stride) else LIVE
        return candidate

    def pass_on(self, parent: Counted, number: cython.int, child: Counted) -> cython.int:
        """Give the child one of the parent's candidates, with the keys that both have."""
        source = parent.candidates.data + number
        status = source.status
        if (
            status == DEAD
            or source.traits.fresh > self.shared.max_vars - child.variables
            or (
                status >= 0
                and self.shared.claims.is_complete(
                    status, parent.room - self.shared.counts_literals
                )
            )
        ):
            return 0
        candidate = self.add(child, parent.spellings.ints + number * self.shared.alphabet.stride)
        candidate.traits = source.traits
        if not source.key_set or candidate.status == HELD:
            return 0
        candidate.key_set = child.key_sets.size // self.width
        both = cast(p_ulonglong, child.key_sets.add(self.width))
        one, other = self._key_set(parent, source.key_set), child.key_sets.words
        keys: cython.int = 0
        for index in range(self.width):
            both[index] = one[index] & other[index]
            keys += bit_count(both[index])
        candidate.keys = keys
        if keys < self.shared.objective.min_count:
            candidate.status = DEAD
            child.key_sets.size -= self.width
        return 0

    def count(self, query: Counted) -> cython.int:
        """Leave each live candidate just the keys that have it."""
        for number in range(query.candidates.size):
            candidate = query.candidates.data + number
            if candidate.status != LIVE:
                continue
            is_new: bint = not candidate.key_set
            if is_new:
                candidate.key_set = query.key_sets.size // self.width
                key_set = query.key_sets.add(self.width)
                memcpy(key_set, query.key_sets.words, self.width * 8)
            literal = query.spellings.ints + number * self.shared.alphabet.stride
            if not is_new and not self._is_promising(query, number):
                candidate.keys = 0
            elif not self.shared.is_on_key(literal):
                self._sift(query, literal, candidate)
            elif is_new:
                self._sift_on_key(query, literal, candidate)
            is_rare: bint = candidate.keys < self.shared.objective.min_count
            if is_rare or (query.room > 1 and not self._is_promising(query, number)):
                candidate.status = DEAD
                query.key_sets.size -= self.width * is_new
        return 0

    def _is_promising(self, query: Counted, number: cython.int) -> cython.int:
        """Whether the objective could keep a query that has this candidate."""
        if not self.shared.objective.prunes:
            return True
        self.list_keys(query, number, self.keys)
        length = self.shared.room - query.room + self.shared.counts_literals
        variables = query.variables + query.candidates.data[number].traits.fresh
        return self.shared.objective.enters(self.keys, length, variables, self.scratch)

    def _sift(self, query: Counted, literal: p_int, candidate: p_Candidate) -> cython.int:
        stride, variables = self.shared.alphabet.stride, query.variables + candidate.traits.fresh
        self.query.assign(query.literals)
        add_literals(literal, stride, stride, query.variables, self.query)
        key_set = self._key_set(query, candidate.key_set)
        candidate.keys = self.solver.sift(self.query, variables, key_set, candidate.keys)
        return 0

    def _sift_on_key(self, query: Counted, literal: p_int, candidate: p_Candidate) -> cython.int:
        """Such a literal has the same keys in every query, so those are kept for a while."""
        if self.on_key_sets.size > 1 << 23:
            self.on_key.clear()
            self.on_key_sets.size = 0
        first: Py_ssize_t = self.on_key.intern(literal, self.shared.alphabet.stride) * self.width
        if first == self.on_key_sets.size:
            self.on_key_sets.pad(first + self.width, 0)
            self._find_keys(literal, self.on_key_sets.words + first)
        key_set = self._key_set(query, candidate.key_set)
        candidate.keys = 0
        for index in range(self.width):
            key_set[index] &= self.on_key_sets.words[first + index]
            candidate.keys += bit_count(key_set[index])
        return 0

    def _find_keys(self, literal: p_int, key_set: p_ulonglong) -> cython.int:
        """The keys that satisfy a literal. Its first slot rules out most of the others."""
        objects = cython.declare(ObjectSet)
        all_objects(self.solver.lookups.get(literal[0], 0, 1), cython.address(objects))
        arity = self.shared.alphabet.key_arity
        is_unary: bint = self.shared.alphabet.arities.ints[literal[0]] == 1
        for key in range(self.shared.graph.keys.size // arity):
            values = self.shared.graph.keys.ints + key * arity
            value = values[literal[1]]
            fits: bint = bits_at(cython.address(objects), value >> 6) >> (value & 63) & 1
            if fits and (is_unary or self.solver.holds(literal, values)):
                key_set[key >> 6] |= ONE << (key & 63)
        return 0

    def _key_set(self, query: Counted, place: cython.int) -> p_ulonglong:
        return query.key_sets.words + place * self.width
