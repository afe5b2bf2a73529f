"""Occurrence delivery, as in LCM (Uno, Kiyomi and Arimura, 2004): one pass serves all steps.

    parent(ann, bob). owns(ann, rex). parent(sue, eve).

The step `parent(A,NEW)` gets (row of ann, bob) and (row of sue, eve), and `owns(A,NEW)` the rest.
"""

import cython
from cython import Py_ssize_t, bint, ulonglong
from cython.cimports.libc.string import memset
from cython.cimports.mrdm.search.stems.arrays import DEAD, DROPPED, UNRESOLVED

if not cython.compiled:
    from mrdm.search.stems.arrays import Entries, Routes
    from mrdm.search.stems.matches import Matches
    from mrdm.search.stems.stem import Stem


class Delivery:
    def __init__(self, matches: Matches) -> None:
        self.matches = matches
        self.routes = Routes()
        self.routed = Entries()
        self.routed.reserve(1024)

    def deliver(self, stem: Stem) -> cython.int:
        """Hand each step its occurrences, and keep only the entries that children inherit."""
        self._route(stem)
        entries, steps, occurrences = stem.entries.data, stem.steps.data, stem.occurrences.data
        matches, routes, routed = stem.matches.data, self.routes.data, self.routed.data
        ends = stem.row_ends.words
        memset(ends, 0, stem.row_ends.size * 8)
        kept: Py_ssize_t = 0
        for first in range(0, stem.entries.size, 1024):
            count: Py_ssize_t = 0
            for index in range(first, min(first + 1024, stem.entries.size)):
                entry = entries[index]
                match = matches + entry.match
                routed[count] = entries[kept] = entry
                count += match.routes != match.routes_end
                kept += match.is_inherited
                ends[entry.row + 1] = kept
            for index in range(count):
                match = matches + routed[index].match
                for route in range(match.routes, match.routes_end):
                    step = steps + routes[route].step
                    occurrence = occurrences + step.end
                    step.end += 1
                    occurrence.row, occurrence.payload = routed[index].row, routed[index].payload
                    occurrence.placement = routes[route].placement
        end: ulonglong = 0
        for row in range(stem.row_ends.size):
            end = ends[row] = max(end, ends[row])
        return 0

    def _route(self, stem: Stem) -> cython.int:
        """List a step and a placement for each use of a match, and spell out those that last."""
        stem.placements.size = self.routes.size = 0
        for place in range(stem.matches.size):
            match = stem.matches.data + place
            match.routes, match.is_inherited = self.routes.size, False
            for index in range(match.first, match.end):
                member = stem.members.data + index
                candidate = stem.candidates.data + member.literal
                match.is_inherited |= candidate.status != DEAD
                for number in range(candidate.steps, candidate.steps_end):
                    self.routes.add(1)
                    route, step = (
                        self.routes.data + (self.routes.size - 1),
                        stem.steps.data + number,
                    )
                    route.step, route.placement = number, stem.placements.size
                    is_only: bint = step.match == UNRESOLVED and candidate.status != DEAD
                    step.match = place if is_only else DROPPED
                    placement = self.matches.placements.ints + member.placement
                    stem.placements.extend(placement, candidate.traits.fresh)
            match.routes_end = self.routes.size
            if match.is_inherited:
                match.code = stem.codes.size
                match.code_length = self.matches.codes.length(match.known)
                stem.codes.extend(self.matches.codes.at(match.known), match.code_length)
        return 0
