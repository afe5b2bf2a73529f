"""Products inside frozen queries, where the merge needs few of the keys that have them.

Of the frozen queries that contain `parent(A,B), parent(A,C)`, only each site's smallest counts,
and one with a single `parent` literal need not even be tried.
"""

import cython
from cython import bint, cast, p_ulonglong, ulonglong
from cython.cimports.mrdm.runtime.bits import EVERY_BIT, ONE, lowest_bit
from cython.cimports.mrdm.search.items.arrays import p_Item

if not cython.compiled:
    from mrdm.partitions.counting import Merging, count_labels
    from mrdm.search.items.projection import Projection
    from mrdm.search.pieces.catalog import Catalog
    from mrdm.search.pieces.combiner import Combiner
    from mrdm.search.shared import Shared


class FrozenCombiner(Combiner):
    def __init__(self, shared: Shared, catalog: Catalog) -> None:
        Combiner.__init__(self, shared, catalog)
        self.merging = cast(Merging, shared.objective)

    def visit(self, projection: Projection, item: p_Item, before: cython.int) -> cython.int:
        """A product that is one of the keys is closed, and is counted already."""
        self.list_keys(projection, item)
        length: cython.int = self.product.literals.size // self.shared.alphabet.stride
        if not self.keys.size or self.keys.ints[0] >= self.merging.diff_keys:
            return False
        is_whole: bint = self.product.variables == self.merging.variables
        if is_whole and self.merging.absorb(self.keys, length, self.keeper.tally):
            return True
        if not self.product.is_closed(self.keys):
            return False
        self.keeper.offer(self.keys, self.product.literals, self.product.variables, False)
        return True

    def list_keys(self, projection: Projection, item: p_Item) -> cython.int:
        """A query too small to keep needs only one answer, so its later keys go unchecked. One that
        cannot grow needs only the first key of each of the objective's groups."""
        stride, groups = self.shared.alphabet.stride, self.merging.groups.words
        need = count_labels(
            self.product.literals.ints, self.product.literals.size // stride, stride
        )
        self.keys.size = 0
        self.keys.reserve(item.keys)
        self.product.arrange(cython.NULL)
        is_whole: bint = self.product.variables == self.merging.variables
        checks: bint = True
        unmet: ulonglong = EVERY_BIT
        for index in range(item.first, item.end):
            extent = projection.extents.data + index
            first_key = 64 * projection.blocks.data[extent.owner].number
            counts = self.merging.label_counts.words + first_key
            rows = extent.rows = _with_enough(counts, extent.rows, need)
            while rows:
                key: cython.int = first_key + lowest_bit(rows)
                rows &= rows - 1
                if is_whole and not groups[key] & unmet:
                    continue
                if checks and not self.product.has_answer(key):
                    extent.rows &= ~(ONE << (key & 63))
                    continue
                checks = is_whole
                unmet &= ~groups[key]
                self.keys.ints[self.keys.size] = key
                self.keys.size += 1
        return 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _with_enough(counts: p_ulonglong, keys: ulonglong, need: ulonglong) -> ulonglong:
    """Those of 64 keys that have enough of each label. One that is short borrows its top bit."""
    tops: ulonglong = EVERY_BIT // 15 * 8
    kept: ulonglong = 0
    while keys:
        key = lowest_bit(keys)
        keys &= keys - 1
        kept |= cast(ulonglong, ((counts[key] | tops) - need) & tops == tops) << key
    return kept
