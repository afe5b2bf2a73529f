"""Depth-first search of one source. It runs in short slices, and can give away half its work.

With the items a, b, c and nothing pruned, it enters these prefixes, and reports:

    {}  a, b, c      {b}  ab      {c}  ac, bc      {b, c}  abc

At each it tallies the projection, selects, and forks it into the branches' projections.
"""

from typing import Any

import cython
from cython import cast, longlong, p_void, pointer, sizeof
from cython.cimports.synthesis.kernels.structures import Sums

if not cython.compiled:
    from mrdm.runtime.buffers import Buffer
    from synthesis.kernels.projection import Fork, Projector, Rows
    from synthesis.kernels.selection import Prefix, Selector
    from synthesis.kernels.subsets import Subsets
    from synthesis.kernels.tally import Tally


FEW_ITEMS = cython.declare(cython.int, 8)


class _Frame:
    """One prefix on the path, and its branches that are left: `next`, `next + step`, and so on."""

    next: longlong
    step: longlong

    def __init__(self, prefix: Prefix, rows: Rows, fork: Fork) -> None:
        self.prefix, self.rows, self.fork = prefix, rows, fork


class Search:
    """The part of the search tree that one thread has yet to walk."""

    def __init__(self, plan: Any, prefix: Prefix, rows: Rows, fork: Fork) -> None:
        items, closed = len(plan.codes), plan.order.closed
        self.plan, self.selector, self.subsets = plan, Selector(plan), Subsets(items)
        self.projector, self.tally = Projector(items, closed), Tally(items, closed)
        self.sums = Buffer(sizeof(Sums))
        self.frames: list[_Frame] = []
        self.stack = Buffer(8)  # the frames' addresses, for use without the GIL
        self.depth = 0
        self._add_frame(_Frame(prefix, rows, fork))

    @property
    def finished(self) -> bool:
        return self.depth < 0

    def run(self, effort: longlong, itemsets: longlong) -> int:
        """Go on for about that many cells or itemsets. Returns the number of prefixes searched."""
        self.candidates = 0
        root: _Frame = self.frames[0]
        with cython.nogil:
            if not root.step:
                self._expand(root)
            while self.depth >= 0 and effort > 0 and self.selector.sizes.size < itemsets:
                if self.depth + 1 == self.stack.size:
                    with cython.gil:
                        self._add_frame(_Frame(Prefix(), Rows(), Fork()))
                path = cast(pointer[p_void], self.stack.words) + self.depth
                effort -= self._advance(cast(_Frame, path[0]), cast(_Frame, path[1]))
        return self.candidates

    def split(self) -> Any:
        """Give away every other branch of the first frame that has any left.

        No frame above that one has a branch left, so it is never overwritten and can be shared.
        """
        frame: _Frame
        for frame in self.frames[: self.depth + 1]:
            if frame.next < frame.fork.branches.size:
                other: Search = Search(self.plan, frame.prefix, frame.rows, frame.fork)
                shared: _Frame = other.frames[0]
                shared.next, shared.step = frame.next, 2 * frame.step
                frame.next, frame.step = frame.next + frame.step, 2 * frame.step
                return other
        return None

    def _add_frame(self, frame: _Frame) -> cython.int:
        self.frames.append(frame)
        return self.stack.push_word(cast(cython.size_t, cast(p_void, frame)))

    def _advance(self, frame: _Frame, below: _Frame) -> cython.Py_ssize_t:
        """Enter the next branch of `frame`, or leave the frame. Returns the effort that took."""
        if frame.next >= frame.fork.branches.size:
            self.depth -= 1
            return 1
        branch = frame.fork.branch(frame.next)
        frame.next += frame.step
        if branch[0].bound < self.selector.threshold:
            return 1
        below.rows.cells.size = below.rows.rows.size = 0
        self.projector.project(frame.fork, branch, below.rows)
        self.selector.descend(frame.prefix, branch[0].item, below.prefix)
        self.depth += 1
        effort: longlong = 32 + 4 * branch[0].count + self._expand(below)
        return effort

    def _expand(self, frame: _Frame) -> cython.Py_ssize_t:
        """Report what the prefix yields, and find its branches. Returns the effort that took."""
        self.candidates += 1
        frame.next, frame.step = 0, 1
        self.sums.size = frame.fork.branches.size = 0
        self.tally.add_rows(frame.rows, 0, frame.rows.rows.size)
        count = self.tally.drain(0, self.selector.threshold, self.selector.min_count, self.sums)
        sums = cast(pointer[Sums], self.sums.ints)
        if not self.selector.select(frame.prefix, sums, count):
            return frame.rows.cells.size
        if count - 1 <= FEW_ITEMS and not self.selector.closed:
            self.subsets.add_up(frame.rows, sums + 1, count - 1)
            self.subsets.report(frame.prefix, sums + 1, count - 1, self.selector)
            return frame.rows.cells.size + self.subsets.table.size
        self.projector.fork(frame.rows, 0, frame.rows.rows.size, sums, count, frame.fork)
        return 2 * frame.rows.cells.size
