"""What holds around one variable of one answer."""

import cython
from cython import bint, cast, p_int, p_ulonglong, ulonglong
from cython.cimports.libc.string import memcpy
from cython.cimports.mrdm.kernel.bits import EVERY_BIT, SPREAD, lowest_bit
from cython.cimports.mrdm.miner.structs import LINK, NOTHING, Recent, p_Entry, p_Link, p_Recent

if not cython.compiled:
    from mrdm.kernel.buffers import Buffer
    from mrdm.miner.cells import Cells
    from mrdm.miner.job import Job


class Scanner:
    """Turns links into entries. Without `wants_new`, only those among bound objects.

    A run that is longer than any answer takes one entry, so a hub costs no more than a leaf.
    """

    wants_new: bint
    answer: p_int
    own: ulonglong

    def __init__(self, job: Job, cells: Cells) -> None:
        self.network = job.network
        self.cells = cells
        self.distinct = job.distinct
        self.long_run = max(job.max_vars, 8)
        self.recent = Buffer(cython.sizeof(Recent))
        self.recent.pad(2048, 0)

    def scan(
        self, answer: p_int, variables: cython.int, variable: cython.int, entries: Buffer
    ) -> cython.int:
        bounds = cython.declare("int[4]")
        self.answer, self.variable = answer, variable
        # Under `distinct`, the object of a later variable is not free for a NEW one.
        self.visible = variables if self.distinct else variable + 1
        self.known = EVERY_BIT >> (63 - variable)
        self.own = self._bound_to(answer[variable]) & self.known
        for index in range(self.network.ranges(answer[variable], answer[0], bounds)):
            self._scan_links(bounds[2 * index], bounds[2 * index + 1], entries)
        return 0

    def _scan_links(self, first: cython.int, end: cython.int, entries: Buffer) -> cython.int:
        while first < end:
            link = cast(p_Link, self.network.links.ints) + first
            if link.run > self.long_run:
                self._scan_run(link, first, entries)
                first += link.run
                continue
            if link.width == 1:
                mask = self._bound_to(link.other)
                if mask & self.known or (self.wants_new and not mask):
                    self._emit(link, mask & self.known, link.other, entries)
            elif link.width == 0:
                self._emit(link, 0, NOTHING, entries)
            else:
                self._scan_crowd(link, first, entries)
            first += 1
        return 0

    def _scan_run(self, link: p_Link, index: cython.int, entries: Buffer) -> cython.int:
        if self.wants_new:
            self._emit(link, 0, LINK - index, entries)
        for variable in range(self.variable):
            other = self.answer[variable]
            if self.network.in_run(link, other):
                mask = self._bound_to(other) & self.known
                if lowest_bit(mask) == variable:
                    self._emit(link, mask, other, entries)
        return 0

    def _scan_crowd(self, link: p_Link, index: cython.int, entries: Buffer) -> cython.int:
        masks = cython.declare("unsigned long long[66]")
        others = self.network.others(link)
        for position in range(link.width):
            mask = self._bound_to(others[position])
            if not (mask & self.known or (self.wants_new and not mask)):
                return 0
            masks[position] = mask & self.known
        cell = self._cell(link, masks)
        entry = cast(p_Entry, entries.add(1))
        entry.cell, entry.payload = cell, LINK - index
        return 0

    def _bound_to(self, value: cython.int) -> ulonglong:
        mask: ulonglong = 0
        for variable in range(self.visible - 1, -1, -1):
            mask = 2 * mask + (self.answer[variable] == value)
        return mask

    def _emit(
        self, link: p_Link, mask: ulonglong, payload: cython.int, entries: Buffer
    ) -> cython.int:
        slot: ulonglong = ((self.own * SPREAD + mask) * SPREAD + link.bundle) * SPREAD >> 53
        recent = cast(p_Recent, self.recent.ints) + slot
        if (recent.own ^ self.own) | (recent.other ^ mask) | (recent.bundle ^ link.bundle):
            recent.cell = self._cell(link, cython.address(mask))
            recent.own, recent.other, recent.bundle = self.own, mask, link.bundle
        if entries.size == entries.capacity:
            entries.reserve(entries.size + 1)
        entry = cast(p_Entry, entries.ints) + entries.size
        entries.size += 1
        entry.cell, entry.payload = recent.cell, payload
        return 0

    def _cell(self, link: p_Link, masks: p_ulonglong) -> cython.int:
        code = cython.declare("int[136]")
        code[0], code[1] = link.bundle, 0
        memcpy(code + 2, cython.address(self.own), 8)
        memcpy(code + 4, masks, link.width * 8)
        return self.cells.find(code, 4 + 2 * link.width)
