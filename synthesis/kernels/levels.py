"""The search a level at a time: a source's projections for many prefixes, and their sums."""

from typing import Any

import cython
import numpy as np
from cython.cimports.synthesis.kernels.memory import Buffer, contents, ints
from cython.cimports.synthesis.kernels.projection import Fork, Projector, Rows, Tally
from cython.cimports.synthesis.kernels.structures import Sums

# The structure `Sums` as numpy sees it. Arrays of it are always in order of `node`.
SUMS = np.dtype(
    [(name, np.int64) for name in ("utility", "local", "subtree", "cells")]
    + [("node", np.int32), ("item", np.int32)]
)


@cython.final
@cython.cclass
class Level:
    """The projections of some prefixes of one size, which are numbered from 0 as nodes."""

    rows: Rows
    bounds: Any  # node n has the rows from bounds[n] up to bounds[n + 1]
    items: cython.int

    def __init__(self, rows: Rows, items: cython.int, bounds: Any = None) -> None:
        self.rows = rows
        self.items = items
        self.bounds = np.array([0, rows.count()], np.int32) if bounds is None else bounds

    def _below(self, kept: Any) -> Any:
        projector: Projector = Projector(self.items)
        fork: Fork = Fork()
        rows: Rows = Rows()
        ends: Buffer = Buffer()
        bounds = ints(self.bounds)
        sums, count = _sums(kept), cython.cast(cython.Py_ssize_t, len(kept))
        first: cython.Py_ssize_t = 0
        with cython.nogil:
            ends.zeroed(4)
            while first < count:
                node: cython.int = sums[first].node
                last: cython.Py_ssize_t = first
                while last < count and sums[last].node == node:
                    last += 1
                top, bottom = bounds[node], bounds[node + 1]
                projector.fork(self.rows, top, bottom, sums + first, last - first, 1, fork)
                for index in range(fork.count()):
                    projector.project(fork, fork.branch(index), rows)
                    cython.cast(cython.p_int, ends.extend(4))[0] = rows.count()
                first = last
        return Level(rows, self.items, np.frombuffer(ends, np.int32))


def descend(levels: list[Level], nodes: Any, items: Any, grows: Any) -> list[Level]:
    """The next level of each source: a node for each pair of a node and an item that `grows`.

    An item that is not listed for one of these nodes is dropped from it for good.
    """
    kept = np.zeros(len(nodes), SUMS)
    kept["node"], kept["item"], kept["subtree"] = nodes, items, grows
    return [level._below(kept) for level in levels]


def level_sums(levels: list[Level]) -> Any:
    """The sums for each node and each item that occurs with it, over one level of each source."""
    level: Level = levels[0]
    nodes: cython.int = len(level.bounds) - 1
    count: cython.int = len(levels)
    tally: Tally = Tally(level.items)
    out: Buffer = Buffer()
    table: Buffer = Buffer()  # for use without the GIL
    rows = cython.cast(
        cython.pointer[cython.p_void], table.zeroed(2 * count * cython.sizeof(cython.p_void))
    )
    bounds = cython.cast(cython.pointer[cython.p_int], rows + count)
    for index in range(count):
        level = levels[index]
        rows[index], bounds[index] = cython.cast(cython.p_void, level.rows), ints(level.bounds)
    with cython.nogil:
        for node in range(nodes):
            for index in range(count):
                first, last = bounds[index][node], bounds[index][node + 1]
                tally.add_rows(cython.cast(Rows, rows[index]), first, last)
            tally.drain(node, 0, out)
    return np.frombuffer(out, SUMS)


def add_up(reports: list[Any], items: cython.int, threshold: cython.longlong) -> Any:
    """Add the sums that several sources report, keeping those whose local bound is high enough."""
    tally: Tally = Tally(items)
    out: Buffer = Buffer()
    spans: Buffer = Buffer()
    count: cython.int = len(reports)
    cursor = cython.cast(
        cython.pointer[cython.pointer[Sums]], spans.zeroed(2 * count * cython.sizeof(cython.p_void))
    )
    end = cursor + count
    for index in range(count):
        cursor[index] = _sums(reports[index])
        end[index] = cursor[index] + cython.cast(cython.Py_ssize_t, len(reports[index]))
    nodes: cython.int = max([report["node"].max() + 1 for report in reports if len(report)] or [0])
    with cython.nogil:
        for node in range(nodes):
            for index in range(count):
                while cursor[index] < end[index] and cursor[index][0].node == node:
                    tally.add_sums(cursor[index])
                    cursor[index] += 1
            tally.drain(node, threshold, out)
    return np.frombuffer(out, SUMS)


@cython.cfunc
def _sums(array: Any) -> cython.pointer[Sums]:
    return cython.cast(cython.pointer[Sums], contents(array, cython.sizeof(Sums)))
