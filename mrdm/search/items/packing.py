"""A stem's rows as blocks of items. An *item* is a frequent literal on its variables, or a leaf.

    parent(ann, bob). parent(ann, jim). parent(sue, eve). male(bob). male(jim). female(eve).

The three rows of `parent(A,B)` make one block, in which `male(B)` has 110 and `female(B)` 001.
"""

import cython
from cython import Py_ssize_t, bint, ulonglong
from cython.cimports.mrdm.runtime.bits import ONE
from cython.cimports.mrdm.search.items.packing import ITEMS_OF_MEMBERS, NO_ITEM, SPARSE_ROWS
from cython.cimports.mrdm.search.stems.arrays import LIVE, p_StemMatch

if not cython.compiled:
    from mrdm.runtime.buffers import Buffer
    from mrdm.search.items.projection import Projection
    from mrdm.search.stems.arrays import Entries
    from mrdm.search.stems.matches import Matches
    from mrdm.search.stems.stem import Stem


class Packer:
    """Rows without any item are left out. Its buffers mean nothing outside `pack`.

    `candidate_items` has each candidate's item, and `match_items` each match's first leaf, or
    ITEMS_OF_MEMBERS. `match_rows` and `item_rows` are sets of rows of the open block, which has
    the bits from `start` to `used` of its word. Small blocks share a word, and so its number.
    """

    ends: ulonglong
    start: cython.int
    used: cython.int

    def __init__(self, matches: Matches) -> None:
        self.matches = matches
        self.candidate_items = Buffer()
        self.match_items = Buffer()
        self.match_rows = Buffer(8)
        self.item_rows = Buffer(8)
        self.rows = Buffer()
        self.entries = Entries()
        self.open_matches = Buffer()
        self.open_items = Buffer()

    def pack(self, stem: Stem, projection: Projection) -> cython.int:
        """Fill the projection's blocks, and return the number of items."""
        chosen = cython.declare("int[1024]")
        projection.blocks.size = projection.row_sets.size = 0
        stem.block_rows.size = stem.block_keys.size = 0
        items = self._choose_items(stem)
        if not items:
            return 0
        self.most_rows = SPARSE_ROWS if self._is_sparse(stem) else 64
        self.item_rows.pad(items, 0)
        self.match_rows.pad(stem.matches.size, 0)
        entries, match_items, width = stem.entries.data, self.match_items.ints, 1 + stem.variables
        key: cython.int = -1
        row: Py_ssize_t = -1
        for first in range(0, stem.entries.size, 1024):
            count: cython.int = 0
            for index in range(first, min(first + 1024, stem.entries.size)):
                chosen[count] = index - first
                count += match_items[entries[index].match] != NO_ITEM
            for index in range(count):
                entry = entries + first + chosen[index]
                if entry.row != row:
                    row = entry.row
                    if stem.rows.ints[row * width] != key:
                        self._pack_key(stem, projection, key)
                        key = stem.rows.ints[row * width]
                    self.rows.push(row)
                self.entries.extend(entry, 1)
        self._pack_key(stem, projection, key)
        self._close_word(stem, projection)
        return items

    def _choose_items(self, stem: Stem) -> cython.int:
        stem.items.size = stem.item_ends.size = stem.item_leaves.size = 0
        stem.item_ends.push(0)
        self.candidate_items.reserve(stem.candidates.size)
        self.match_items.reserve(stem.matches.size)
        stride, items = self.matches.shared.alphabet.stride, self.candidate_items.ints
        for number in range(stem.candidates.size):
            candidate = stem.candidates.data + number
            items[number] = NO_ITEM
            if candidate.status == LIVE and not candidate.traits.fresh:
                items[number] = stem.item_leaves.size
                stem.items.extend(self.matches.literals.at(candidate.literal), stride)
                stem.item_ends.push(stem.items.size)
                stem.item_leaves.push(0)
        for number in range(stem.matches.size):
            match = stem.matches.data + number
            leaves = self.matches.known.data[match.known].leaves
            has_item: bint = False
            for member in range(match.first, match.end):
                own = stem.members.data[member].literal
                is_leaf: bint = leaves > 0 and stem.candidates.data[own].status == LIVE
                has_item |= items[own] >= 0 or is_leaf
            self.match_items.ints[number] = ITEMS_OF_MEMBERS if has_item else NO_ITEM
            if has_item and leaves:
                self.match_items.ints[number] = stem.item_leaves.size
                self._add_leaves(stem, match, leaves)
        return stem.item_leaves.size

    def _is_sparse(self, stem: Stem) -> bint:
        """Whether rows share so few items that a full block would be long to read for each one."""
        rows: Py_ssize_t = stem.row_ends.size - 1
        in_full: Py_ssize_t = 0
        in_small: Py_ssize_t = 0
        for number in range(stem.candidates.size if stem.item_leaves.size > 128 else 0):
            if self.candidate_items.ints[number] >= 0:
                in_full += min(rows, 64 * stem.candidates.data[number].rows)
                in_small += min(rows, SPARSE_ROWS * stem.candidates.data[number].rows)
        return in_full > max(128 * rows, 4 * in_small)

    def _add_leaves(self, stem: Stem, match: p_StemMatch, most: cython.int) -> cython.int:
        """Forward literals come first, since a generator takes just the first."""
        stride = self.matches.shared.alphabet.stride
        for leaves in range(1, most + 1):
            for is_late in range(2):
                for member in range(match.first, match.end):
                    candidate = stem.candidates.data + stem.members.data[member].literal
                    if candidate.traits.is_forward != is_late:
                        stem.items.extend(self.matches.literals.at(candidate.literal), stride)
            stem.item_ends.push(stem.items.size)
            stem.item_leaves.push(leaves)
        return 0

    def _pack_key(self, stem: Stem, projection: Projection, key: cython.int) -> cython.int:
        """Place `rows` and `entries`, of one key. Only a key with over 64 rows spans blocks."""
        entries, match_rows = self.entries.data, self.match_rows.words
        if self.used + self.rows.size > 64:
            self._close_word(stem, projection)
        elif self.used - self.start >= self.most_rows:
            self._close_block(stem, projection)
        index: Py_ssize_t = 0
        for place in range(self.rows.size):
            row = self.rows.ints[place]
            if self.used == 64:
                self._close_word(stem, projection)
            stem.block_rows.push(row)
            stem.block_keys.push(key)
            while index < self.entries.size and entries[index].row == row:
                match = entries[index].match
                item: cython.int = self.match_items.ints[match]
                if item >= 0:
                    while self.item_rows.words[item] >> self.used & 1:
                        item += 1
                    self._mark(item, ONE << self.used)
                else:
                    if not match_rows[match]:
                        self.open_matches.push(match)
                    match_rows[match] |= ONE << self.used
                index += 1
            self.used += 1
        if self.rows.size > 64:
            self._close_word(stem, projection)
        elif self.rows.size:
            self.ends |= ONE << (self.used - 1)
        self.rows.size = self.entries.size = 0
        return 0

    def _mark(self, item: cython.int, rows: ulonglong) -> cython.int:
        if not self.item_rows.words[item]:
            self.open_items.push(item)
        self.item_rows.words[item] = self.item_rows.words[item] | rows
        return 0

    def _close_word(self, stem: Stem, projection: Projection) -> cython.int:
        self._close_block(stem, projection)
        self.start = self.used = 0
        stem.block_keys.pad((stem.block_keys.size + 63) // 64 * 64, 0)
        return stem.block_rows.pad(stem.block_keys.size, 0)

    def _close_block(self, stem: Stem, projection: Projection) -> cython.int:
        if self.used == self.start:
            return 0
        self.matches.shared.check()
        item_rows, match_rows = self.item_rows.words, self.match_rows.words
        for index in range(self.open_matches.size):
            number = self.open_matches.ints[index]
            match = stem.matches.data + number
            for member in range(match.first, match.end):
                item = self.candidate_items.ints[stem.members.data[member].literal]
                if item >= 0:
                    self._mark(item, match_rows[number])
            match_rows[number] = 0
        projection.blocks.add(1)
        block = projection.blocks.data + (projection.blocks.size - 1)
        block.number, block.ends = (
            (stem.block_keys.size - 1) // 64,
            self.ends | ONE << (self.used - 1),
        )
        block.key = stem.block_keys.ints[stem.block_keys.size - self.used + self.start]
        block.first = projection.row_sets.size
        projection.row_sets.add(self.open_items.size)
        block.end = projection.row_sets.size
        for index in range(self.open_items.size):
            own = projection.row_sets.data + block.first + index
            own.owner = self.open_items.ints[index]
            own.rows, item_rows[own.owner] = item_rows[own.owner], 0
        self.open_matches.size = self.open_items.size = self.ends = 0
        self.start = self.used
        return 0
