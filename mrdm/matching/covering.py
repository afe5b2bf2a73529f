"""Which keys each query covers.

Many queries are made of few pieces. So the pieces are matched once for each key, and a query gets
the keys that all its pieces have. Under `distinct`, pieces may compete for objects; such tangled
queries are then matched as wholes, in a second pack, on those keys.
"""

from typing import Any

import cython
import numpy as np
from cython import Py_ssize_t, bint, double, ulonglong
from cython.cimports.mrdm.runtime.bits import lowest_bit

if not cython.compiled:
    from mrdm.matching.hubs import Hubs
    from mrdm.matching.matcher import Matcher
    from mrdm.matching.pack import Pack
    from mrdm.matching.subqueries import Subqueries
    from mrdm.queries.flat import FlatQueries
    from mrdm.runtime.buffers import Buffer


class Pieces:
    """Query i is made of the pack's queries `numbers[starts[i]:starts[i + 1]]`.

    If it is tangled, it ends at node `tips[i]` of the pack `wholes`. Otherwise that is 0.
    """

    size: cython.int
    distinct: bint

    def __init__(self, queries: Any, pack: Pack, wholes: Pack) -> None:
        self.pack, self.wholes, self.flat = pack, wholes, FlatQueries(queries)
        self.distinct = queries.header.language.distinct
        self.parts = Subqueries(pack.alphabet)
        self.starts, self.numbers, self.tips = Buffer.of([0]), Buffer(), Buffer()

    def add(self, first: cython.int, end: cython.int) -> None:
        for query in range(first, end):
            self.parts.load(self.flat.at(query), self.flat.count(query))
            left: ulonglong = self.parts.every & ~self.parts.key
            if self.parts.cut(self.parts.key) or not left:
                self._add_part()
            pieces: cython.int = 0
            while left:
                piece = self.parts.piece(lowest_bit(left), self.parts.every)
                self.parts.cut_piece(piece)
                self._add_part()
                left &= ~piece
                pieces += 1
            self.starts.push(self.numbers.size)
            is_tangled: bint = self.distinct and pieces > 1
            if is_tangled:
                self.wholes.add(self.flat.at(query), self.flat.count(query), query, 0)
            self.tips.push(self.wholes.tip if is_tangled else 0)

    def seal(self) -> None:
        self.pack.seal()
        self.wholes.seal()

    def has_tangles(self) -> bool:
        return self.wholes.nodes.size > 1

    def _add_part(self) -> cython.int:
        number = self.pack.add(self.parts.part.ints, self.parts.part.size, self.size, 0)
        self.size += number == self.size
        return self.numbers.push(number)


class Prover:
    """A row of `keys` is the range of the facts in a key's scope, then the key's objects."""

    def __init__(
        self, pack: Pack, hubs: Hubs, keys: Buffer, distinct: bint, counting: bint
    ) -> None:
        self.matcher = Matcher(pack, hubs.instance, distinct, counting)
        self.matcher.hubs = hubs
        self.matchers = (self.matcher,)
        self.keys = keys

    def prove(self, key: cython.int) -> cython.int:
        arity: Py_ssize_t = self.matcher.pack.alphabet.key_arity
        row = self.keys.ints + key * (2 + arity)
        self.matcher.first_fact, self.matcher.end_fact = row[0], row[1]
        for variable in range(arity):
            self.matcher.binding[variable] = row[2 + variable]
        return self.matcher.run()

    def run(self, first: cython.int, end: cython.int) -> Any:
        """For these keys: how many of the pack's queries hold, which, and their answer counts."""
        sizes: Buffer = Buffer()
        queries: Buffer = Buffer()
        counts: Buffer = Buffer(8)
        nodes = self.matcher.pack.nodes.data
        with cython.nogil:
            for key in range(first, end):
                sizes.push(self.prove(key))
                for index in range(self.matcher.found.size):
                    node = self.matcher.found.ints[index]
                    queries.push(nodes[node].query)
                    if self.matcher.counting:
                        counts.push_double(self.matcher.answers(node))
        return sizes.to_array(), queries.to_array(), counts.to_array(np.float64)


