"""Count the answers of subgoals, 64 objects at a time.

    before(e1, e2). before(e1, e3). before(e2, e3). kind(e3, sale).

With A and B bound to e1 and e2, the C of `before(A,C), before(B,C), kind(C,sale)` are the bits of
011 & 001 & 001. That is the generic join of Ngo, Ré and Rudra, "Skew Strikes Back", 2013.
"""

from typing import Any

import cython
import numpy as np
from cython import Py_ssize_t, bint, cast, double, longlong, p_int, ulonglong
from cython.cimports.mrdm.matching.joining import (
    MOST_REMEMBERED,
    WORTH_REMEMBERING,
    p_Call,
    p_Source,
    p_Subgoal,
)
from cython.cimports.mrdm.runtime.bits import ONE, bit_count, lowest_bit

if not cython.compiled:
    from mrdm.runtime.buffers import Buffer
    from mrdm.runtime.sequences import Sequences


class FlatSubgoals:
    """The subgoals of a `Factoriser` as arrays, with the sets of all its lookups. Threads share it.

    A set is numbered by its one given object or, where those are sparse or several, in `sets`. That
    plus its lookup's offset is some i, and it has the places from `starts[i]` to `starts[i + 1]`.
    A place has the objects from `64 * ranges[place]` on, as `bits[place]`.
    """

    def __init__(self, factoriser: Any, facts: Any) -> None:
        self.sets = Sequences()
        self.starts, self.ranges, self.bits = Buffer(), Buffer(), Buffer(8)
        tables = factoriser.sorted_rows(facts) if factoriser.lookups else ()
        indexes = [self._index(lookup, rows) for lookup, rows in enumerate(tables)]
        self.starts.push(self.bits.size)
        subgoals: list[tuple[int, ...]] = []
        sources: list[tuple[int, ...]] = []
        calls: list[tuple[int, ...]] = []
        variables: list[int] = []
        for arity, own, called, unequal, adds in factoriser.subgoals:
            spans = [len(sources), len(sources) + len(own), len(calls), len(calls) + len(called)]
            subgoals.append((arity, *spans, unequal, adds))
            calls += [(*call[:3], call.weight % 2**64) for call in called]
            for lookup, *given in own:
                sources.append((lookup, len(variables), len(given), *indexes[lookup], 0, 0))
                variables += given
        self.subgoals, self.calls = Buffer.of(subgoals, np.uint64), Buffer.of(calls, np.uint64)
        self.sources, self.variables = Buffer.of(sources, np.int64), Buffer.of(variables)

    def _index(self, lookup: int, rows: Any) -> list[int]:
        """Add a lookup's sets. Returns its `offset`, and the range of objects that find theirs."""
        low = high = 0
        if rows.shape[1] == 2 and len(rows):
            low, high = rows[0, 0].item(), rows[len(rows) - 1, 0].item() + 1
        if not 0 < high - low <= 16 * len(rows):
            low = high = 0
        offset = self.starts.size - (low if high else self.sets.size)
        self._add_sets(lookup, Buffer.of(rows), rows.shape[1], offset, high > 0)
        return [offset, low, high]

    def _add_sets(
        self, lookup: cython.int, rows: Buffer, width: Py_ssize_t, offset: longlong, is_dense: bint
    ) -> cython.int:
        name = cython.declare("int[66]")
        name[0] = lookup
        for index in range(rows.size // width):
            row = rows.ints + index * width
            is_new: bint = index == 0
            for place in range(width - 1):
                is_new = is_new or name[1 + place] != row[place]
                name[1 + place] = row[place]
            if is_new:
                number: cython.int = row[0] if is_dense else self.sets.intern(name, width)
                while self.starts.size <= offset + number:
                    self.starts.push(self.bits.size)
            if is_new or self.ranges.ints[self.ranges.size - 1] != row[width - 1] >> 6:
                self.ranges.push(row[width - 1] >> 6)
                self.bits.push_word(0)
            last = self.bits.words + self.bits.size - 1
            last[0] |= ONE << (row[width - 1] & 63)
        return 0


class Join:
    """Unless it is `counting`, any number of answers counts as 1.

    It remembers the calls that may repeat and took some `work`, and marks their subgoals as
    `costly`. No subgoal calls itself, so each source can hold its own place in its set.
    """

    stopped: bint
    work: longlong
    subgoals: p_Subgoal
    sources: p_Source
    calls: p_Call

    def __init__(self, flat: FlatSubgoals, counting: bint) -> None:
        self.flat, self.counting = flat, counting
        self.own_sources = Buffer(8)
        self.own_sources.assign(flat.sources)
        self.sources = cast(p_Source, self.own_sources.ints)
        self.subgoals = cast(p_Subgoal, flat.subgoals.ints)
        self.calls = cast(p_Call, flat.calls.ints)
        self.remembered, self.counts = Sequences(), Buffer(8)
        self.costly = Buffer()
        self.costly.pad(flat.subgoals.size, 0)

    def answers(self, number: cython.int, objects: p_int) -> double:
        """`objects` are the subgoal's arguments, with room for one more."""
        subgoal = self.subgoals + number
        if subgoal.adds:
            return self._add(subgoal, objects)
        if subgoal.first_source == subgoal.end_source:
            return self._multiply(subgoal, objects)
        shortest = self._look_up(subgoal, objects)
        if not shortest:
            return 0
        total: double = 0
        for place in range(shortest.place, shortest.end):
            self.work += 1
            start = self.flat.ranges.ints[place]
            bits: ulonglong = self._meet(subgoal, start, self.flat.bits.words[place], shortest)
            unequal: ulonglong = subgoal.unequal
            while unequal:
                taken = objects[lowest_bit(unequal)]
                bits &= ~(cast(ulonglong, taken >> 6 == start) << (taken & 63))
                unequal &= unequal - 1
            if subgoal.first_call == subgoal.end_call:
                total += bit_count(bits)
                bits = 0
            while bits and (self.counting or not total):
                objects[subgoal.arity] = 64 * start + lowest_bit(bits)
                total += self._multiply(subgoal, objects)
                bits &= bits - 1
            if self.stopped or (total and not self.counting):
                return 1
        return total

    def _look_up(self, subgoal: p_Subgoal, objects: p_int) -> p_Source:
        """Put each source at the start of its set. Returns the shortest, or NULL for none."""
        name = cython.declare("int[66]")
        shortest = self.sources + subgoal.first_source
        for index in range(subgoal.first_source, subgoal.end_source):
            source = self.sources + index
            given = self.flat.variables.ints + source.first_given
            if source.high:
                number: cython.int = objects[given[0]]
                number = number if source.low <= number < source.high else -1
            else:
                name[0] = source.lookup
                for place in range(source.given):
                    name[1 + place] = objects[given[place]]
                number = self.flat.sets.find(name, 1 + source.given)
            if number < 0:
                return cython.NULL
            starts = self.flat.starts.ints + (source.offset + number)
            source.place, source.end = starts[0], starts[1]
            if source.end - source.place < shortest.end - shortest.place:
                shortest = source
        self.work += 1
        return shortest

    def _meet(
        self, subgoal: p_Subgoal, start: cython.int, bits: ulonglong, known: p_Source
    ) -> ulonglong:
        """Those of these objects that the other sources have. Each moves on to their range."""
        ranges = self.flat.ranges.ints
        for index in range(subgoal.first_source, subgoal.end_source):
            source = self.sources + index
            if source == known:
                continue
            while source.place < source.end and ranges[source.place] < start:
                leap: longlong = 1
                while (
                    source.place + 2 * leap < source.end and ranges[source.place + 2 * leap] < start
                ):
                    leap *= 2
                source.place += leap
            if source.place == source.end or ranges[source.place] != start:
                return 0
            bits &= self.flat.bits.words[source.place]
        return bits

    def _add(self, subgoal: p_Subgoal, objects: p_int) -> double:
        """Past 2^53 a sum may not be exact, so then it gives a count that shows as too large."""
        total: double = 0
        magnitude: double = 0
        for index in range(subgoal.first_call, subgoal.end_call):
            term: double = self._call(self.calls + index, objects) * self.calls[index].weight
            total += term
            magnitude += abs(term)
        return total if magnitude < 2.0**53 else magnitude

    def _multiply(self, subgoal: p_Subgoal, objects: p_int) -> double:
        product: double = 1
        for index in range(subgoal.first_call, subgoal.end_call):
            factor = self._call(self.calls + index, objects)
            if not factor:
                return 0
            product *= factor
        return product

    def _call(self, call: p_Call, objects: p_int) -> double:
        name = cython.declare("int[66]")
        name[0] = call.subgoal
        length: cython.int = 1
        arguments: ulonglong = call.arguments
        while arguments:
            name[length] = objects[lowest_bit(arguments)]
            length += 1
            arguments &= arguments - 1
        if call.may_repeat and self.costly.ints[call.subgoal]:
            number = self.remembered.find(name, length)
            if number >= 0:
                known: double = self.counts.doubles[number]
                return known
        before = self.work
        count = self.answers(call.subgoal, name + 1)
        if call.may_repeat and self.work - before > WORTH_REMEMBERING:
            if self.remembered.size == MOST_REMEMBERED:
                self.counts.size = self.remembered.clear()
            self.costly.ints[call.subgoal] = True
            self.remembered.intern(name, length)
            self.counts.push_double(count)
        return count
