"""The root's items, where equal rows are merged and carry the sum of their tallies.

    buys(ann, tea). buys(ann, jam).    buys(bob, tea). buys(bob, jam).    buys(eve, tea).

become the rows {tea, jam} with count 2 and {tea} with count 1. Rows are merged as soon as they
agree on the items that are left to add. Of the other items they keep those that both have, which is
all that a closure asks. See Uno, Kiyomi and Arimura, "LCM ver. 3", 2005.
"""

from __future__ import annotations

import cython
from cython import Py_ssize_t, cast, p_int, p_ulonglong, p_void, ulonglong
from cython.cimports.libc.string import memcpy, memmove, memset
from cython.cimports.mrdm.runtime.bits import (
    EVERY_BIT,
    ONE,
    SPREAD,
    bit_count,
    leading_zeros,
    lowest_bit,
)
from cython.cimports.mrdm.search.items.arrays import p_Block
from cython.cimports.mrdm.search.items.weighted import MOST_WORDS

if not cython.compiled:
    from mrdm.runtime.buffers import Buffer
    from mrdm.search.items.projection import Projection
    from mrdm.search.keeper import Keeper
    from mrdm.search.nodes import Node, Stack
    from mrdm.search.objective import Counting
    from mrdm.search.stems.stem import RowPool, Stem


class WeightedProjection(Node):
    """A row is a tally, and then `words` words with a bit for each item. `literals` is canonical.

    Only items of the first word may be added. Child i and all below it choose from `choices[i]`,
    and it adds the one item that `choices[i + 1]` lacks. `closure` has the items of the query.
    """

    words: cython.int
    closure: ulonglong
    choices: p_ulonglong
    numbers: p_int

    def __init__(self) -> None:
        self.rows = Buffer(8)