class Joiner:
    """Piece i holds for the sorted `keys[starts[i]:starts[i + 1]]`, with `counts` answers."""

    def __init__(self, pieces: Pieces, starts: Buffer, keys: Buffer, counts: Buffer) -> None:
        self.pieces, self.matchers = pieces, ()
        self.starts, self.keys, self.counts = starts, keys, counts

    def run(self, first: cython.int, end: cython.int) -> Any:
        """For these queries: how many keys each covers, which, and their answer counts."""
        sizes: Buffer = Buffer()
        self.kept, self.amounts = Buffer(), Buffer(8)
        with cython.nogil:
            for query in range(first, end):
                sizes.push(self._join(query))
        return sizes.to_array(), self.kept.to_array(), self.amounts.to_array(np.float64)

    def _join(self, query: cython.int) -> cython.int:
        starts, numbers = self.starts.longs, self.pieces.numbers.ints
        low, high = self.pieces.starts.ints[query], self.pieces.starts.ints[query + 1]
        rarest: cython.int = low
        for index in range(low, high):
            piece, best = numbers[index], numbers[rarest]
            if starts[piece + 1] - starts[piece] < starts[best + 1] - starts[best]:
                rarest = index
        first: Py_ssize_t = self.kept.size
        start, end = starts[numbers[rarest]], starts[numbers[rarest] + 1]
        self.kept.extend(self.keys.ints + start, end - start)
        if self.counts.size:
            self.amounts.extend(self.counts.words + start, end - start)
        for index in range(low, high):
            if index != rarest:
                self._meet(numbers[index], first)
        self.amounts.size = self.kept.size if self.counts.size else 0
        return self.kept.size - first

    def _meet(self, piece: cython.int, first: Py_ssize_t) -> cython.void:
        """Of the kept keys from `first` on, keep those of the piece. Answers multiply."""
        keys, kept = self.keys.ints, self.kept.ints
        amounts, counts = self.amounts.doubles, self.counts.doubles
        place: Py_ssize_t = self.starts.words[piece]
        end: Py_ssize_t = self.starts.words[piece + 1]
        size: Py_ssize_t = first
        for index in range(first, self.kept.size):
            while place < end and keys[place] < kept[index]:
                leap: Py_ssize_t = 1
                while place + 2 * leap < end and keys[place + 2 * leap] < kept[index]:
                    leap *= 2
                place += leap
            if place < end and keys[place] == kept[index]:
                kept[size] = kept[index]
                if self.counts.size:
                    amounts[size] = amounts[index] * counts[place]
                size += 1
        self.kept.size = size


class Untangler:
    """Key i has all pieces of `queries[starts[i]:starts[i + 1]]`, with `counts` as the products."""

    def __init__(
        self, pieces: Pieces, prover: Prover, starts: Buffer, queries: Buffer, counts: Buffer
    ) -> None:
        self.tips, self.prover, self.matchers = pieces.tips, prover, prover.matchers
        self.starts, self.queries, self.counts = starts, queries, counts

    def run(self, first: cython.int, end: cython.int) -> Any:
        """As `Prover.run`."""
        sizes: Buffer = Buffer()
        kept: Buffer = Buffer()
        amounts: Buffer = Buffer(8)
        starts, counts = self.starts.longs, self.counts.doubles
        tips, queries = self.tips.ints, self.queries.ints
        with cython.nogil:
            for key in range(first, end):
                for cell in range(starts[key], starts[key + 1]):
                    self.prover.matcher.want(tips[queries[cell]])
                self.prover.prove(key)
                before: Py_ssize_t = kept.size
                for cell in range(starts[key], starts[key + 1]):
                    answers: double = counts[cell] if self.counts.size else 1
                    if tips[queries[cell]]:
                        answers = self.prover.matcher.answers(tips[queries[cell]])
                    if answers:
                        kept.push(queries[cell])
                        if self.counts.size:
                            amounts.push_double(answers)
                sizes.push(kept.size - before)
        return sizes.to_array(), kept.to_array(), amounts.to_array(np.float64)


def transpose(starts: Any, indexes: Any, values: Any, width: cython.int) -> Any:
    """Turn the rows of a sparse matrix into its columns. `values` may be empty."""
    ends: Buffer = Buffer.of(starts, np.int64)
    source: Buffer = Buffer.of(indexes)
    amounts: Buffer = Buffer.of(values, np.float64)
    new_starts = np.cumulative_sum(np.bincount(indexes, minlength=width), include_initial=True)
    places: Buffer = Buffer.of(new_starts, np.int64)
    rows: Buffer = Buffer()
    moved: Buffer = Buffer(8)
    rows.add(source.size)
    moved.add(amounts.size)
    free = places.words
    for row in range(ends.size - 1):
        for cell in range(ends.words[row], ends.words[row + 1]):
            rows.ints[free[source.ints[cell]]] = row
            if amounts.size:
                moved.words[free[source.ints[cell]]] = amounts.words[cell]
            free[source.ints[cell]] += 1
    return new_starts, rows.to_array(), moved.to_array(np.float64)
