"""Occurrence delivery, as in LCM (Uno, Kiyomi and Arimura, 2004): one pass serves all steps."""

import cython
from cython import Py_ssize_t, bint, cast, ulonglong
from cython.cimports.libc.string import memset
from cython.cimports.mrdm.search.structs import (
    DEAD,
    DROPPED,
    UNRESOLVED,
    Entry,
    Route,
    p_Entry,
    p_LiveCell,
    p_Occurrence,
    p_Route,
    p_Step,
)

if not cython.compiled:
    from mrdm.runtime.buffers import Buffer
    from mrdm.search.census import Census
    from mrdm.search.frames import Stem


class Courier:
    """Works on the stem that `census` counted last, once its steps are planned."""

    def __init__(self, census: Census) -> None:
        self.census = census
        self.cells = census.cells
        self.routes = Buffer(cython.sizeof(Route))
        self.routed = Buffer(cython.sizeof(Entry))

    def deliver(self, stem: Stem) -> cython.int:
        """Hand each step its occurrences, and keep only the entries that children inherit."""
        self._route(stem)
        entries, steps = cast(p_Entry, stem.entries.ints), cast(p_Step, stem.steps.ints)
        occurrences = cast(p_Occurrence, stem.occurrences.ints)
        cells, routes, ends = self.cells.cells, cast(p_Route, self.routes.ints), stem.row_ends.words
        self.routed.reserve(1024)
        routed = cast(p_Entry, self.routed.ints)
        memset(ends, 0, stem.row_ends.size * 8)
        kept: Py_ssize_t = 0
        for first in range(0, stem.entries.size, 1024):
            count: Py_ssize_t = 0
            for index in range(first, min(first + 1024, stem.entries.size)):
                entry = entries[index]
                cell = cells + entry.cell
                routed[count] = entry
                count += cell.routes != cell.routes_end
                entry.cell = cell.heir
                entries[kept] = entry
                kept += cell.heir >= 0
                ends[entry.row + 1] = kept
            for index in range(count):
                cell = cells + routed[index].cell
                for route in range(cell.routes, cell.routes_end):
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
        """Number the cells that still matter, and list a step and a placement for each use."""
        stem.live_cells.size = stem.codes.size = stem.fates.size = stem.placements.size = 0
        self.routes.size = 0
        for index in range(self.census.seen_cells.size):
            number = self.census.seen_cells.ints[index]
            cell = self.cells.cells + number
            fates: cython.int = stem.fates.size
            inherited: bint = False
            cell.routes = self.routes.size
            for place in range(cell.first, cell.end):
                member = self.cells.members + place
                candidate = self.cells.candidates + member.literal
                stem.fates.push(candidate.fate)
                inherited |= candidate.fate != DEAD
                for step in range(candidate.steps, candidate.steps_end):
                    route = cast(p_Route, self.routes.add(1))
                    route.step, route.placement = step, stem.placements.size
                    own = cast(p_Step, stem.steps.ints) + step
                    is_only: bint = own.cell == UNRESOLVED and candidate.fate != DEAD
                    own.cell = stem.live_cells.size if is_only else DROPPED
                    placement = self.cells.placements.ints + member.placement
                    stem.placements.extend(placement, candidate.fresh)
            cell.routes_end, cell.heir = self.routes.size, stem.live_cells.size if inherited else -1
            if inherited:
                live = cast(p_LiveCell, stem.live_cells.add(1))
                live.code, live.length = stem.codes.size, self.cells.codes.length(number)
                live.fates = fates
                stem.codes.extend(self.cells.codes.at(number), live.length)
        return 0