class WeightedWalker:
    """Lists no keys, so it serves only an objective that keeps each frequent query's sum."""

    tally_width: Py_ssize_t
    shift: cython.int

    def __init__(self, keeper: Keeper) -> None:
        self.shared, self.collector = keeper.shared, keeper.collector
        self.tally_width = self.shared.objective.width
        self.projections = Stack(WeightedProjection)
        self.bits = Buffer()
        self.block = Buffer(8)
        self.chosen = Buffer(8)
        self.slots = Buffer(8)
        self.tally = Buffer(8)
        self.tally.pad(self.tally_width, 0)

    def fits(self, projection: Projection) -> cython.bint:
        left: Py_ssize_t = 0
        for index in range(projection.items.size):
            left += not projection.items.data[index].done
        return 0 < left <= 64 and projection.items.size <= 64 * MOST_WORDS

    def walk(self, projection: Projection, code: Buffer) -> cython.int:
        """Find the queries below a projection that fits. `code` is its canonical form."""
        top: p_void = self.projections.fresh(0)
        cast(WeightedProjection, top).literals.assign(code)
        choices = self._convert(projection, cast(WeightedProjection, top))
        return self._specialise(cast(WeightedProjection, top), choices, 0)

    def steal(self, victim: WeightedWalker, pool: RowPool) -> bool:
        parent: WeightedProjection
        for parent in victim.projections.nodes.copy():
            index: cython.int = parent.take(True)
            if index >= 0:
                child: WeightedProjection = cast(WeightedProjection, self.projections.fresh(0))
                with cython.nogil:
                    self._add_item(parent, index, child, 0)
                    pool.leave(cast(Stem, parent.stem))
                return True
        return False

    def _convert(self, source: Projection, target: WeightedProjection) -> ulonglong:
        """Give each item a bit, those that are not done first, and return the word of those."""
        self.bits.reserve(source.items.size)
        left: cython.int = 0
        last: cython.int = source.items.size
        for index in range(source.items.size):
            if source.items.data[index].done:
                last -= 1
                self.bits.ints[index] = last
            else:
                self.bits.ints[index], target.numbers[left] = left, source.items.data[index].number
                left += 1
        choices: ulonglong = EVERY_BIT >> (64 - left)
        target.stem, target.closure = source.stem, 0
        target.words = (source.items.size + 63) // 64
        rows: Py_ssize_t = 0
        for index in range(source.blocks.size):
            rows += bit_count(self._rows_left(source, source.blocks.data + index))
        self._clear(target, rows, choices)
        for index in range(source.blocks.size):
            self._convert_block(source, source.blocks.data + index, target, choices)
        return choices

    def _rows_left(self, source: Projection, block: p_Block) -> ulonglong:
        """The rows of a block that have an item that is not done."""
        rows: ulonglong = 0
        for place in range(block.first, block.end):
            own = source.row_sets.data + place
            rows |= 0 if source.items.data[own.owner].done else own.rows
        return rows

    def _convert_block(
        self, source: Projection, block: p_Block, target: WeightedProjection, choices: ulonglong
    ) -> cython.int:
        width: Py_ssize_t = self.tally_width + target.words
        self.block.reserve(64 * width)
        table, wanted = self.block.words, self._rows_left(source, block)
        keys = cast(Stem, source.stem).block_keys.ints + 64 * cast(Py_ssize_t, block.number)
        rows: ulonglong = wanted
        while rows:
            row = table + lowest_bit(rows) * width
            memset(row, 0, width * 8)
            cast(Counting, self.shared.objective).add_key(keys[lowest_bit(rows)], row)
            rows &= rows - 1
        for place in range(block.first, block.end):
            bit = self.bits.ints[source.row_sets.data[place].owner]
            column = table + self.tally_width + (bit >> 6)
            rows = source.row_sets.data[place].rows & wanted
            while rows:
                column[lowest_bit(rows) * width] |= ONE << (bit & 63)
                rows &= rows - 1
        while wanted:
            self._merge(table + lowest_bit(wanted) * width, target, choices)
            wanted &= wanted - 1
        return 0

    def _specialise(
        self, projection: WeightedProjection, choices: ulonglong, depth: cython.int
    ) -> cython.int:
        projection.share(self._choose(projection, choices))
        while (index := projection.take(False)) >= 0:
            child: p_void = self.projections.fresh(depth + 1)
            self._add_item(projection, index, cast(WeightedProjection, child), depth + 1)
        return 0

    def _choose(self, projection: WeightedProjection, choices: ulonglong) -> cython.int:
        """Order the frequent ones of these items, the rarest first, and return their number."""
        width: Py_ssize_t = self.tally_width + projection.words
        order, end = projection.choices, projection.rows.words + projection.rows.size
        size: cython.int = 0
        while choices:
            bit = lowest_bit(choices)
            choices &= choices - 1
            count: ulonglong = 0
            row = projection.rows.words
            while row < end:
                count += row[0] * (row[self.tally_width] >> bit & 1)
                row += width
            if count >= cast(ulonglong, self.shared.objective.min_count):
                place: cython.int = size
                while place and order[place - 1] > count << 6:
                    order[place] = order[place - 1]
                    place -= 1
                order[place] = count << 6 | bit
                size += 1
        order[size] = 0
        for place in range(size - 1, -1, -1):
            order[place] = order[place + 1] | ONE << (order[place] & 63)
        return size

    def _add_item(
        self,
        parent: WeightedProjection,
        index: cython.int,
        child: WeightedProjection,
        depth: cython.int,
    ) -> cython.int:
        """A closure that adds an earlier item is found below that one."""
        closure = self._select(parent, parent.choices[index] ^ parent.choices[index + 1])
        added: ulonglong = closure & ~parent.closure
        if added & ~parent.choices[index] or self._adds_done_item(parent):
            return 0
        if self.shared.stopped:
            self.shared.check()
        choices: ulonglong = parent.choices[index] & ~closure
        child.stem, child.closure, child.words = parent.stem, closure, parent.words
        self._clear(child, self.chosen.size, choices)
        for place in range(self.chosen.size):
            self._merge(cast(p_ulonglong, self.chosen.words[place]), child, choices)
        self._report(parent, added, child)
        if not choices:
            return 0
        memcpy(child.numbers, parent.numbers, 64 * 4)
        return self._specialise(child, choices, depth)

    def _select(self, parent: WeightedProjection, item: ulonglong) -> ulonglong:
        """Put the addresses of the item's rows in `chosen`, and return what they have in common."""
        width: Py_ssize_t = self.tally_width + parent.words
        self.chosen.reserve(parent.rows.size)
        row, end, chosen = (
            parent.rows.words,
            parent.rows.words + parent.rows.size,
            self.chosen.words,
        )
        common: ulonglong = EVERY_BIT
        count: Py_ssize_t = 0
        offset: Py_ssize_t = self.tally_width
        while row < end:
            has: ulonglong = row[offset] & item != 0
            common &= row[offset] | (has - 1)
            chosen[count] = cast(ulonglong, row)
            count += has
            row += width
        self.chosen.size = count
        return common

    def _adds_done_item(self, parent: WeightedProjection) -> cython.bint:
        """Whether the chosen rows have an item in common past their first word."""
        for word in range(self.tally_width + 1, self.tally_width + parent.words):
            common: ulonglong = EVERY_BIT
            for place in range(self.chosen.size):
                common &= cast(p_ulonglong, self.chosen.words[place])[word]
            if common:
                return True
        return False

    def _clear(
        self, target: WeightedProjection, rows: Py_ssize_t, choices: ulonglong
    ) -> cython.int:
        """Make room to merge this many rows. A slot is 0, or where a row ends."""
        rows = min(rows, cast(Py_ssize_t, ONE << min(bit_count(choices), 40)))
        self.shift = leading_zeros(rows) - 1
        self.slots.size = target.rows.size = 0
        self.slots.pad(ONE << (64 - self.shift), 0)
        return target.rows.reserve(rows * (self.tally_width + target.words))

    def _merge(
        self, row: p_ulonglong, target: WeightedProjection, choices: ulonglong
    ) -> cython.void:
        offset: Py_ssize_t = self.tally_width
        width: Py_ssize_t = offset + target.words
        slots, rows = self.slots.longs, target.rows.words
        slot: Py_ssize_t = (row[offset] & choices) * SPREAD >> self.shift
        while slots[slot] and ((rows + slots[slot] - width)[offset] ^ row[offset]) & choices:
            slot = (slot + 1) & (self.slots.size - 1)
        if slots[slot]:
            merged = rows + slots[slot] - width
            _add_tally(merged, row, offset)
            merged[offset] &= row[offset]
            for word in range(offset + 1, width):
                merged[word] &= row[word]
        else:
            merged = rows + target.rows.size
            merged[0], merged[1], merged[2] = row[0], row[1], row[2]
            for word in range(3, width):
                merged[word] = row[word]
            target.rows.size += width
            slots[slot] = target.rows.size

    def _report(
        self, parent: WeightedProjection, added: ulonglong, child: WeightedProjection
    ) -> cython.int:
        stride, tally = self.shared.alphabet.stride, self.tally.words
        child.literals.assign(parent.literals)
        while added:
            number: Py_ssize_t = parent.numbers[lowest_bit(added)]
            _insert(cast(Stem, parent.stem).items.ints + number * stride, stride, child.literals)
            added &= added - 1
        memset(tally, 0, self.tally_width * 8)
        row = child.rows.words
        while row < child.rows.words + child.rows.size:
            _add_tally(tally, row, self.tally_width)
            row += self.tally_width + child.words
        count: cython.int = child.literals.size // stride
        return self.collector.add_on_key(child.literals.ints, count, self.tally.longs)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _add_tally(total: p_ulonglong, tally: p_ulonglong, width: Py_ssize_t) -> cython.void:
    total[0] += tally[0]
    total[1] += tally[1]
    for column in range(2, width):
        total[column] += tally[column]


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(-1)
def _insert(literal: p_int, stride: cython.int, query: Buffer) -> cython.int:
    """Add a literal to sorted ones. With only key variables, that is their canonical form."""
    place = query.add(stride)
    while place > query.ints:
        before, slot = place - stride, 0
        while before[slot] == literal[slot]:
            slot += 1
        if before[slot] < literal[slot]:
            break
        place = before
    memmove(place + stride, place, (query.ints + query.size - stride - place) * 4)
    memcpy(place, literal, stride * 4)
    return 0
