"""Which of a parent's matches still matter to a child.

Once every query with `owns(A,NEW)` is found, the child `parent(A,B)` inherits no entry for it.
"""

import cython
from cython import bint
from cython.cimports.mrdm.runtime.bits import ONE
from cython.cimports.mrdm.search.stems.arrays import DEAD, DROPPED, HELD, UNRESOLVED

if not cython.compiled:
    from mrdm.runtime.buffers import Buffer
    from mrdm.search.shared import Shared
    from mrdm.search.stems.matches import Matches
    from mrdm.search.stems.stem import Stem


class Inheritance:
    """`numbers` has, for each match of the parent, this thread's number for it, or DROPPED.

    Matches are resolved as the child meets them, since a small child meets few of them. `statuses`
    gets a pair for each literal that is then known to be DEAD or HELD.
    """

    def __init__(self, shared: Shared, matches: Matches) -> None:
        self.shared = shared
        self.matches = matches
        self.numbers = Buffer()
        self.resolved = Buffer()
        self.statuses = Buffer()

    def begin(self, parent: Stem, stem: Stem) -> cython.int:
        for index in range(self.resolved.size):
            self.numbers.ints[self.resolved.ints[index]] = UNRESOLVED
        self.resolved.size = self.statuses.size = 0
        self.free_variables = self.shared.max_vars - stem.variables
        return self.numbers.pad(parent.matches.size, UNRESOLVED)

    def add_reverse(
        self, edge_type: cython.int, origin: cython.int, variable: cython.int, stem: Stem
    ) -> cython.int:
        """Add the literals of an edge that all rows have. No row need then show them."""
        masks = cython.declare("unsigned long long[2]")
        masks[0], masks[1] = ONE << variable, ONE << origin
        number = self.matches.of_edge(edge_type, masks, 2)
        match = self.matches.known.data + number
        for member in range(match.first, match.end):
            literal = self.matches.members.data[member].literal
            self._hand_down(literal, DEAD)
            stem.literals.extend(self.matches.literals.at(literal), self.shared.alphabet.stride)
        return 0

    def resolve(self, parent: Stem, place: cython.int) -> cython.int:
        """A literal that is no longer needed is DEAD, as its counts may now be too low."""
        match = parent.matches.data + place
        number = self.matches.find(parent.codes.ints + match.code, match.code_length)
        members = self.matches.members.data + self.matches.known.data[number].first
        room = parent.room - self.shared.counts_literals
        useful: bint = False
        for index in range(match.end - match.first):
            candidate = parent.candidates.data + parent.members.data[match.first + index].literal
            status = candidate.status
            if (
                status == DEAD
                or candidate.traits.fresh > self.free_variables
                or (status >= 0 and self.shared.claims.is_complete(status, room))
            ):
                self._hand_down(members[index].literal, DEAD)
                continue
            useful = True
            if status == HELD:
                self._hand_down(members[index].literal, HELD)
        self.resolved.push(place)
        self.numbers.ints[place] = number if useful else DROPPED
        return self.numbers.ints[place]

    def _hand_down(self, literal: cython.int, status: cython.int) -> cython.int:
        pair = self.statuses.add(2)
        pair[0], pair[1] = literal, status
        return 0
