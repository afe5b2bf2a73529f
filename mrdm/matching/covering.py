"""Which keys each query covers.

    parent(A,B), male(B), buys(A,tea)    has the pieces `parent(A,B), male(B)` and `buys(A,tea)`

Many queries are made of few pieces. So the pieces are matched once for each key, and a query gets
the keys that all its pieces have. Under `distinct`, pieces may compete for objects; such *tangled*
queries are then matched as wholes, on those keys.

A pack shares the most work among queries, but lists their answers. So a piece or a whole that would
have too many is factorised instead. `Pieces` makes that choice.
"""

from collections.abc import Callable
from typing import Any

import cython
import numpy as np
from cython import Py_ssize_t, bint, cast, double, p_double, p_int, p_longlong, ulonglong
from cython.cimports.mrdm.runtime.bits import lowest_bit

if not cython.compiled:
    from mrdm.matching.joining import Join
    from mrdm.matching.matcher import Matcher
    from mrdm.matching.pack import Pack
    from mrdm.matching.subqueries import Subqueries
    from mrdm.queries.flat import FlatQueries
    from mrdm.runtime.buffers import Buffer, data_of


class Pieces:
    """Query i is made of the pieces `numbers[starts[i]:starts[i + 1]]`.

    A piece is in `pack`, or else `factorised` has its number by its subgoal. A tangled query ends
    at node `tips[i]` of the pack `wholes`, or is the subgoal `~tips[i]`. For any other that is 0.
    """

    size: cython.int
    distinct: bint
    is_tangled: bint

    def __init__(
        self, queries: Any, make_pack: Callable[[], Pack], factoriser: Any, most_bindings: double
    ) -> None:
        self.pack, self.wholes, self.trial = make_pack(), make_pack(), make_pack()
        self.factoriser, self.most_bindings, self.flat = (
            factoriser,
            most_bindings,
            FlatQueries(queries),
        )
        self.distinct = queries.header.language.distinct
        self.parts = Subqueries(self.pack.alphabet)
        self.starts, self.numbers, self.tips = Buffer.of([0]), Buffer(), Buffer()
        self.factorised: dict[int, int] = {}

    def add(self, first: cython.int, end: cython.int) -> None:
        for query in range(first, end):
            literals, count = self.flat.at(query), self.flat.count(query)
            self.parts.load(literals, count)
            left: ulonglong = self.parts.every & ~self.parts.key
            if self.parts.restrict(self.parts.key) or not left:
                self._add_part()
            pieces: cython.int = 0
            multiplies: bint = False
            while left:
                piece = self.parts.piece(lowest_bit(left), self.parts.every)
                self.parts.restrict_to_piece(piece)
                multiplies |= self._add_part()
                left &= ~piece
                pieces += 1
            self.starts.push(self.numbers.size)
            if not self.distinct or pieces < 2:
                self.tips.push(0)
                continue
            self.is_tangled = True
            if multiplies or (self.factoriser.counting and self._multiplies(literals, count)):
                self.parts.restrict(self.parts.every)
                self.tips.push(~self.factoriser.add(self.parts.part.to_array()))
            else:
                self.wholes.add(literals, count, query)
                self.tips.push(self.wholes.tip)

    def seal(self) -> None:
        self.pack.seal()
        self.wholes.seal()

    def _multiplies(self, literals: p_int, count: cython.int) -> cython.int:
        self.trial.clear()
        self.trial.add(literals, count, 0)
        return self.trial.bindings > self.most_bindings

    def _add_part(self) -> cython.int:
        """Returns whether its answers multiply."""
        part: Buffer = self.parts.part
        multiplies = self._multiplies(part.ints, part.size)
        if multiplies:
            number: cython.int = self.factorised.setdefault(
                self.factoriser.add(part.to_array()), self.size
            )
        else:
            number = self.pack.add(part.ints, part.size, self.size)
        self.size += number == self.size
        self.numbers.push(number)
        return multiplies


class Prover:
    """A row of `keys` is the range of the facts in a key's scope, then the key's objects."""

    def __init__(self, matcher: Matcher, join: Join, keys: Buffer, factorised: Buffer) -> None:
        """`factorised` has pairs of a subgoal and the number under which it is reported."""
        self.matcher, self.join, self.keys, self.factorised = matcher, join, keys, factorised
        self.matchers = matcher, join

    def prove(self, key: cython.int) -> cython.int:
        arity: Py_ssize_t = self.matcher.pack.alphabet.key_arity
        row = self.keys.ints + key * (2 + arity)
        self.matcher.first_fact, self.matcher.end_fact = row[0], row[1]
        for variable in range(arity):
            self.matcher.binding[variable] = row[2 + variable]
        return self.matcher.run()

    def answers(self, tip: cython.int) -> double:
        """Of the key that was proved last: at a node of the pack, or for the subgoal `~tip`."""
        if tip < 0:
            return self.join.answers(~tip, self.matcher.binding)
        return self.matcher.answers(tip)

    def run(self, first: cython.int, end: cython.int) -> Any:
        """For these keys: how many pieces hold, which, and their answer counts."""
        sizes: Buffer = Buffer()
        pieces: Buffer = Buffer()
        counts: Buffer = Buffer(8)
        nodes, factorised = self.matcher.pack.nodes.data, self.factorised.ints
        with cython.nogil:
            for key in range(first, end):
                before: Py_ssize_t = pieces.size
                for index in range(self.prove(key)):
                    node = self.matcher.found.ints[index]
                    pieces.push(nodes[node].query)
                    if self.matcher.counting:
                        counts.push_double(self.answers(node))
                for index in range(0, self.factorised.size, 2):
                    answers = self.answers(~factorised[index])
                    if answers:
                        pieces.push(factorised[index + 1])
                        if self.matcher.counting:
                            counts.push_double(answers)
                sizes.push(pieces.size - before)
        return sizes.to_array(), pieces.to_array(), counts.to_array(np.float64)


class Intersector:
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
                        answers = self.prover.answers(tips[queries[cell]])
                    if answers:
                        kept.push(queries[cell])
                        if self.counts.size:
                            amounts.push_double(answers)
                sizes.push(kept.size - before)
        return sizes.to_array(), kept.to_array(), amounts.to_array(np.float64)


def transpose(starts: Any, indexes: Any, values: Any, width: cython.int) -> Any:
    """Turn the rows of a sparse matrix into its columns. `values` may be empty."""
    ends, source = cast(p_longlong, data_of(starts)), cast(p_int, data_of(indexes))
    amounts: p_double = cast(p_double, data_of(values))
    new_starts = np.cumulative_sum(np.bincount(indexes, minlength=width), include_initial=True)
    places: Buffer = Buffer.of(new_starts, np.int64)
    rows: Buffer = Buffer()
    moved: Buffer = Buffer(8)
    rows.add(len(indexes))
    moved.add(len(values))
    free = places.words
    count: Py_ssize_t = len(starts) - 1
    for row in range(count):
        for cell in range(ends[row], ends[row + 1]):
            rows.ints[free[source[cell]]] = row
            if moved.size:
                moved.doubles[free[source[cell]]] = amounts[cell]
            free[source[cell]] += 1
    return new_starts, rows.into_array(), moved.into_array(np.float64)
