"""The nodes on a thread's path through the search."""

from __future__ import annotations

import cython
from cython import bint, cast, p_int, p_void
from cython.cimports.mrdm.runtime.locks import lock, unlock
from cython.cimports.mrdm.search.structs import Bits, Block, Entry, Item, LiveCell, Occurrence, Step

if not cython.compiled:
    from mrdm.runtime.buffers import Buffer


class Fork:
    """A node whose children any thread may take. Once it offers them, it no longer changes."""

    flag: cython.int
    lent: bint
    stem: p_void

    def offer(self, children: cython.int) -> cython.void:
        lock(cython.address(self.flag))
        self.taken, self.children = 0, children
        unlock(cython.address(self.flag))

    def take(self, steals: bint) -> cython.int:
        """The next child, or -1."""
        child: cython.int = -1
        lock(cython.address(self.flag))
        if self.taken < self.children:
            child = self.taken
            self.taken += 1
            if steals:
                self.lent = cast(Fork, self.stem).lent = True
                if self.stem != cast(p_void, self):
                    cast(Stem, self.stem).count_users(1)
        unlock(cython.address(self.flag))
        return child


class Stem(Fork):
    """A query with its answers.

    A row is a key and one object per variable, and rows are in the order of their keys. Row i has
    the entries from `row_ends[i]` to `row_ends[i + 1]`. Its sketch has a bit set for each of its
    objects, modulo 64.

    A stem is *settled* when each variable v with `bounds[v]` is linked within that many literals
    of the key. Until then `goal` is such a variable, and `base` is how many variables its last
    settled ancestor had.

    `users` counts what has yet to read the buffers in `trade_answers`: its own thread, each step,
    and each thief of one of its tables.
    """

    variables: cython.int
    base: cython.int
    goal: cython.int
    users: cython.int
    bounds: p_int

    def __init__(self) -> None:
        self.stem = cast(p_void, self)
        self.literals = Buffer()
        self.keys = Buffer()
        self.rows = Buffer()
        self.row_ends = Buffer(8)
        self.entries = Buffer(cython.sizeof(Entry))
        self.sketches = Buffer(8)
        # What its children are built from. Cells go by their codes, which every thread can read.
        self.live_cells = Buffer(cython.sizeof(LiveCell))
        self.codes = Buffer()
        self.fates = Buffer()
        self.steps = Buffer(cython.sizeof(Step))
        self.occurrences = Buffer(cython.sizeof(Occurrence))
        self.placements = Buffer()
        # What its tables refer to: each item's literals, and each block's rows and their keys.
        self.items = Buffer()
        self.item_ends = Buffer()
        self.item_leaves = Buffer()
        self.block_rows = Buffer()
        self.block_keys = Buffer()

    def count_users(self, change: cython.int) -> cython.int:
        lock(cython.address(self.flag))
        users = self.users = self.users + change
        unlock(cython.address(self.flag))
        return users

    def trade_answers(self, other: Stem) -> cython.void:
        self.rows.trade(other.rows)
        self.row_ends.trade(other.row_ends)
        self.entries.trade(other.entries)
        self.sketches.trade(other.sketches)
        self.occurrences.trade(other.occurrences)

    def key_at(self, block: cython.Py_ssize_t, bit: cython.int) -> cython.int:
        return self.block_keys.ints[64 * block + bit]


class Table(Fork):
    """Which rows have which items, by block in `entries` and by item in `extents`.

    Its query has `literals` and `variables`, and is the stem with the items in `added`, closed.
    """

    variables: cython.int

    def __init__(self) -> None:
        self.literals = Buffer()
        self.added = Buffer()
        self.blocks = Buffer(cython.sizeof(Block))
        self.entries = Buffer(cython.sizeof(Bits))
        self.items = Buffer(cython.sizeof(Item))
        self.extents = Buffer(cython.sizeof(Bits))


class Stack:
    """One frame per depth, used again and again unless another thread has borrowed it."""

    def __init__(self, kind: type[Fork]) -> None:
        self.kind = kind
        self.frames: list[Fork] = []
        self.addresses = Buffer(8)

    def fresh(self, depth: cython.int) -> p_void:
        addresses = cast(cython.pointer[p_void], self.addresses.ints)
        if depth < self.addresses.size and not cast(Fork, addresses[depth]).lent:
            return addresses[depth]
        with cython.gil:
            self.frames[depth : depth + 1] = [self.kind()]
            self.addresses.pad(depth + 1, 0)
            addresses = cast(cython.pointer[p_void], self.addresses.ints)
            addresses[depth] = cast(p_void, self.frames[depth])
        return addresses[depth]


class Depot:
    """Memory for answers. The largest child comes last, and so takes over that of its ancestors."""

    count: cython.int

    def __init__(self) -> None:
        self.spares = Stack(Stem)

    def equip(self, stem: Stem, size: cython.Py_ssize_t) -> cython.int:
        """Make this thread the one user, with the least spare that holds `size` ints of rows."""
        stem.users = 1
        if not self.count:
            return 0
        self.count -= 1
        best: p_void = self.spares.fresh(self.count)
        for index in range(self.count):
            spare: p_void = self.spares.fresh(index)
            has, other = cast(Stem, best).rows.capacity, cast(Stem, spare).rows.capacity
            if size <= other < has or has < min(size, other):
                cast(Stem, best).trade_answers(cast(Stem, spare))
        stem.trade_answers(cast(Stem, best))
        return 0

    def leave(self, stem: Stem) -> cython.int:
        if not stem.count_users(-1):
            spare: p_void = self.spares.fresh(self.count)
            stem.trade_answers(cast(Stem, spare))
            self.count += 1
        return 0
