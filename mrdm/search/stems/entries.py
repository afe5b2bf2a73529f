"""The entries of rows: an *entry* is a match that one row has, with the object at its other end.

    parent(ann, bob). male(bob). owns(bob, rex).

The row {A: ann, B: bob} has entries for `parent(A,B)`, `male(B)`, and `owns(B,NEW)` with rex.

A row inherits its parent row's entries, less those that no longer matter, and scans only its new
variables. This is the innermost loop, so it writes every entry and advances only past the good
ones: a branch on each would mostly be mispredicted.
"""

import cython
from cython import Py_ssize_t, bint, cast, p_char, p_int, p_ulonglong, p_void, ulonglong
from cython.cimports.libc.limits import INT_MAX, INT_MIN
from cython.cimports.libc.string import memcpy, memset
from cython.cimports.mrdm.queries.edges import LONG_RUN, p_Edge, p_Vertex
from cython.cimports.mrdm.runtime.bits import EVERY_BIT, ONE, SPREAD, lowest_bit, prefetch
from cython.cimports.mrdm.search.stems.arrays import EDGE, UNRESOLVED, p_Entry, p_Recent

if not cython.compiled:
    from mrdm.runtime.buffers import Buffer, contains
    from mrdm.search.shared import Shared
    from mrdm.search.stems.arrays import Entries
    from mrdm.search.stems.inheritance import Inheritance
    from mrdm.search.stems.matches import Matches
    from mrdm.search.stems.repeats import Repeats
    from mrdm.search.stems.stem import Stem


