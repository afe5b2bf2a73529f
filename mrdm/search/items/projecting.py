"""From a projection to that of one more item, as in LCM, but 64 rows at a time.

rows         bob jim eve                              bob jim
male(B)       1   1   0     male(B) is added:
person(B)     1   1   1     in all its rows, so it joins the closure
tall(B)       0   1   1     is left for the child:     0   1
"""

import cython
from cython import Py_ssize_t, bint, cast, ulonglong
from cython.cimports.mrdm.runtime.bits import EVERY_BIT, bit_count, prefetch
from cython.cimports.mrdm.search.items.arrays import p_Block, p_Item, p_RowSet

if not cython.compiled:
    from mrdm.runtime.buffers import Buffer, sort_words
    from mrdm.search.items.arrays import ItemCounts
    from mrdm.search.items.projection import Projection


def key_ends(block: p_Block, rows: ulonglong) -> ulonglong:
    """The last row of each key that has one of `rows`: any other row carries into it."""
    ends: ulonglong = block.ends
    return (((rows & ~ends) + ~ends) | rows) & ends


class Projector:
    """`find_common` may leave items in `common`, `select` chooses among the rest in `kept`, and
    `project` makes the child of those."""

    def __init__(self, min_count: cython.int) -> None:
        self.min_count = min_count
        self.counts = ItemCounts()
        self.seen = Buffer()
        self.order = Buffer(8)
        self.common = Buffer()
        self.marks = Buffer(8)
        self.kept = Buffer(8)

    def find_common(self, parent: Projection, item: p_Item) -> cython.int:
        """Find `item` and the literals that all its rows have."""
        self.common.size = 0
        self.marks.pad(parent.items.size, 0)
        marks, sets = self.marks.words, parent.row_sets.data
        for index in range(item.first, item.end):
            extent = parent.extents.data + index
            block = parent.blocks.data + extent.owner
            if index == item.first:
                for place in range(block.first, block.end):
                    other = parent.items.data + sets[place].owner
                    if not extent.rows & ~sets[place].rows and (other == item or not other.leaves):
                        self.common.push(sets[place].owner)
            else:
                common = self.common.ints
                for place in range(self.common.size):
                    marks[common[place]] = 0
                for place in range(block.first, block.end):
                    marks[sets[place].owner] = sets[place].rows
                kept: cython.int = 0
                for place in range(self.common.size):
                    common[kept] = common[place]
                    kept += not extent.rows & ~marks[common[place]]
                self.common.size = kept
            if self.common.size == 1:
                break
        return 0

    def select(
        self, parent: Projection, limit: cython.int, keeps_done: bint, passed: cython.int = 0
    ) -> cython.int:
        """Keep the first `limit` items that are not done, and return whether there are any.

        `keeps_done` also keeps the done ones that a closure may add.
        The first `passed` items count as done.
        """
        self.kept.size, self.passed = 0, passed
        self.kept.pad(limit, -1)
        kept, items = self.kept.words, parent.items.data
        keeps_all: bint = keeps_done and passed > 0  # that is the root, which has no leaves
        for index in range(0 if keeps_all else limit):
            is_done: bint = items[index].done or index < passed
            stays: bint = not is_done or (keeps_done and not items[index].leaves)
            kept[index] = EVERY_BIT if stays else 0
        for index in range(self.common.size):
            kept[self.common.ints[index]] = 0
        for index in range(passed, limit):  # noqa: SIM110
            if kept[index] and not items[index].done:
                return True
        return False

    def project(
        self,
        parent: Projection,
        extent: p_RowSet,
        blocks: Py_ssize_t,
        by_count: bint,
        child: Projection,
    ) -> cython.int:
        """Fill `child` with the rows in `extent`. Items past the limit end their blocks."""
        limit = self.kept.size
        child.blocks.size = child.row_sets.size = 0
        child.blocks.add(blocks)
        sets, kept = parent.row_sets.data, self.kept.words
        for index in range(blocks):
            source, block = parent.blocks.data + extent[index].owner, child.blocks.data + index
            if index + 6 < blocks:
                prefetch(parent.blocks.data + extent[index + 6].owner)
                ahead = parent.blocks.data + extent[index + 2].owner
                for place in range(ahead.first, min(ahead.end, ahead.first + 96), 4):
                    prefetch(sets + place)
            block[0] = source[0]
            block.first, rows = child.row_sets.size, extent[index].rows
            end: Py_ssize_t = block.first
            child.row_sets.reserve(end + source.end - source.first)
            targets = child.row_sets.data
            for place in range(source.first, source.end):
                if sets[place].owner >= limit:
                    break
                target = targets + end
                target.owner = sets[place].owner
                target.rows = sets[place].rows & rows & kept[target.owner]
                end += target.rows != 0
            child.row_sets.size = block.end = end
        self.index(child, limit, by_count)
        for index in range(child.items.size):
            item = child.items.data + index
            origin = parent.items.data + item.number
            item.done = origin.done or item.number < self.passed
            item.number, item.leaves = origin.number, origin.leaves
        return 0

    def index(self, projection: Projection, items: cython.int, by_count: bint) -> cython.int:
        """Keep the frequent items, the rarest first or in their order, and list their rows."""
        self.counts.pad(items, 0)
        self._count(projection)
        counts = self.counts.data
        self.order.size = projection.items.size = projection.extents.size = 0
        for index in range(self.seen.size):
            number = self.seen.ints[index]
            counts[number].local = -1
            if counts[number].keys >= self.min_count:
                self.order.push_word(cast(ulonglong, counts[number].keys * by_count) << 32 | number)
        sort_words(self.order.words, self.order.size)
        projection.items.add(self.order.size)
        for index in range(self.order.size):
            item = projection.items.data + index
            item.number = self.order.words[index] & 0x7FFFFFFF
            item.keys, item.done = counts[item.number].keys, False
            item.first = item.end = projection.extents.size
            projection.extents.add(counts[item.number].blocks)
            counts[item.number].local = index
        self._deliver(projection)
        for index in range(self.seen.size):
            counts[self.seen.ints[index]].blocks = 0
        return 0

    def _count(self, projection: Projection) -> cython.int:
        self.seen.size = 0
        sets, counts = projection.row_sets.data, self.counts.data
        for index in range(projection.blocks.size):
            block = projection.blocks.data + index
            for place in range(block.first, block.end):
                count = counts + sets[place].owner
                if not count.blocks:
                    count.keys, count.last_key = 0, -1
                    self.seen.push(sets[place].owner)
                count.blocks += 1
                if count.last_key != block.key:
                    count.keys += bit_count(key_ends(block, sets[place].rows))
                    count.last_key = block.key
        return 0

    def _deliver(self, projection: Projection) -> cython.int:
        sets, extents = projection.row_sets.data, projection.extents.data
        counts, items = self.counts.data, projection.items.data
        kept: Py_ssize_t = 0
        for index in range(projection.blocks.size):
            block = projection.blocks.data + index
            first, block.first = block.first, kept
            for place in range(first, block.end):
                local = counts[sets[place].owner].local
                if local >= 0:
                    item = items + local
                    extents[item.end].owner, extents[item.end].rows = index, sets[place].rows
                    item.end += 1
                    sets[kept].owner, sets[kept].rows = local, sets[place].rows
                    kept += 1
            block.end = kept
        return 0
