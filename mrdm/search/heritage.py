"""Which of a parent's cells still matter to a child."""

import cython
from cython import bint, cast, ulonglong
from cython.cimports.mrdm.runtime.bits import ONE
from cython.cimports.mrdm.search.structs import (
    COMPLETE,
    DEAD,
    DROPPED,
    HELD,
    OPEN,
    UNRESOLVED,
    p_LiveCell,
)

if not cython.compiled:
    from mrdm.runtime.buffers import Buffer
    from mrdm.search.cells import Cells
    from mrdm.search.frames import Stem
    from mrdm.search.job import Job


class Heritage:
    """`heirs` has, for each live cell of the parent, this thread's number for it, or DROPPED.

    Cells are resolved as the child meets them, since a small child meets few of them.
    """

    def __init__(self, job: Job, cells: Cells) -> None:
        self.job = job
        self.cells = cells
        self.heirs = Buffer()
        self.resolved = Buffer()

    def begin(self, parent: Stem, stem: Stem, build: ulonglong) -> cython.int:
        for index in range(self.resolved.size):
            self.heirs.ints[self.resolved.ints[index]] = UNRESOLVED
        self.resolved.size = 0
        self.build, self.room = build, self.job.max_vars - stem.variables
        return self.heirs.pad(parent.live_cells.size, UNRESOLVED)

    def add_reverse(
        self, bundle: cython.int, origin: cython.int, variable: cython.int, stem: Stem
    ) -> cython.int:
        """Add the literals of a link that all rows have, and ban them, as no row need show it."""
        masks = cython.declare("unsigned long long[2]")
        masks[0], masks[1] = ONE << variable, ONE << origin
        number = self.cells.of_link(bundle, masks, 2)
        cell = self.cells.cells + number
        for member in range(cell.first, cell.end):
            literal = self.cells.members[member].literal
            self.cells.candidates[literal].banned = self.build
            stem.literals.extend(self.cells.literals.at(literal), self.job.alphabet.stride)
        return 0

    def resolve(self, parent: Stem, local: cython.int) -> cython.int:
        """A literal that is no longer needed is banned, as its counts may now be too low."""
        live = cast(p_LiveCell, parent.live_cells.ints) + local
        number = self.cells.find(parent.codes.ints + live.code, live.length)
        cell = self.cells.cells + number
        useful: bint = False
        for member in range(cell.first, cell.end):
            candidate = self.cells.candidates + self.cells.members[member].literal
            fate = parent.fates.ints[live.fates + member - cell.first]
            if fate == HELD:
                candidate.held = self.build
            if (
                fate == DEAD
                or candidate.fresh > self.room
                or (fate >= 0 and self.job.claims.advance(fate, OPEN) == COMPLETE)
            ):
                candidate.banned = self.build
            else:
                useful = True
        self.resolved.push(local)
        self.heirs.ints[local] = number if useful else DROPPED
        return self.heirs.ints[local]