class EntryWriter:
    """Without `wants_new`, only edges among bound objects give entries.

    With `merges`, a key keeps one of the rows that have the same matches. `holders` has, for each
    object, the variables that the current answer binds to it. Methods that write entries take the
    place of the next one in `entries`, and return the place after theirs.

    Unless `way_back` is -1, each row came to its one new object by the same facts, from the object
    of `origin`. The edge back, which has that type, then says nothing new. The other edges mostly
    lead out of the answer, which its sketch shows, and `onward` has the matches of those by type.
    """

    wants_new: bint
    merges: bint
    answer: p_int
    holders: p_ulonglong
    recent: p_Recent
    onward: p_Recent

    def __init__(self, shared: Shared, matches: Matches) -> None:
        self.graph = shared.graph
        self.vertices = self.graph.vertices.data
        self.edges = self.graph.edges.data
        self.matches = matches
        self.inheritance = Inheritance(shared, matches)
        self.distinct = shared.distinct
        memset(self.recent, 0, cython.sizeof(self.recent))
        self.holder_store = Buffer(8)
        self.holder_store.pad(self.graph.objects, 0)
        self.holders = self.holder_store.words
        self.repeats = Repeats()

    def begin(self, old: cython.int, variables: cython.int, entries: Entries) -> cython.void:
        self.old, self.variables, self.way_back, self.repeats.key = old, variables, -1, -1
        self.entries = cast(p_void, entries)
        # Inherited payloads below this need a closer look, for they may hold a new object.
        added: cython.int = variables - old if self.distinct else 0
        self.plain_from = INT_MAX if added > 1 else 0 if added else INT_MIN
        self.limit = entries.data + entries.capacity

    def skip_way_back(self, parent: Stem, match: cython.int, stem: Stem) -> cython.int:
        """All rows come by this match of the parent, under `distinct`.

        The matches of key variables end at the root, so its own object is that of one variable.
        """
        origin = cython.declare("unsigned long long[1]")
        code = parent.codes.ints + parent.matches.data[match].code
        memcpy(origin, code + 2, 8)
        self.way_back, self.origin = self.graph.reverses.ints[code[0]], lowest_bit(origin[0])
        if self.graph.alphabet.key_arity > 1:  # then two variables may have one object
            self.way_back = -1
        if self.way_back >= 0:
            memset(self.onward, -1, cython.sizeof(self.onward))
            self.inheritance.add_reverse(self.way_back, self.origin, self.old, stem)
        return 0

    def fill(self, parent: Stem, sources: p_int, count: Py_ssize_t, stem: Stem) -> cython.int:
        """Add the `count` rows that stand after the stem's. `sources` are their parent rows."""
        old, variables = self.old, self.variables
        width: Py_ssize_t = 1 + variables
        first: Py_ssize_t = stem.row_ends.size - 1
        rows = stem.rows.ints + first * width
        for index in range(count):
            ahead = self.vertices + rows[index * width + variables]
            prefetch(self.edges + ahead.first)
            prefetch(self.edges + (ahead.end - 1))
        stem.row_ends.add(count)
        stem.sketches.add(count)
        ends, sketches = stem.row_ends.words + first + 1, stem.sketches.words + first
        inherited, starts = parent.entries.data, parent.row_ends.words
        out: p_Entry = stem.entries.data + stem.entries.size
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
            vertex = self.vertices + row[variables]
            if self.way_back >= 0 and self._is_plain(vertex):
                out = self._scan_onward(vertex, sketch, out)
            else:
                out = self._scan_new(out)
            if self.merges:
                start = stem.entries.data + (ends + kept - 1)[0]
                if self.repeats.has(row[0], start, out - start):
                    out = start
                    continue
                for place in range(width):
                    rows[kept * width + place] = row[place]
            ends[kept] = out - stem.entries.data
            kept += 1
        stem.entries.size, stem.sketches.size = out - stem.entries.data, first + kept
        stem.rows.size, stem.row_ends.size = (first + kept) * width, first + kept + 1
        return 0

    def describe(self, answer: p_int, variables: cython.int, entries: Entries) -> cython.int:
        """All the entries of one answer."""
        self.begin(0, variables, entries)
        self.answer = answer
        out = self._scan_new(entries.data)
        entries.size = out - entries.data
        return 0

    def _scan_new(self, out: p_Entry) -> p_Entry:
        self._hold()
        for variable in range(self.old, self.variables):
            out = self._scan(variable, out)
        self._release()
        return out

    def _hold(self) -> cython.void:
        holders, answer = self.holders, self.answer
        bit: ulonglong = 1
        for variable in range(cast(Py_ssize_t, self.variables)):
            holders[answer[variable]] |= bit
            bit <<= 1

    def _release(self) -> cython.void:
        holders, answer = self.holders, self.answer
        for variable in range(cast(Py_ssize_t, self.variables)):
            holders[answer[variable]] = 0

    def _grow(self, out: p_Entry, count: Py_ssize_t) -> p_Entry:
        size: Py_ssize_t = out - cast(Entries, self.entries).data
        cast(Entries, self.entries).reserve(size + count)
        entries = cast(Entries, self.entries).data
        self.limit = entries + cast(Entries, self.entries).capacity
        return entries + size

    def _inherit(self, parent: Stem, entry: p_Entry, end: p_Entry, out: p_Entry) -> p_Entry:
        if cast(p_char, end) - cast(p_char, entry) > cast(p_char, self.limit) - cast(p_char, out):
            out = self._grow(out, end - entry)
        numbers, row, plain_from = self.inheritance.numbers.ints, self.row, self.plain_from
        taken: cython.int = self.answer[self.old] if plain_from >= 0 else -1
        while entry < end:
            match, payload = numbers[entry.match], entry.payload
            if match == UNRESOLVED:
                match = self.inheritance.resolve(parent, entry.match)
            out.match, out.payload, out.row = match, payload, row
            if payload < plain_from:
                out += match >= 0 and not self._takes_new_object(payload)
            else:
                out += (match >= 0) & (payload != taken)
            entry += 1
        return out

    def _takes_new_object(self, payload: cython.int) -> bint:
        if payload > EDGE:
            return contains(self.answer + self.old, self.variables - self.old, payload)
        edge = self.edges + (EDGE - payload)
        others = self.graph.others(edge)
        taken: bint = False
        for position in range(edge.width if edge.width > 1 else 0):
            taken |= contains(self.answer + self.old, self.variables - self.old, others[position])
        return taken

    def _is_plain(self, vertex: p_Vertex) -> bint:
        is_plain: bint = (vertex.scope == -1) | (vertex.scope == self.answer[0])
        return is_plain

    def _scan(self, variable: cython.int, out: p_Entry) -> p_Entry:
        vertex = self.vertices + self.answer[variable]
        if not self._is_plain(vertex):
            return self._scan_any(variable, out)
        return self._scan_pairs(variable, self.edges + vertex.first, vertex.end - vertex.first, out)

    def _scan_onward(self, vertex: p_Vertex, sketch: ulonglong, out: p_Entry) -> p_Entry:
        edge: p_Edge = self.edges + vertex.first
        count: Py_ssize_t = vertex.end - vertex.first - 1
        if out + count > self.limit:
            out = self._grow(out, count)
        origin, way_back = self.answer[self.origin], self.way_back
        own: ulonglong = ONE << self.old
        onward, row = self.onward, self.row
        for _ in range(count):
            edge += (edge.other == origin) & (edge.edge_type == way_back)
            mask: ulonglong = 0
            if sketch >> (edge.other & 63) & 1:
                mask = _holder(self.answer, self.variables, edge.other)
            known = onward + (edge.edge_type & 63)
            if mask or known.edge_type != edge.edge_type:
                self._write(edge, own, mask, out)
                if not mask:
                    known.edge_type, known.match = edge.edge_type, out.match
            else:
                out.match, out.payload, out.row = known.match, edge.other, row
            out += self.wants_new | (mask != 0)
            edge += 1
        return out

    def _scan_pairs(
        self, variable: cython.int, edge: p_Edge, count: Py_ssize_t, out: p_Entry
    ) -> p_Entry:
        """Scan edges of at most one other object."""
        if out + count > self.limit:
            out = self._grow(out, count)
        holders, end = self.holders, edge + count
        known: ulonglong = EVERY_BIT >> (63 - variable)
        own: ulonglong = holders[self.answer[variable]] & known
        # Under `distinct`, the object of a later variable is not free for a NEW one.
        occupied: ulonglong = EVERY_BIT if self.distinct else known
        while edge < end:
            bound: ulonglong = holders[edge.other] & occupied
            self._write(edge, own, bound & known, out)
            out += (bound & known != 0) | (self.wants_new & (bound == 0))
            edge += 1
        return out

    def _write(self, edge: p_Edge, own: ulonglong, mask: ulonglong, out: p_Entry) -> cython.int:
        other, edge_type = edge.other, edge.edge_type
        code: ulonglong = own * SPREAD + mask + (cast(ulonglong, edge_type) << 32)
        recent: p_Recent = self.recent + (code * SPREAD >> 54)
        if recent.other != mask or recent.edge_type != edge_type or recent.own != own:
            recent.own, recent.other, recent.edge_type = own, mask, edge_type
            recent.match = self.matches.of_edge(
                edge_type, cython.address(recent.own), 1 + edge.width
            )
        out.match, out.payload, out.row = recent.match, other, self.row
        return 0

    def _scan_any(self, variable: cython.int, out: p_Entry) -> p_Entry:
        bounds = cython.declare("int[4]")
        for index in range(self.graph.ranges(self.answer[variable], self.answer[0], bounds)):
            edge: p_Edge = self.edges + bounds[2 * index]
            while edge < self.edges + bounds[2 * index + 1]:
                if edge.width > 1:
                    out = self._scan_wide(variable, edge, out)
                elif edge.run > LONG_RUN:
                    out = self._scan_run(variable, edge, out)
                else:
                    out = self._scan_pairs(variable, edge, edge.run, out)
                edge += edge.run
        return out

    def _scan_run(self, variable: cython.int, edge: p_Edge, out: p_Entry) -> p_Entry:
        """A long run takes one entry, so that hubs cost little. It may overstate open literals."""
        masks = cython.declare("unsigned long long[2]")
        masks[1] = 0
        if self.wants_new:
            out = self._emit(variable, edge, masks, out)
        for earlier in range(variable):
            other = self.answer[earlier]
            masks[1] = self.holders[other] & EVERY_BIT >> (63 - variable)
            if lowest_bit(masks[1]) == earlier and self.graph.in_run(edge, other):
                out = self._emit(variable, edge, masks, out)
                (out - 1).payload = other
        return out

    def _scan_wide(self, variable: cython.int, edge: p_Edge, out: p_Entry) -> p_Entry:
        masks = cython.declare("unsigned long long[66]")
        others = self.graph.others(edge)
        for position in range(edge.width):
            bound: ulonglong = self.holders[others[position]]
            masks[1 + position] = bound & EVERY_BIT >> (63 - variable)
            if not masks[1 + position] and (not self.wants_new or (bound and self.distinct)):
                return out
        return self._emit(variable, edge, masks, out)

    def _emit(
        self, variable: cython.int, edge: p_Edge, masks: p_ulonglong, out: p_Entry
    ) -> p_Entry:
        """`masks` has the variables of the edge's other objects, from its second place on."""
        if out == self.limit:
            out = self._grow(out, 1)
        masks[0] = self.holders[self.answer[variable]] & EVERY_BIT >> (63 - variable)
        out.match, out.row = self.matches.of_edge(edge.edge_type, masks, 1 + edge.width), self.row
        out.payload = EDGE - (edge - self.edges)
        return out + 1


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _holder(answer: p_int, variables: cython.int, value: cython.int) -> ulonglong:
    """The bit of the one variable that has the object, or 0."""
    place: cython.int = 0
    for variable in range(variables):
        place += (variable + 1) * (answer[variable] == value)
    return ONE << (place - 1) if place else 0
