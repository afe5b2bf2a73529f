"""From links to literals, worked out once per thread for each way that an answer meets a bundle."""

import cython
from cython import bint, cast, p_int, p_ulonglong, ulonglong
from cython.cimports.libc.string import memcpy, memset
from cython.cimports.mrdm.runtime.bits import leading_zeros, lowest_bit
from cython.cimports.mrdm.search.structs import (
    NEW,
    SCOPE,
    Candidate,
    Cell,
    Member,
    p_Candidate,
    p_Cell,
    p_Member,
)

if not cython.compiled:
    from mrdm.runtime.buffers import Buffer
    from mrdm.runtime.sequences import Sequences
    from mrdm.search.job import Job


class Cells:
    """A cell's code is a bundle and, for each position, the variables bound to that object.

    Its members are the literals that then hold, NEW variables allowed, and that use the last of
    the variables at position 0. So an answer meets each literal once, at its last variable.
    """

    cells: p_Cell
    members: p_Member
    candidates: p_Candidate
    literal: p_int
    positions: p_int

    def __init__(self, job: Job) -> None:
        self.job = job
        self.codes = Sequences()
        self.literals = Sequences()
        self.cell_store = Buffer(cython.sizeof(Cell))
        self.member_store = Buffer(cython.sizeof(Member))
        self.candidate_store = Buffer(cython.sizeof(Candidate))
        self.placements = Buffer()

    def of_link(self, bundle: cython.int, masks: p_ulonglong, count: cython.int) -> cython.int:
        code = cython.declare("int[136]")
        code[0], code[1] = bundle, 0
        memcpy(code + 2, masks, count * 8)
        return self.find(code, 2 + 2 * count)

    def find(self, code: p_int, length: cython.int) -> cython.int:
        """The number of a cell. Its code is the bundle, a zero, and the masks."""
        masks = cython.declare("unsigned long long[66]")
        number = self.codes.intern(code, length)
        if number < self.cell_store.size:
            return number
        memcpy(masks, code + 2, (length - 2) * 4)
        first: cython.int = self.member_store.size
        stride = self.job.alphabet.stride
        bundle = code[0]
        facts = self.job.network.bundles.at(bundle) + 1
        for index in range(self.job.network.bundles.length(bundle) // stride):
            memset(self.literal, 0, stride * 4)
            self.literal[0] = facts[index * stride]
            self._assign(facts + index * stride, masks, 1, 0)
        self.cell_store.pad(number + 1, 0)
        self.cells = cast(p_Cell, self.cell_store.ints)
        self.members = cast(p_Member, self.member_store.ints)
        self.candidates = cast(p_Candidate, self.candidate_store.ints)
        cell = self.cells + number
        cell.first, cell.end = first, self.member_store.size
        if self.job.leaves.most.ints[bundle] and masks[0] >> self.job.alphabet.key_arity:
            for member in range(cell.first, cell.end):
                if self.candidates[self.members[member].literal].forward and not masks[1]:
                    cell.leaves = self.job.leaves.most.ints[bundle]
        for member in range(cell.first, cell.end if cell.leaves else 0):
            self.candidates[self.members[member].literal].is_leaf = True
        return number

    def _assign(
        self, fact: p_int, masks: p_ulonglong, slot: cython.int, fresh: cython.int
    ) -> cython.int:
        """Fill the slots from `slot` on in every way; `positions` has those of the NEW so far."""
        if slot > self.job.alphabet.arities.ints[fact[0]]:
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
        room: cython.int = self.job.max_vars - (64 - leading_zeros(masks[0]))
        if position != SCOPE and fresh < room and not (taken and self.job.distinct):
            self.literal[slot] = NEW + fresh
            self.positions[fresh] = position
            self._assign(fact, masks, slot + 1, fresh + 1)
        return 0

    def _add_member(self, masks: p_ulonglong, fresh: cython.int) -> cython.int:
        anchor: cython.int = 63 - leading_zeros(masks[0])
        anchored: bint = False
        new_slots: ulonglong = 0
        label = self.literal[0]
        for slot in range(self.job.alphabet.arities.ints[label]):
            anchored |= self.literal[1 + slot] == anchor
            new_slots |= cast(ulonglong, self.literal[1 + slot] >= NEW) << slot
        if not anchored:
            return 0
        member = cast(p_Member, self.member_store.add(1))
        member.literal = self.literals.intern(self.literal, self.job.alphabet.stride)
        member.placement = self.placements.size
        for new in range(fresh):
            self.placements.push(self.positions[new] - 1 if self.positions[new] else ~anchor)
        if member.literal == self.candidate_store.size:
            self.candidate_store.pad(member.literal + 1, 0)
            candidate = cast(p_Candidate, self.candidate_store.ints) + member.literal
            candidate.fresh = fresh
            starts = self.job.alphabet.mode_starts.ints
            for mode in range(starts[label], starts[label + 1]):
                candidate.forward |= not self.job.alphabet.mode_inputs.words[mode] & new_slots
        return 0
