"""The entries of answers: what holds around each variable.

A row inherits its parent row's entries, less those that no longer matter, and scans only its new
variables. This is the innermost loop, so it writes every entry and advances only past the good
ones: a branch on each would mostly be mispredicted.
"""

import cython
from cython import Py_ssize_t, bint, cast, p_int, p_uchar, p_ulonglong, ulonglong
from cython.cimports.libc.string import memcpy
from cython.cimports.mrdm.kernel.bits import EVERY_BIT, SPREAD, lowest_bit, prefetch
from cython.cimports.mrdm.miner.structs import (
    LINK,
    LONG_RUN,
    UNRESOLVED,
    Recent,
    p_Entry,
    p_Link,
    p_Recent,
    p_Span,
)

if not cython.compiled:
    from mrdm.kernel.buffers import Buffer
    from mrdm.kernel.sequences import Sequences
    from mrdm.miner.cells import Cells
    from mrdm.miner.frames import Stem
    from mrdm.miner.heritage import Heritage
    from mrdm.miner.job import Job


class Scanner:
    """Without `wants_new`, only links among bound objects give entries.

    With `merges`, a key keeps one of the rows that have the same cells. To find the variables of an
    object, the first `compared` are compared with it. The others differ from all, and `holders`
    names the last of them that held each object.
    """

    wants_new: bint
    merges: bint
    answer: p_int

    def __init__(self, job: Job, cells: Cells) -> None:
        self.network = job.network
        self.cells = cells
        self.heritage = Heritage(job, cells)
        self.distinct = job.distinct
        self.recent = Buffer(cython.sizeof(Recent))
        self.recent.pad(1024, 0)
        self.holders = Buffer(1)
        self.holders.pad(self.network.objects, 0)
        self.signature = Buffer()
        self.signatures = Sequences()

    def begin(self, old: cython.int, variables: cython.int) -> cython.void:
        self.old, self.variables, self.key = old, variables, -1
        self.compared = self.network.alphabet.key_arity if self.distinct else variables

    def fill(self, parent: Stem, sources: p_int, stem: Stem) -> cython.int:
        """Give entries to the stem's rows that have none yet; `sources` are their parent rows."""
        width: Py_ssize_t = 1 + self.variables
        first: Py_ssize_t = stem.row_ends.size - 1
        count: Py_ssize_t = stem.rows.size // width - first
        spans, rows = cast(p_Span, self.network.spans.ints), stem.rows.ints + first * width
        for index in range(count):
            span = spans + rows[index * width + self.variables]
            prefetch(cast(p_Link, self.network.links.ints) + span.first)
        ends = cast(p_ulonglong, stem.row_ends.add(count))
        kept: Py_ssize_t = 0
        for index in range(count):
            row, before = rows + index * width, stem.entries.size
            self.row = first + kept
            self._hold(row + 1)
            if self.old:
                self._inherit(parent, sources[index], stem.entries)
            for variable in range(self.old, self.variables):
                self._scan(variable, stem.entries)
            if self.merges:
                if self._is_repeat(stem.entries, before):
                    continue
                for place in range(width):
                    rows[kept * width + place] = row[place]
            ends[kept] = stem.entries.size
            kept += 1
        stem.rows.size, stem.row_ends.size = (first + kept) * width, first + kept + 1
        return 0

    def describe(self, answer: p_int, variables: cython.int, entries: Buffer) -> cython.int:
        """All the entries of one answer."""
        self.begin(0, variables)
        self._hold(answer)
        entries.size = 0
        for variable in range(variables):
            self._scan(variable, entries)
        return 0

    def _hold(self, answer: p_int) -> cython.void:
        self.answer = answer
        holders = cast(p_uchar, self.holders.ints)
        for variable in range(self.compared, self.variables):
            holders[answer[variable]] = variable

    def _inherit(self, parent: Stem, source: cython.int, entries: Buffer) -> cython.int:
        entry: p_Entry = cast(p_Entry, parent.entries.ints) + parent.row_ends.words[source]
        end = cast(p_Entry, parent.entries.ints) + parent.row_ends.words[source + 1]
        if entries.size + (end - entry) > entries.capacity:
            entries.reserve(entries.size + (end - entry))
        target = cast(p_Entry, entries.ints)
        size: Py_ssize_t = entries.size
        heirs, row = self.heritage.heirs.ints, self.row
        added: cython.int = self.variables - self.old if self.distinct else 0
        taken: cython.int = self.answer[self.old] if added else -1
        while entry < end:
            cell, payload = heirs[entry.cell], entry.payload
            if cell == UNRESOLVED:
                cell = self.heritage.resolve(parent, entry.cell)
            target[size].cell, target[size].payload, target[size].row = cell, payload, row
            if added > 1 or (added and payload <= LINK):
                size += cell >= 0 and not self._takes_new_object(payload)
            else:
                size += (cell >= 0) & (payload != taken)
            entry += 1
        entries.size = size
        return 0

    def _takes_new_object(self, payload: cython.int) -> bint:
        if payload > LINK:
            return self._bound_to(payload) >> self.old != 0
        link = cast(p_Link, self.network.links.ints) + (LINK - payload)
        others = self.network.others(link)
        taken: ulonglong = 0
        for position in range(link.width if link.width > 1 else 0):
            taken |= self._bound_to(others[position])
        return taken >> self.old != 0

    def _scan(self, variable: cython.int, entries: Buffer) -> cython.int:
        span = cast(p_Span, self.network.spans.ints) + self.answer[variable]
        if (span.scope != -1) & (span.scope != self.answer[0]):
            return self._scan_any(variable, entries)
        links = cast(p_Link, self.network.links.ints)
        return self._scan_pairs(variable, links + span.first, links + span.end, entries)

    def _scan_pairs(
        self, variable: cython.int, link: p_Link, end: p_Link, entries: Buffer
    ) -> cython.int:
        """Scan links of at most one other object."""
        if entries.size + (end - link) > entries.capacity:
            entries.reserve(entries.size + (end - link))
        target, row = cast(p_Entry, entries.ints), self.row
        size: Py_ssize_t = entries.size
        known: ulonglong = EVERY_BIT >> (63 - variable)
        own: ulonglong = self._bound_to(self.answer[variable]) & known
        # Under `distinct`, the object of a later variable is not free for a NEW one.
        occupied: ulonglong = EVERY_BIT if self.distinct else known
        recents, wants_new = cast(p_Recent, self.recent.ints), self.wants_new
        while link < end:
            bound: ulonglong = self._bound_to(link.other) & occupied
            mask: ulonglong = bound & known
            recent = recents + ((own * SPREAD + mask * 0x1000193 + link.bundle) * SPREAD >> 54)
            if (recent.own ^ own) | (recent.other ^ mask) | (recent.bundle ^ link.bundle):
                recent.own, recent.other, recent.bundle = own, mask, link.bundle
                recent.cell = self._cell(link, own, cython.address(recent.other))
            target[size].cell, target[size].payload, target[size].row = recent.cell, link.other, row
            size += (mask != 0) | (wants_new & (bound == 0))
            link += 1
        entries.size = size
        return 0

    def _scan_any(self, variable: cython.int, entries: Buffer) -> cython.int:
        bounds = cython.declare("int[4]")
        links = cast(p_Link, self.network.links.ints)
        for index in range(self.network.ranges(self.answer[variable], self.answer[0], bounds)):
            link: p_Link = links + bounds[2 * index]
            while link < links + bounds[2 * index + 1]:
                if link.width > 1:
                    self._scan_crowd(variable, link, entries)
                elif link.run > LONG_RUN:
                    self._scan_run(variable, link, entries)
                else:
                    self._scan_pairs(variable, link, link + link.run, entries)
                link += link.run
        return 0

    def _scan_run(self, variable: cython.int, link: p_Link, entries: Buffer) -> cython.int:
        """A long run takes one entry, so that hubs cost little. It may overstate open literals."""
        mask: ulonglong = 0
        if self.wants_new:
            self._emit(variable, link, cython.address(mask), entries)
        for earlier in range(variable):
            other = self.answer[earlier]
            mask = self._bound_to(other) & EVERY_BIT >> (63 - variable)
            if lowest_bit(mask) == earlier and self.network.in_run(link, other):
                self._emit(variable, link, cython.address(mask), entries)
                cast(p_Entry, entries.ints)[entries.size - 1].payload = other
        return 0

    def _scan_crowd(self, variable: cython.int, link: p_Link, entries: Buffer) -> cython.int:
        masks = cython.declare("unsigned long long[66]")
        others = self.network.others(link)
        for position in range(link.width):
            bound: ulonglong = self._bound_to(others[position])
            masks[position] = bound & EVERY_BIT >> (63 - variable)
            if not masks[position] and (not self.wants_new or (bound and self.distinct)):
                return 0
        return self._emit(variable, link, masks, entries)

    def _emit(
        self, variable: cython.int, link: p_Link, masks: p_ulonglong, entries: Buffer
    ) -> cython.int:
        own: ulonglong = self._bound_to(self.answer[variable]) & EVERY_BIT >> (63 - variable)
        cell = self._cell(link, own, masks)
        entry = cast(p_Entry, entries.add(1))
        entry.cell, entry.row = cell, self.row
        entry.payload = LINK - (link - cast(p_Link, self.network.links.ints))
        return 0

    def _bound_to(self, value: cython.int) -> ulonglong:
        holder: cython.int = min(cast(p_uchar, self.holders.ints)[value], self.variables - 1)
        mask: ulonglong = cast(ulonglong, self.answer[holder] == value) << holder
        mask |= self.answer[0] == value
        for variable in range(1, self.compared):
            mask |= cast(ulonglong, self.answer[variable] == value) << variable
        return mask

    def _cell(self, link: p_Link, own: ulonglong, masks: p_ulonglong) -> cython.int:
        code = cython.declare("int[136]")
        code[0], code[1] = link.bundle, 0
        memcpy(code + 2, cython.address(own), 8)
        memcpy(code + 4, masks, link.width * 8)
        return self.cells.find(code, 4 + 2 * link.width)

    def _is_repeat(self, entries: Buffer, first: Py_ssize_t) -> cython.int:
        """Take back the entries from `first` on if this key has a row with the same cells."""
        key = (self.answer - 1)[0]
        if key != self.key:
            self.key = key
            self.signatures.clear()
        self.signature.size = 0
        cells = self.signature.add(entries.size - first)
        for index in range(self.signature.size):
            cells[index] = cast(p_Entry, entries.ints)[first + index].cell
        known = self.signatures.size
        if self.signatures.intern(cells, self.signature.size) == known:
            return False
        entries.size = first
        return True
