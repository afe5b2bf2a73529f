"""Conditional tables for itemset mining, as in LCM, but 64 rows at a time."""

import cython
from cython import Py_ssize_t, bint, cast, p_ulonglong, ulonglong
from cython.cimports.mrdm.runtime.bits import EVERY_BIT, bit_count
from cython.cimports.mrdm.search.structs import ItemCount, p_Bits, p_Block, p_Item, p_ItemCount

if not cython.compiled:
    from mrdm.runtime.buffers import Buffer, sort_words
    from mrdm.search.frames import Table


def key_ends(block: p_Block, rows: ulonglong) -> ulonglong:
    """The last row of each key that has one of `rows`: any other row carries into it."""
    ends: ulonglong = block.ends
    return (((rows & ~ends) + ~ends) | rows) & ends


class Projector:
    """A projection is `select`, which says what items it keeps, and then `project`."""

    def __init__(self, min_count: cython.int) -> None:
        self.min_count = min_count
        self.counts = Buffer(cython.sizeof(ItemCount))
        self.seen = Buffer()
        self.order = Buffer(8)
        self.common = Buffer()
        self.marks = Buffer(8)
        self.kept = Buffer(8)

    def find_common(self, table: Table, item: p_Item) -> cython.int:
        """Find `item` and the literals that all its rows have."""
        self.common.size = 0
        self.marks.pad(table.items.size, 0)
        marks, entries = self.marks.words, cast(p_Bits, table.entries.ints)
        for index in range(item.first, item.end):
            extent = cast(p_Bits, table.extents.ints) + index
            block = cast(p_Block, table.blocks.ints) + extent.owner
            if index == item.first:
                for entry in range(block.first, block.end):
                    other = cast(p_Item, table.items.ints) + entries[entry].owner
                    if not extent.rows & ~entries[entry].rows and (
                        other == item or not other.leaves
                    ):
                        self.common.push(entries[entry].owner)
            else:
                for place in range(self.common.size):
                    marks[self.common.ints[place]] = 0
                for entry in range(block.first, block.end):
                    marks[entries[entry].owner] = entries[entry].rows
                kept: cython.int = 0
                for place in range(self.common.size):
                    self.common.ints[kept] = self.common.ints[place]
                    kept += not extent.rows & ~marks[self.common.ints[place]]
                self.common.size = kept
            if self.common.size == 1:
                break
        return 0

    def select(self, parent: Table, limit: cython.int, for_closure: bint) -> cython.int:
        """Keep the first `limit` items that are not done, and return how many there are.

        `for_closure` drops those in `common`, and keeps the done ones that a closure may add.
        """
        self.kept.size = 0
        kept = cast(p_ulonglong, self.kept.add(limit))
        self.by_count = for_closure
        left: cython.int = 0
        for index in range(limit):
            item = cast(p_Item, parent.items.ints) + index
            kept[index] = EVERY_BIT if not item.done or (for_closure and not item.leaves) else 0
        for index in range(self.common.size if for_closure else 0):
            kept[self.common.ints[index]] = 0
        for index in range(limit):
            left += kept[index] != 0 and not cast(p_Item, parent.items.ints)[index].done
        return left

    def project(
        self, parent: Table, extent: p_Bits, blocks: Py_ssize_t, table: Table
    ) -> cython.int:
        """Fill `table` with the rows in `extent`. Items past the limit end their blocks."""
        limit = self.kept.size
        table.blocks.size = table.entries.size = 0
        entries, kept = cast(p_Bits, parent.entries.ints), self.kept.words
        for index in range(blocks):
            source = cast(p_Block, parent.blocks.ints) + extent[index].owner
            block = cast(p_Block, table.blocks.add(1))
            block[0] = source[0]
            block.first, rows = table.entries.size, extent[index].rows
            end: Py_ssize_t = block.first
            table.entries.reserve(table.entries.size + source.end - source.first)
            targets = cast(p_Bits, table.entries.ints)
            for entry in range(source.first, source.end):
                if entries[entry].owner >= limit:
                    break
                target = targets + end
                target.owner = entries[entry].owner
                target.rows = entries[entry].rows & rows & kept[target.owner]
                end += target.rows != 0
            table.entries.size = block.end = end
        self.index(table, limit, self.by_count)
        for index in range(table.items.size):
            item = cast(p_Item, table.items.ints) + index
            origin = cast(p_Item, parent.items.ints) + item.number
            item.number, item.leaves, item.done = origin.number, origin.leaves, origin.done
        return 0

    def index(self, table: Table, items: cython.int, by_count: bint) -> cython.int:
        """Keep the frequent items, the rarest first or in their order, and list their rows."""
        self.counts.pad(items, 0)
        self._count(table)
        counts = cast(p_ItemCount, self.counts.ints)
        self.order.size = table.items.size = table.extents.size = 0
        for index in range(self.seen.size):
            number = self.seen.ints[index]
            counts[number].local = -1
            if counts[number].keys >= self.min_count:
                self.order.push_word(cast(ulonglong, counts[number].keys * by_count) << 32 | number)
        sort_words(self.order.words, self.order.size)
        for index in range(self.order.size):
            item = cast(p_Item, table.items.add(1))
            item.number = cast(cython.int, self.order.words[index])
            item.keys, item.done = counts[item.number].keys, False
            item.first = item.end = table.extents.size
            table.extents.add(counts[item.number].blocks)
            counts[item.number].local = index
        self._deliver(table)
        for index in range(self.seen.size):
            counts[self.seen.ints[index]].blocks = 0
        return 0

    def _count(self, table: Table) -> cython.int:
        self.seen.size = 0
        entries = cast(p_Bits, table.entries.ints)
        for index in range(table.blocks.size):
            block = cast(p_Block, table.blocks.ints) + index
            for entry in range(block.first, block.end):
                count = cast(p_ItemCount, self.counts.ints) + entries[entry].owner
                if not count.blocks:
                    count.keys, count.last_key = 0, -1
                    self.seen.push(entries[entry].owner)
                count.blocks += 1
                if count.last_key != block.key:
                    count.keys += bit_count(key_ends(block, entries[entry].rows))
                    count.last_key = block.key
        return 0

    def _deliver(self, table: Table) -> cython.int:
        entries, extents = cast(p_Bits, table.entries.ints), cast(p_Bits, table.extents.ints)
        kept: Py_ssize_t = 0
        for index in range(table.blocks.size):
            block = cast(p_Block, table.blocks.ints) + index
            first, block.first = block.first, kept
            for entry in range(first, block.end):
                local = cast(p_ItemCount, self.counts.ints)[entries[entry].owner].local
                if local >= 0:
                    item = cast(p_Item, table.items.ints) + local
                    extents[item.end].owner, extents[item.end].rows = index, entries[entry].rows
                    item.end += 1
                    entries[kept].owner, entries[kept].rows = local, entries[entry].rows
                    kept += 1
            block.end = kept
        return 0
