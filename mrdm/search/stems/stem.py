"""A stem owns all that is known about it. Each of these passes fills in one part:

rows, entries    its answers, and what holds around each
counting         its candidates: the literals that some answer has, with their counts
steps            its closure, and the candidates that make its children
delivery         the occurrences of each step
items.packing    its items

A stem that is not *listed* has no answers, and `witnesses` stands in for the first two passes.

For `parent(A,B)` those are six rows, and the candidates and items `male(B)` and `female(B)`.
"""

from __future__ import annotations

import cython
from cython import bint, cast, p_int, p_void
from cython.cimports.libc.string import memcpy
from cython.cimports.mrdm.search.stems.arrays import p_Step

if not cython.compiled:
    from mrdm.runtime.buffers import Buffer
    from mrdm.search.nodes import Node, Stack
    from mrdm.search.stems.arrays import (
        Candidates,
        Entries,
        Members,
        Occurrences,
        StemMatches,
        Steps,
    )


class Counted(Node):
    """A query with its keys and its candidates.

    For the sake of unlisted queries, `spellings` has the literal of each candidate, and those
    queries keep the candidates' keys in `key_sets`.
    """

    def __init__(self) -> None:
        self.keys = Buffer()
        self.candidates = Candidates()
        self.spellings = Buffer()
        self.key_sets = Buffer(8)


class Stem(Counted):
    """A row is a key and one object per variable, and rows are in the order of their keys.

    Row i has the entries from `row_ends[i]` to `row_ends[i + 1]`. Its sketch has a bit set for each
    of its objects, modulo 64.

    A stem is *settled* when each variable v with `bounds[v]` is linked within that many literals
    of the key. Until then `unlinked` is such a variable, and `base` is how many variables its last
    settled ancestor had.
    """

    is_listed: bint
    base: cython.int
    unlinked: cython.int
    bounds: p_int

    def __init__(self) -> None:
        Counted.__init__(self)
        self.rows = Buffer()
        self.row_ends = Buffer(8)
        self.sketches = Buffer(8)
        self.entries = Entries()

        self.matches = StemMatches()
        self.members = Members()

        self.steps = Steps()
        self.occurrences = Occurrences()
        self.placements = Buffer()
        self.codes = Buffer()  # matches and literals spelt out, as other threads number them anew

        self.items = Buffer()  # the literals of each item
        self.item_ends = Buffer()
        self.item_leaves = Buffer()
        self.block_rows = Buffer()  # the row, and the key, at each bit of each block
        self.block_keys = Buffer()

    def follow(self, parent: Stem, step: p_Step) -> cython.int:
        """Start as the parent, with the variables and the bounds of a step."""
        self.literals.assign(parent.literals)
        self.variables, self.base = parent.variables + step.fresh, parent.base
        memcpy(self.bounds, parent.bounds, cython.sizeof(self.bounds))
        for variable in range(self.variables):
            if step.bounded >> variable & 1 and not 0 < self.bounds[variable] < step.bound:
                self.bounds[variable] = step.bound
        return 0

    def trade_answers(self, other: Stem) -> cython.void:
        self.rows.trade(other.rows)
        self.row_ends.trade(other.row_ends)
        self.entries.trade(other.entries)
        self.sketches.trade(other.sketches)
        self.occurrences.trade(other.occurrences)

    def free_answers(self) -> cython.int:
        self.rows.size = self.row_ends.size = self.entries.size = 0
        self.sketches.size = self.occurrences.size = 0
        self.rows.trim()
        self.row_ends.trim()
        self.entries.trim()
        self.sketches.trim()
        return self.occurrences.trim()


class RowPool:
    """Memory for answers. The largest child comes last, and so takes over that of its ancestors."""

    count: cython.int

    def __init__(self) -> None:
        self.spares = Stack(Stem)

    def equip(self, stem: Stem, size: cython.Py_ssize_t) -> cython.int:
        """Make this thread the one user, with the least spare that holds `size` ints of rows.

        One that is far too large is cut down, or else every spare would come to be as large.
        """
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
        if stem.rows.capacity > 2 * size + (1 << 17):
            stem.free_answers()
        return 0

    def leave(self, stem: Stem) -> cython.int:
        if not stem.count_users(-1):
            spare: p_void = self.spares.fresh(self.count)
            stem.trade_answers(cast(Stem, spare))
            self.count += 1
        return 0
