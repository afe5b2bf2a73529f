"""The search a level at a time, for sources that send only sums.

    source 1: {c} with a earns 4
    source 2: {c} with a earns 9      ->    the centre reports {a, c} at 13, and names the
                                            prefixes of the next level

The prefixes of a level are numbered from 0 as nodes. Arrays of sums are in order of node.
"""

from typing import Any

import cython
import numpy as np
from cython import Py_ssize_t, bint, cast, p_int, p_void, pointer, size_t, sizeof
from cython.cimports.mrdm.runtime.buffers import Buffer
from cython.cimports.synthesis.kernels.arrays import address, ints, view
from cython.cimports.synthesis.kernels.projection import Fork, Projector, Rows
from cython.cimports.synthesis.kernels.selection import Prefix, Selector
from cython.cimports.synthesis.kernels.structures import GROW, ITSELF, KEEP, Sums
from cython.cimports.synthesis.kernels.tally import Tally

# The structure `Sums` as numpy sees it.
SUMS = np.dtype(
    [(name, np.int64) for name in ("utility", "local", "subtree", "cells", "count")]
    + [(name, np.int32) for name in ("node", "item", "role")],
    align=True,
)


@cython.final
@cython.cclass
class Level:
    """One source's projections. Node n has the rows from `bounds[n]` up to `bounds[n + 1]`."""

    rows: Rows
    bounds: Buffer
    items: cython.int
    closed: bint

    def __init__(self, items: cython.int, closed: bint, root: Rows = None) -> None:
        self.items, self.closed = items, closed
        self.rows = Rows() if root is None else root
        self.bounds = Buffer.of([0] if root is None else [0, root.rows.size])

    def below(self, roles: Any) -> Any:
        """A node for each (node, item, role) that grows. An item without a role goes for good."""
        kept = np.zeros(roles.shape[1], SUMS)
        kept["node"], kept["item"], kept["role"] = roles
        below: Level = Level(self.items, self.closed)
        projector: Projector = Projector(self.items, self.closed)
        fork: Fork = Fork()
        sums = _sums(kept)
        end = sums + cast(Py_ssize_t, len(kept))
        with cython.nogil:
            while sums < end:
                count, bounds = _of_one_node(sums, end), self.bounds.ints + sums[0].node
                projector.fork(self.rows, bounds[0], bounds[1], sums, count, fork)
                for index in range(fork.branches.size):
                    projector.project(fork, fork.branch(index), below.rows)
                    below.bounds.push(below.rows.rows.size)
                sums += count
        return below


def level_sums(levels: list[Level]) -> Any:
    """The sums of each node, over one level of each source."""
    level: Level = levels[0]
    tally: Tally = Tally(level.items, level.closed)
    out: Buffer = Buffer(sizeof(Sums))
    addresses: Buffer = Buffer(8)  # for use without the GIL
    for level in levels:
        addresses.push_word(cast(size_t, cast(p_void, level.rows)))
        addresses.push_word(cast(size_t, level.bounds.ints))
    with cython.nogil:
        for node in range(level.bounds.size - 1):
            for index in range(0, addresses.size, 2):
                bounds = cast(p_int, addresses.words[index + 1]) + node
                rows = cast(p_void, addresses.words[index])
                tally.add_rows(cast(Rows, rows), bounds[0], bounds[1])
            tally.drain(node, 0, 0, out)
    return view(out, SUMS)


def select(selector: Selector, prefixes: list[Prefix], reports: list[Any]) -> tuple[Any, Any]:
    """Add up the sources' `reports`, and select. Returns the sums, and which of them grow."""
    tally: Tally = Tally(selector.codes.size, selector.closed)
    out: Buffer = Buffer(sizeof(Sums))
    spans: Buffer = Buffer(8)
    for report in reports:
        spans.push_word(cast(size_t, _sums(report)))
        spans.push_word(cast(size_t, _sums(report) + cast(Py_ssize_t, len(report))))
    cursor = cast(pointer[pointer[Sums]], spans.words)
    for node in range(len(prefixes)):
        for index in range(0, spans.size, 2):
            while cursor[index] < cursor[index + 1] and cursor[index][0].node == node:
                tally.add_sums(cursor[index])
                cursor[index] += 1
        count: cython.int = tally.drain(node, selector.threshold, selector.min_count, out)
        first = cast(pointer[Sums], out.ints) + (out.size - count)
        if not selector.select(prefixes[node], first, count):
            out.size -= count
    kept = view(out, SUMS)
    return kept, np.flatnonzero(kept["role"] == GROW)


def grow(
    selector: Selector, prefixes: list[Prefix], kept: Any, batch: Any
) -> tuple[list[Prefix], Any]:
    """The prefixes of the branches `kept[batch]`, and what the sources need to project them."""
    grown = [Prefix() for _ in batch]
    nodes, items = kept["node"][batch], kept["item"][batch]
    node, item = ints(nodes), ints(items)
    for index in range(len(grown)):
        selector.descend(prefixes[node[index]], item[index], grown[index])
    roles = np.where(kept["role"] == GROW, KEEP, kept["role"])
    roles[batch] = GROW
    promising = (kept["local"] >= selector.threshold) | (kept["item"] == ITSELF)
    listed = np.isin(kept["node"], nodes, kind="table") & promising
    return grown, np.array([each[listed] for each in (kept["node"], kept["item"], roles)], np.int32)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _of_one_node(sums: pointer[Sums], end: pointer[Sums]) -> cython.int:
    count: cython.int = 1
    while sums + count < end and sums[count].node == sums[0].node:
        count += 1
    return count


@cython.cfunc
def _sums(array: Any) -> pointer[Sums]:
    return cast(pointer[Sums], address(array, sizeof(Sums)))
