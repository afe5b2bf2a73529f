"""From edges to literals. A *match* is an edge type with variables in place of its objects.

    parent(ann, bob). likes(bob, ann).

The answer {A: ann} meets this edge as the match {`parent(A,NEW)`, `likes(NEW,A)`}, and the answer
{A: ann, B: bob} as {`parent(A,B)`, `likes(B,A)`}. Those literals are the match's *members*. Many
rows have the same match, so each thread works it out once, and keeps it for the whole search.
"""

import cython
from cython import bint, cast, p_int, p_ulonglong, ulonglong
from cython.cimports.libc.string import memcpy, memset
from cython.cimports.mrdm.queries.edges import SCOPE
from cython.cimports.mrdm.runtime.bits import leading_zeros, lowest_bit
from cython.cimports.mrdm.search.stems.arrays import NEW

if not cython.compiled:
    from mrdm.runtime.buffers import Buffer
    from mrdm.runtime.sequences import Sequences
    from mrdm.search.shared import Shared
    from mrdm.search.stems.arrays import KnownMatches, Members, Traits


class Matches:
    """A match's code is an edge type and, for each position, the variables bound to that object.

    Its members are the literals that then hold, NEW variables allowed, and that use the last of
    the variables at position 0. So an answer meets each literal once, at its last variable.
    """

    literal: p_int
    positions: p_int

    def __init__(self, shared: Shared) -> None:
        self.shared = shared
        self.codes = Sequences()
        self.literals = Sequences()
        self.known = KnownMatches()
        self.members = Members()
        self.traits = Traits()
        self.placements = Buffer()

    def of_edge(self, edge_type: cython.int, masks: p_ulonglong, count: cython.int) -> cython.int:
        code = cython.declare("int[136]")
        code[0], code[1] = edge_type, 0
        memcpy(code + 2, masks, count * 8)
        return self.find(code, 2 + 2 * count)

    def find(self, code: p_int, length: cython.int) -> cython.int:
        """The number of a match. Its code is the edge type, a zero, and the masks."""
        masks = cython.declare("unsigned long long[66]")
        number = self.codes.intern(code, length)
        if number < self.known.size:
            return number
        memcpy(masks, code + 2, (length - 2) * 4)
        first: cython.int = self.members.size
        stride = self.shared.alphabet.stride
        edge_type = code[0]
        facts = self.shared.graph.edge_types.at(edge_type) + 1
        for index in range(self.shared.graph.edge_types.length(edge_type) // stride):
            memset(self.literal, 0, stride * 4)
            self.literal[0] = facts[index * stride]
            self._assign(facts + index * stride, masks, 1, 0)
        self.known.pad(number + 1, 0)
        match, members = self.known.data + number, self.members.data
        match.first, match.end = first, self.members.size
        leaves = self.shared.leaves.most.ints[edge_type]
        if leaves and masks[0] >> self.shared.alphabet.key_arity:
            for member in range(match.first, match.end):
                if self.traits.data[members[member].literal].is_forward and not masks[1]:
                    match.leaves = leaves
        for member in range(match.first, match.end if match.leaves else 0):
            self.traits.data[members[member].literal].is_leaf = True
        return number

    def number(self, literal: p_int) -> cython.int:
        """The number of a literal, under which `traits` describes it."""
        number = self.literals.intern(literal, self.shared.alphabet.stride)
        if number < self.traits.size:
            return number
        self.traits.pad(number + 1, 0)
        traits, label = self.traits.data + number, literal[0]
        new_slots: ulonglong = 0
        for slot in range(self.shared.alphabet.arities.ints[label]):
            new_slots |= cast(ulonglong, literal[1 + slot] >= NEW) << slot
            traits.fresh = max(traits.fresh, literal[1 + slot] - NEW + 1)
        starts = self.shared.alphabet.mode_starts.ints
        for mode in range(starts[label], starts[label + 1]):
            traits.is_forward |= not self.shared.alphabet.mode_inputs.words[mode] & new_slots
        return number

    def _assign(
        self, fact: p_int, masks: p_ulonglong, slot: cython.int, fresh: cython.int
    ) -> cython.int:
        """Fill the slots from `slot` on in every way; `positions` has those of the NEW so far."""
        if slot > self.shared.alphabet.arities.ints[fact[0]]:
            return self._add_member(masks, fresh)
        position = fact[slot]
        variables: ulonglong = 1 if position == SCOPE else masks[position]
        taken: bint = variables != 0
        while variables:
            self.literal[slot] = lowest_bit(variables)
            variables &= variables - 1
            self._assign(fact, masks, slot + 1, fresh)
        for new in range(fresh):
            if self.positions[new] == position:
                taken = True
                self.literal[slot] = NEW + new
                self._assign(fact, masks, slot + 1, fresh)
        room: cython.int = self.shared.max_vars - (64 - leading_zeros(masks[0]))
        if position != SCOPE and fresh < room and not (taken and self.shared.distinct):
            self.literal[slot] = NEW + fresh
            self.positions[fresh] = position
            self._assign(fact, masks, slot + 1, fresh + 1)
        return 0

    def _add_member(self, masks: p_ulonglong, fresh: cython.int) -> cython.int:
        anchor: cython.int = 63 - leading_zeros(masks[0])
        anchored: bint = False
        for slot in range(self.shared.alphabet.arities.ints[self.literal[0]]):
            anchored |= self.literal[1 + slot] == anchor
        if not anchored:
            return 0
        self.members.add(1)
        member = self.members.data + (self.members.size - 1)
        member.literal = self.number(self.literal)
        member.placement = self.placements.size
        for new in range(fresh):
            self.placements.push(self.positions[new] - 1 if self.positions[new] else ~anchor)
        return 0
