"""A stem's answers as a table of items: the frequent literals on its variables, and leaves."""

import cython
from cython import Py_ssize_t, cast, ulonglong
from cython.cimports.mrdm.runtime.bits import ONE
from cython.cimports.mrdm.search.structs import LIVE, Entry, p_Bits, p_Block, p_Cell, p_Entry

if not cython.compiled:
    from mrdm.runtime.buffers import Buffer
    from mrdm.search.census import Census
    from mrdm.search.frames import Stem, Table


class Packer:
    """Works on the stem that `census` counted last. Rows without any item are left out."""

    ends: ulonglong
    used: cython.int

    def __init__(self, census: Census) -> None:
        self.census = census
        self.cells = census.cells
        self.rows = Buffer()
        self.entries = Buffer(cython.sizeof(Entry))
        self.open_cells = Buffer()
        self.open_items = Buffer()
        self.item_rows = Buffer(8)

    def pack(self, stem: Stem, table: Table) -> cython.int:
        """Fill the table's blocks, and return the number of items."""
        chosen = cython.declare("int[1024]")
        table.blocks.size = table.entries.size = stem.block_rows.size = stem.block_keys.size = 0
        items = self._choose_items(stem)
        if not items:
            return 0
        self.item_rows.pad(items, 0)
        entries, width = cast(p_Entry, stem.entries.ints), 1 + stem.variables
        key: cython.int = -1
        row: Py_ssize_t = -1
        for first in range(0, stem.entries.size, 1024):
            count: cython.int = 0
            for index in range(first, min(first + 1024, stem.entries.size)):
                chosen[count] = index - first
                count += self.cells.cells[entries[index].cell].has_item
            for index in range(count):
                entry = entries + first + chosen[index]
                if entry.row != row:
                    row = entry.row
                    if stem.rows.ints[row * width] != key:
                        self._pack_key(stem, table, key)
                        key = stem.rows.ints[row * width]
                    self.rows.push(row)
                self.entries.extend(entry, 1)
        self._pack_key(stem, table, key)
        self._close_block(stem, table)
        return items

    def _choose_items(self, stem: Stem) -> cython.int:
        stem.items.size = stem.item_ends.size = stem.item_leaves.size = 0
        stem.item_ends.push(0)
        for index in range(self.census.seen_literals.size):
            literal = self.census.seen_literals.ints[index]
            candidate = self.cells.candidates + literal
            candidate.item = -1
            if candidate.fate == LIVE and not candidate.fresh:
                candidate.item = stem.item_leaves.size
                stem.items.extend(self.cells.literals.at(literal), self.census.job.alphabet.stride)
                stem.item_ends.push(stem.items.size)
                stem.item_leaves.push(0)
        for index in range(self.census.seen_cells.size):
            cell = self.cells.cells + self.census.seen_cells.ints[index]
            cell.has_item, cell.leaf_item = False, -1
            for member in range(cell.first, cell.end):
                candidate = self.cells.candidates + self.cells.members[member].literal
                cell.has_item |= candidate.item >= 0 or (cell.leaves > 0 and candidate.fate == LIVE)
            if cell.has_item and cell.leaves:
                self._add_leaves(stem, cell)
        return stem.item_leaves.size

    def _add_leaves(self, stem: Stem, cell: p_Cell) -> cython.int:
        cell.leaf_item = stem.item_leaves.size
        for leaves in range(1, cell.leaves + 1):
            for member in range(cell.first, cell.end):
                literal = self.cells.literals.at(self.cells.members[member].literal)
                stem.items.extend(literal, self.census.job.alphabet.stride)
            stem.item_ends.push(stem.items.size)
            stem.item_leaves.push(leaves)
        return 0

    def _pack_key(self, stem: Stem, table: Table, key: cython.int) -> cython.int:
        """Place `rows` and `entries`, of one key. Only a key with over 64 rows spans blocks."""
        entries = cast(p_Entry, self.entries.ints)
        if self.used + self.rows.size > 64:
            self._close_block(stem, table)
        index: Py_ssize_t = 0
        for place in range(self.rows.size):
            row = self.rows.ints[place]
            if self.used == 64:
                self._close_block(stem, table)
            stem.block_rows.push(row)
            stem.block_keys.push(key)
            while index < self.entries.size and entries[index].row == row:
                cell = self.cells.cells + entries[index].cell
                if cell.leaf_item >= 0:
                    item: cython.int = cell.leaf_item
                    while self.item_rows.words[item] >> self.used & 1:
                        item += 1
                    self._mark(item, ONE << self.used)
                else:
                    if not cell.bits:
                        self.open_cells.push(entries[index].cell)
                    cell.bits |= ONE << self.used
                index += 1
            self.used += 1
        if self.rows.size > 64:
            self._close_block(stem, table)
        elif self.rows.size:
            self.ends |= ONE << (self.used - 1)
        self.rows.size = self.entries.size = 0
        return 0

    def _mark(self, item: cython.int, rows: ulonglong) -> cython.int:
        if not self.item_rows.words[item]:
            self.open_items.push(item)
        self.item_rows.words[item] = self.item_rows.words[item] | rows
        return 0

    def _close_block(self, stem: Stem, table: Table) -> cython.int:
        if not self.used:
            return 0
        self.census.job.check()
        item_rows = self.item_rows.words
        for index in range(self.open_cells.size):
            cell = self.cells.cells + self.open_cells.ints[index]
            for member in range(cell.first, cell.end):
                item = self.cells.candidates[self.cells.members[member].literal].item
                if item >= 0:
                    self._mark(item, cell.bits)
            cell.bits = 0
        block = cast(p_Block, table.blocks.add(1))
        block.number, block.ends = table.blocks.size - 1, self.ends | ONE << (self.used - 1)
        block.key = stem.key_at(block.number, 0)
        block.first = table.entries.size
        for index in range(self.open_items.size):
            entry = cast(p_Bits, table.entries.add(1))
            entry.owner = self.open_items.ints[index]
            entry.rows, item_rows[entry.owner] = item_rows[entry.owner], 0
        block.end = table.entries.size
        self.open_cells.size = self.open_items.size = self.ends = self.used = 0
        stem.block_keys.pad(64 * table.blocks.size, 0)
        return stem.block_rows.pad(64 * table.blocks.size, 0)
