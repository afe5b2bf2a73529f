"""The entries of answers: what holds around each variable.

A row inherits its parent row's entries, less those that no longer matter, and scans only its new
variables. This is the innermost loop, so it writes every entry and advances only past the good
ones: a branch on each would mostly be mispredicted.
"""

import cython
from cython import Py_ssize_t, bint, cast, p_char, p_int, p_ulonglong, p_void, ulonglong
from cython.cimports.libc.limits import INT_MAX, INT_MIN
from cython.cimports.libc.string import memcpy, memset
from cython.cimports.mrdm.runtime.bits import EVERY_BIT, ONE, SPREAD, lowest_bit, prefetch
from cython.cimports.mrdm.search.structs import (
    LINK,
    LONG_RUN,
    UNRESOLVED,
    p_Entry,
    p_Link,
    p_LiveCell,
    p_Recent,
    p_Span,
)

if not cython.compiled:
    from mrdm.runtime.buffers import Buffer, contains
    from mrdm.search.cells import Cells
    from mrdm.search.frames import Stem
    from mrdm.search.heritage import Heritage
    from mrdm.search.job import Job
    from mrdm.search.repeats import Repeats


class Scanner:
    """Without `wants_new`, only links among bound objects give entries.

    With `merges`, a key keeps one of the rows that have the same cells. `holders` has, for each
    object, the variables that the current answer binds to it. Methods that write entries take the
    place of the next one in `entries`, and return the place after theirs.

    Unless `way_back` is -1, each row came to its one new object by the same facts, from the object
    of `origin`. The link back, which has that bundle, then says nothing new. The other links mostly
    lead out of the answer, which its sketch shows without `holders`.
    """

    wants_new: bint
    merges: bint
    answer: p_int
    holders: p_ulonglong
    recent: p_Recent

    def __init__(self, job: Job, cells: Cells) -> None:
        self.network = job.network
        self.spans = cast(p_Span, self.network.spans.ints)
        self.links = cast(p_Link, self.network.links.ints)
        self.cells = cells
        self.heritage = Heritage(job, cells)
        self.distinct = job.distinct
        memset(self.recent, 0, cython.sizeof(self.recent))
        self.holder_store = Buffer(8)
        self.holder_store.pad(self.network.objects, 0)
        self.holders = self.holder_store.words
        self.repeats = Repeats()

    def begin(self, old: cython.int, variables: cython.int, entries: Buffer) -> cython.void:
        self.old, self.variables, self.way_back, self.repeats.key = old, variables, -1, -1
        self.entries = cast(p_void, entries)
        # Inherited payloads below this need a closer look, for they may hold a new object.
        added: cython.int = variables - old if self.distinct else 0
        self.plain_from = INT_MAX if added > 1 else 0 if added else INT_MIN
        self.limit = cast(p_Entry, entries.ints) + entries.capacity

    def skip_way_back(self, parent: Stem, cell: cython.int, stem: Stem) -> cython.int:
        """All rows come by this live cell of the parent, under `distinct`.

        The cells of key variables die at the root, so its own object is that of just one variable.
        """
        origin = cython.declare("unsigned long long[1]")
        code = parent.codes.ints + cast(p_LiveCell, parent.live_cells.ints)[cell].code
        memcpy(origin, code + 2, 8)
        self.way_back, self.origin = self.network.reverses.ints[code[0]], lowest_bit(origin[0])
        if self.way_back >= 0:
            self.heritage.add_reverse(self.way_back, self.origin, self.old, stem)
        return 0

    def fill(self, parent: Stem, sources: p_int, count: Py_ssize_t, stem: Stem) -> cython.int:
        """Add the `count` rows that stand after the stem's. `sources` are their parent rows."""
        old, variables = self.old, self.variables
        width: Py_ssize_t = 1 + variables
        first: Py_ssize_t = stem.row_ends.size - 1
        rows = stem.rows.ints + first * width
        for index in range(count):
            ahead = self.spans + rows[index * width + variables]
            prefetch(self.links + ahead.first)
            prefetch(self.links + (ahead.end - 1))
        ends = cast(p_ulonglong, stem.row_ends.add(count))
        sketches = cast(p_ulonglong, stem.sketches.add(count))
        inherited, starts = cast(p_Entry, parent.entries.ints), parent.row_ends.words
        out: p_Entry = cast(p_Entry, stem.entries.ints) + stem.entries.size
        kept: Py_ssize_t = 0
        for index in range(count):
            row = rows + index * width
            self.row, self.answer = first + kept, row + 1
            sketch: ulonglong = 0
            if old:
                source = starts + sources[index]
                sketch = parent.sketches.words[sources[index]]
                out = self._inherit(parent, inherited + source[0], inherited + source[1], out)
            for variable in range(old, variables):
                sketch |= ONE << (row[1 + variable] & 63)
            sketches[kept] = sketch
            out = self._scan_new(sketch, out)
            if self.merges:
                start = cast(p_Entry, stem.entries.ints) + (ends + kept - 1)[0]
                if self.repeats.has(row[0], start, out - start):
                    out = start
                    continue
                for place in range(width):
                    rows[kept * width + place] = row[place]
            ends[kept] = out - cast(p_Entry, stem.entries.ints)
            kept += 1
        stem.entries.size, stem.sketches.size = out - cast(p_Entry, stem.entries.ints), first + kept
        stem.rows.size, stem.row_ends.size = (first + kept) * width, first + kept + 1
        return 0

    def describe(self, answer: p_int, variables: cython.int, entries: Buffer) -> cython.int:
        """All the entries of one answer."""
        self.begin(0, variables, entries)
        self.answer = answer
        out = self._scan_new(EVERY_BIT, cast(p_Entry, entries.ints))
        entries.size = out - cast(p_Entry, entries.ints)
        return 0

    def _scan_new(self, sketch: ulonglong, out: p_Entry) -> p_Entry:
        span = self.spans + self.answer[self.variables - 1]
        if self.way_back >= 0 and self._is_plain(span):
            out = self._scan_onward(span, sketch, out)
        else:
            self._hold()
            for variable in range(self.old, self.variables):
                out = self._scan(variable, out)
        if self.is_held:
            self._release()
        return out

    def _hold(self) -> cython.void:
        holders, answer = self.holders, self.answer
        bit: ulonglong = 1
        for variable in range(cast(Py_ssize_t, self.variables)):
            holders[answer[variable]] |= bit
            bit <<= 1
        self.is_held = True

    def _release(self) -> cython.void:
        holders, answer = self.holders, self.answer
        for variable in range(cast(Py_ssize_t, self.variables)):
            holders[answer[variable]] = 0
        self.is_held = False

    def _grow(self, out: p_Entry, count: Py_ssize_t) -> p_Entry:
        size: Py_ssize_t = out - cast(p_Entry, cast(Buffer, self.entries).ints)
        cast(Buffer, self.entries).reserve(size + count)
        entries = cast(p_Entry, cast(Buffer, self.entries).ints)
        self.limit = entries + cast(Buffer, self.entries).capacity
        return entries + size

    def _inherit(self, parent: Stem, entry: p_Entry, end: p_Entry, out: p_Entry) -> p_Entry:
        if cast(p_char, end) - cast(p_char, entry) > cast(p_char, self.limit) - cast(p_char, out):
            out = self._grow(out, end - entry)
        heirs, row, plain_from = self.heritage.heirs.ints, self.row, self.plain_from
        taken: cython.int = self.answer[self.old] if plain_from >= 0 else -1
        while entry < end:
            cell, payload = heirs[entry.cell], entry.payload
            if cell == UNRESOLVED:
                cell = self.heritage.resolve(parent, entry.cell)
            out.cell, out.payload, out.row = cell, payload, row
            if payload < plain_from:
                out += cell >= 0 and not self._takes_new_object(payload)
            else:
                out += (cell >= 0) & (payload != taken)
            entry += 1
        return out

    def _takes_new_object(self, payload: cython.int) -> bint:
        if payload > LINK:
            return contains(self.answer + self.old, self.variables - self.old, payload)
        link = self.links + (LINK - payload)
        others = self.network.others(link)
        taken: bint = False
        for position in range(link.width if link.width > 1 else 0):
            taken |= contains(self.answer + self.old, self.variables - self.old, others[position])
        return taken

    def _is_plain(self, span: p_Span) -> bint:
        is_plain: bint = (span.scope == -1) | (span.scope == self.answer[0])
        return is_plain

    def _scan(self, variable: cython.int, out: p_Entry) -> p_Entry:
        span = self.spans + self.answer[variable]
        if not self._is_plain(span):
            return self._scan_any(variable, out)
        return self._scan_pairs(variable, self.links + span.first, span.end - span.first, out)

    def _scan_onward(self, span: p_Span, sketch: ulonglong, out: p_Entry) -> p_Entry:
        link: p_Link = self.links + span.first
        count: Py_ssize_t = span.end - span.first - 1
        if out + count > self.limit:
            out = self._grow(out, count)
        origin, way_back = self.answer[self.origin], self.way_back
        own: ulonglong = ONE << self.old
        for _ in range(count):
            link += (link.other == origin) & (link.bundle == way_back)
            mask: ulonglong = 0
            if sketch >> (link.other & 63) & 1:
                if not self.is_held:
                    self._hold()
                mask = self.holders[link.other]
            self._write(link, own, mask, out)
            out += self.wants_new | (mask != 0)
            link += 1
        return out

    def _scan_pairs(
        self, variable: cython.int, link: p_Link, count: Py_ssize_t, out: p_Entry
    ) -> p_Entry:
        """Scan links of at most one other object."""
        if out + count > self.limit:
            out = self._grow(out, count)
        holders, end = self.holders, link + count
        known: ulonglong = EVERY_BIT >> (63 - variable)
        own: ulonglong = holders[self.answer[variable]] & known
        # Under `distinct`, the object of a later variable is not free for a NEW one.
        occupied: ulonglong = EVERY_BIT if self.distinct else known
        while link < end:
            bound: ulonglong = holders[link.other] & occupied
            self._write(link, own, bound & known, out)
            out += (bound & known != 0) | (self.wants_new & (bound == 0))
            link += 1
        return out

    def _write(self, link: p_Link, own: ulonglong, mask: ulonglong, out: p_Entry) -> cython.int:
        other, bundle = link.other, link.bundle
        code: ulonglong = own * SPREAD + mask + (cast(ulonglong, bundle) << 32)
        recent: p_Recent = self.recent + (code * SPREAD >> 54)
        if recent.other != mask or recent.bundle != bundle or recent.own != own:
            recent.own, recent.other, recent.bundle = own, mask, bundle
            recent.cell = self.cells.of_link(bundle, cython.address(recent.own), 1 + link.width)
        out.cell, out.payload, out.row = recent.cell, other, self.row
        return 0

    def _scan_any(self, variable: cython.int, out: p_Entry) -> p_Entry:
        bounds = cython.declare("int[4]")
        for index in range(self.network.ranges(self.answer[variable], self.answer[0], bounds)):
            link: p_Link = self.links + bounds[2 * index]
            while link < self.links + bounds[2 * index + 1]:
                if link.width > 1:
                    out = self._scan_crowd(variable, link, out)
                elif link.run > LONG_RUN:
                    out = self._scan_run(variable, link, out)
                else:
                    out = self._scan_pairs(variable, link, link.run, out)
                link += link.run
        return out

    def _scan_run(self, variable: cython.int, link: p_Link, out: p_Entry) -> p_Entry:
        """A long run takes one entry, so that hubs cost little. It may overstate open literals."""
        masks = cython.declare("unsigned long long[2]")
        masks[1] = 0
        if self.wants_new:
            out = self._emit(variable, link, masks, out)
        for earlier in range(variable):
            other = self.answer[earlier]
            masks[1] = self.holders[other] & EVERY_BIT >> (63 - variable)
            if lowest_bit(masks[1]) == earlier and self.network.in_run(link, other):
                out = self._emit(variable, link, masks, out)
                (out - 1).payload = other
        return out

    def _scan_crowd(self, variable: cython.int, link: p_Link, out: p_Entry) -> p_Entry:
        masks = cython.declare("unsigned long long[66]")
        others = self.network.others(link)
        for position in range(link.width):
            bound: ulonglong = self.holders[others[position]]
            masks[1 + position] = bound & EVERY_BIT >> (63 - variable)
            if not masks[1 + position] and (not self.wants_new or (bound and self.distinct)):
                return out
        return self._emit(variable, link, masks, out)

    def _emit(
        self, variable: cython.int, link: p_Link, masks: p_ulonglong, out: p_Entry
    ) -> p_Entry:
        """`masks` has the variables of the link's other objects, from its second place on."""
        if out == self.limit:
            out = self._grow(out, 1)
        masks[0] = self.holders[self.answer[variable]] & EVERY_BIT >> (63 - variable)
        out.cell, out.row = self.cells.of_link(link.bundle, masks, 1 + link.width), self.row
        out.payload = LINK - (link - self.links)
        return out + 1
