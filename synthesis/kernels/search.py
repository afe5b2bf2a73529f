"""Depth-first search of one source. It runs in short slices, and can give away half its work."""

from typing import Any

import cython
import numpy as np
from cython.cimports.libc.stdlib import qsort
from cython.cimports.synthesis.kernels.memory import Buffer, ints
from cython.cimports.synthesis.kernels.projection import Fork, Projector, Rows, Tally
from cython.cimports.synthesis.kernels.structures import Sums


@cython.final
@cython.cclass
class _Frame:
    """One prefix on the path, and its branches that are left: `next`, `next + step`, and so on."""

    rows: Rows
    fork: Fork
    code: cython.int
    next: cython.longlong
    step: cython.longlong

    def __init__(self, rows: Rows, fork: Fork) -> None:
        self.rows = rows
        self.fork = fork


@cython.final
@cython.cclass
class Search:
    """The part of the search tree that one thread has yet to walk."""

    codes: Any
    code_of: cython.p_int
    max_size: cython.int
    threshold: cython.longlong
    projector: Projector
    tally: Tally
    sums: Buffer
    frames: list[_Frame]
    stack: Buffer  # the frames' addresses, for use without the GIL
    depth: cython.int
    prefix: Buffer  # its codes, in ascending order
    items: Buffer
    sizes: Buffer
    utilities: Buffer
    candidates: cython.longlong

    def __init__(self, codes: Any, max_size: cython.int, rows: Rows, fork: Fork = None) -> None:
        """Search below the root `rows`. Item i is reported as `codes[i]`."""
        self.codes = codes
        self.code_of = ints(codes)
        self.max_size = max_size
        self.projector = Projector(len(codes))
        self.tally = Tally(len(codes))
        self.sums = Buffer()
        self.stack = Buffer()
        self.prefix = Buffer()
        self.frames = []
        self._add_frame(_Frame(rows, Fork() if fork is None else fork))

    @property
    def finished(self) -> bool:
        return self.depth < 0

    @property
    def memory(self) -> int:
        """The bytes held below the first frame, which other searches may share."""
        frame: _Frame
        total = 0
        for frame in self.frames[1:]:
            total += frame.rows.cells.capacity + frame.rows.rows.capacity
            total += frame.fork.occurrences.capacity + frame.fork.branches.capacity
        return total

    def run(self, threshold: cython.longlong, effort: cython.longlong) -> tuple[Any, Any, Any, int]:
        """Go on for about `effort` cells.

        Returns the items, sizes and utilities of the itemsets found, and the number of prefixes.
        """
        self.threshold = threshold
        self.items, self.sizes, self.utilities = Buffer(), Buffer(), Buffer()
        self.candidates = 0
        root: _Frame = self.frames[0]
        with cython.nogil:
            if not root.step:
                self._expand(root)
            while self.depth >= 0 and effort > self.items.size:
                frames: cython.int = self.stack.size // cython.sizeof(cython.p_void)
                if self.depth + 1 == frames:
                    with cython.gil:
                        self._add_frame(_Frame(Rows(), Fork()))
                path = cython.cast(cython.pointer[cython.p_void], self.stack.data) + self.depth
                effort -= self._advance(cython.cast(_Frame, path[0]), cython.cast(_Frame, path[1]))
        return (
            np.frombuffer(self.items, np.int32),
            np.frombuffer(self.sizes, np.int32),
            np.frombuffer(self.utilities, np.int64),
            self.candidates,
        )

    def split(self) -> Any:
        """Give away every other branch of the first frame that has any left.

        No frame above that one has a branch left, so it is never overwritten and can be shared.
        """
        frame: _Frame
        for depth in range(self.depth + 1):
            frame = self.frames[depth]
            if frame.next < frame.fork.count():
                break
        else:
            return None
        other: Search = Search(self.codes, self.max_size, frame.rows, frame.fork)
        shared: _Frame = other.frames[0]
        shared.next, shared.step = frame.next, 2 * frame.step
        frame.next, frame.step = frame.next + frame.step, 2 * frame.step
        for position in range(self.prefix.size // 4):
            other._push(cython.cast(cython.p_int, self.prefix.data)[position])
        for frame in self.frames[depth + 1 : self.depth + 1]:
            other._pop(frame.code)
        return other

    @cython.cfunc
    def _add_frame(self, frame: _Frame) -> None:
        self.frames.append(frame)
        end = self.stack.extend(cython.sizeof(cython.p_void))
        cython.cast(cython.pointer[cython.p_void], end)[0] = cython.cast(cython.p_void, frame)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def _advance(self, frame: _Frame, below: _Frame) -> cython.longlong:
        """Enter the next branch of `frame`, or leave the frame. Returns the effort that took."""
        if frame.next >= frame.fork.count():
            if self.depth:
                self._pop(frame.code)
            self.depth -= 1
            return 1
        branch = frame.fork.branch(frame.next)
        frame.next += frame.step
        if branch.bound < self.threshold:
            return 1
        below.rows.cells.size = below.rows.rows.size = 0
        self.projector.project(frame.fork, branch, below.rows)
        below.code = self.code_of[branch.item]
        self._push(below.code)
        self.depth += 1
        self._expand(below)
        effort: cython.longlong = 32 + 4 * branch.count + below.rows.cells.size // 8
        return effort

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def _expand(self, frame: _Frame) -> cython.int:
        """Report the prefix's high extensions by one item, and find its branches."""
        self.candidates += 1
        self.sums.size = 0
        self.tally.add_rows(frame.rows, 0, frame.rows.count())
        count: cython.int = self.tally.drain(0, self.threshold, self.sums)
        kept = cython.cast(cython.pointer[Sums], self.sums.data)
        for index in range(count):
            if kept[index].utility >= self.threshold:
                self._report(self.code_of[kept[index].item], kept[index].utility)
        if self.prefix.size // 4 + 1 == self.max_size:
            count = 0
        # Early items have small subtrees and large utilities, which raises a top-k threshold
        # soonest. A few items are nearly in that order already.
        if count > 32:
            qsort(kept, count, cython.sizeof(Sums), _by_item)
        self.projector.fork(
            frame.rows, 0, frame.rows.count(), kept, count, self.threshold, frame.fork
        )
        frame.next, frame.step = 0, 1
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def _report(self, code: cython.int, utility: cython.longlong) -> cython.int:
        size: cython.int = self.prefix.size // 4
        prefix = cython.cast(cython.p_int, self.prefix.data)
        items = cython.cast(cython.p_int, self.items.extend(4 * (size + 1)))
        place: cython.int = 0
        for position in range(size):
            items[position + (prefix[position] > code)] = prefix[position]
            place += prefix[position] < code
        items[place] = code
        cython.cast(cython.p_int, self.sizes.extend(4))[0] = size + 1
        cython.cast(cython.p_longlong, self.utilities.extend(8))[0] = utility
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def _push(self, code: cython.int) -> cython.int:
        place: cython.int = self.prefix.size // 4
        self.prefix.extend(4)
        prefix = cython.cast(cython.p_int, self.prefix.data)
        while place and prefix[place - 1] > code:
            prefix[place] = prefix[place - 1]
            place -= 1
        prefix[place] = code
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _pop(self, code: cython.int) -> cython.void:
        self.prefix.size -= 4
        prefix = cython.cast(cython.p_int, self.prefix.data)
        for position in range(self.prefix.size // 4):
            prefix[position] = prefix[position + (prefix[position] >= code)]


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _by_item(left: cython.p_const_void, right: cython.p_const_void) -> cython.int:
    difference: cython.int = (
        cython.cast(cython.pointer[Sums], left)[0].item
        - cython.cast(cython.pointer[Sums], right)[0].item
    )
    return difference
