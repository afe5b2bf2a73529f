"""From the counts of a stem to its closure and its children.

A *forward* step adds a literal whose inputs are all in the stem. Those reach every connected query
unless a mode has a non-key `+`: under `p(+k,-t)` and `r(+t,+t)`, no forward step leads from
`p(K,A)` to `p(K,A), p(K,B), r(A,B)`. So a *sideways* step adds a literal with new inputs, here
`r(A,B)`, and *backward* steps then link those to the key.
"""

import cython
from cython import bint, cast, p_int, ulonglong
from cython.cimports.libc.string import memcpy, memset
from cython.cimports.mrdm.runtime.bits import ONE, lowest_bit
from cython.cimports.mrdm.search.structs import (
    COMPLETE,
    DEAD,
    HELD,
    LIVE,
    NEW,
    OPEN,
    UNRESOLVED,
    Step,
    p_Cell,
    p_Member,
    p_Step,
)

if not cython.compiled:
    from mrdm.queries.canonical import Canonizer
    from mrdm.queries.linking import Linker
    from mrdm.runtime.buffers import Buffer, contains, sort_words
    from mrdm.runtime.sequences import Sequences
    from mrdm.search.census import Census
    from mrdm.search.delivery import Courier
    from mrdm.search.frames import Stem


class Planner:
    """Works on the stem that `census` counted last."""

    def __init__(self, census: Census) -> None:
        self.job = census.job
        self.census = census
        self.cells = census.cells
        self.canonizer = Canonizer(self.job.alphabet)
        self.linker = Linker(self.job.alphabet.key_arity)
        self.siblings = Sequences()
        self.query = Buffer()
        self.companions = Buffer()
        self.order = Buffer(8)
        self.courier = Courier(census)

    def close(self, stem: Stem) -> cython.int:
        """Add the literals that hold in all rows, and give each literal its fate."""
        is_root: bint = stem.variables == self.job.alphabet.key_arity
        for index in range(self.census.seen_literals.size):
            literal = self.census.seen_literals.ints[index]
            candidate = self.cells.candidates + literal
            candidate.first = candidate.end = 0
            candidate.fate = LIVE
            if (
                candidate.banned == self.census.build
                or candidate.keys < self.job.min_count
                or candidate.fresh > self.job.max_vars - stem.variables
                or (is_root and self.job.collects_pieces and not candidate.fresh)
            ):
                candidate.fate = DEAD
            elif not candidate.fresh and candidate.rows == stem.row_ends.size - 1:
                candidate.fate = HELD
                if candidate.held != self.census.build:
                    stem.literals.extend(self.cells.literals.at(literal), self.job.alphabet.stride)
        return self._find_goal(stem)

    def _find_goal(self, stem: Stem) -> cython.int:
        """The variable with the lowest bound that is not met."""
        stem.goal = -1
        deepest: cython.int = 0
        for variable in range(stem.variables):
            deepest = max(deepest, stem.bounds[variable])
        if deepest:
            count = stem.literals.size // self.job.alphabet.stride
            self.linker.load(self.job.alphabet, stem.literals.ints, count)
            linked = self.linker.key
            for depth in range(1, deepest + 1):
                linked = self.linker.step(linked)
                for variable in range(stem.variables):
                    if stem.bounds[variable] == depth and not linked >> variable & 1:
                        stem.goal = variable
                        return 0
            memset(stem.bounds, 0, cython.sizeof(stem.bounds))
        stem.base = stem.variables
        return 0

    def plan(self, stem: Stem) -> cython.int:
        """List the steps, the rarest first: the big subtrees then have the most to skip."""
        stem.steps.size = stem.occurrences.size = self.order.size = 0
        is_root: bint = stem.variables == self.job.alphabet.key_arity
        grows: bint = is_root or not self._began_with_leaf(stem)
        self.siblings.clear()
        self._find_companions()
        for index in range(self.census.seen_literals.size):
            literal = self.census.seen_literals.ints[index]
            candidate = self.cells.candidates + literal
            candidate.steps = candidate.steps_end = 0
            if stem.goal < 0 and (candidate.fate == HELD or self._is_dominated(literal)):
                candidate.fate = DEAD
            is_step: bint = candidate.fresh > 0 and not candidate.is_leaf and grows
            if candidate.fate != DEAD and (is_step or stem.goal >= 0):
                self.order.push_word(cast(ulonglong, candidate.rows) << 28 | literal)
        sort_words(self.order.words, self.order.size)
        for index in range(self.order.size):
            self.job.check()
            literal = self.order.words[index] & ((ONE << 28) - 1)
            candidate = self.cells.candidates + literal
            candidate.steps = stem.steps.size
            if stem.goal >= 0:
                self._step_backward(stem, literal)
            elif candidate.forward:
                self._step_forward(stem, literal)
            elif not is_root:
                self._step_sideways(stem, literal)
            candidate.steps_end = stem.steps.size
            if is_root:
                candidate.fate = DEAD  # a second literal from the key would start a second piece
        if stem.occurrences.size:
            self.courier.deliver(stem)
        return 0

    def _began_with_leaf(self, stem: Stem) -> bint:
        """If so, and leaves link nothing, its children are met from their other literals."""
        if not self.job.leaves.never_link:
            return False
        last = stem.literals.ints + stem.literals.size - self.job.alphabet.stride
        return self.job.leaves.labels.ints[last[0]]

    def _find_companions(self) -> cython.int:
        """For each literal with one new variable: the others that always hold with it."""
        self.companions.size = 0
        for index in range(self.census.seen_cells.size):
            cell = self.cells.cells + self.census.seen_cells.ints[index]
            for place in range(cell.first, cell.end):
                member = self.cells.members + place
                candidate = self.cells.candidates + member.literal
                if candidate.fresh != 1 or candidate.fate == DEAD or candidate.is_leaf:
                    continue
                if not candidate.end:
                    candidate.first = self.companions.size
                    for other in range(cell.first, cell.end):
                        if self.cells.candidates[self.cells.members[other].literal].fresh == 1:
                            self.companions.push(self.cells.members[other].literal)
                    candidate.end = self.companions.size
                kept: cython.int = candidate.first
                for other in range(candidate.first, candidate.end):
                    literal: cython.int = self.companions.ints[other]
                    self.companions.ints[kept] = literal
                    kept += self._goes_with(cell, member, literal) and not contains(
                        self.companions.ints + candidate.first, kept - candidate.first, literal
                    )
                candidate.end = kept
        return 0

    def _goes_with(self, cell: p_Cell, member: p_Member, literal: cython.int) -> bint:
        source = self.cells.placements.ints[member.placement]
        for place in range(cell.first, cell.end):
            other = self.cells.members + place
            if other.literal == literal and self.cells.placements.ints[other.placement] == source:
                return True
        return False

    def _is_dominated(self, literal: cython.int) -> bint:
        """Whether the child of another forward step lies inside this one's, here and below."""
        candidate = self.cells.candidates + literal
        for index in range(candidate.first, candidate.end):
            number = self.companions.ints[index]
            other = self.cells.candidates + number
            if number != literal and other.forward and other.fate != DEAD:
                return True
        return False

    def _append(self, stem: Stem, literal: cython.int) -> p_int:
        """Add a literal to `query`, with its new variables numbered as in the child."""
        stride = self.job.alphabet.stride
        source, target = self.cells.literals.at(literal), self.query.add(stride)
        memcpy(target, source, stride * 4)
        for slot in range(1, stride):
            if source[slot] >= NEW:
                target[slot] += stem.variables - NEW
        return target

    def _step_forward(self, stem: Stem, literal: cython.int) -> cython.int:
        candidate = self.cells.candidates + literal
        self.query.assign(stem.literals)
        if candidate.fresh > 1:
            self._append(stem, literal)
        for index in range(candidate.first, candidate.end):
            self._append(stem, self.companions.ints[index])
        count = self.query.size // self.job.alphabet.stride
        self.canonizer.canonize(self.query.ints, count, stem.variables + candidate.fresh)
        claim: cython.int = self.job.claims.on_stem(self.canonizer.code)
        state = self.job.claims.advance(claim, OPEN)
        candidate.fate = DEAD if state == COMPLETE else claim
        known = self.siblings.size
        if state != COMPLETE and self.siblings.intern(cython.address(claim), 1) == known:
            self._add_step(stem, literal, 0, 0).claim = claim
        return 0

    def _step_sideways(self, stem: Stem, literal: cython.int) -> cython.int:
        """The new inputs hang on the key by a path outside the stem, which bounds its length."""
        self.query.size = 0
        placed = self._append(stem, literal)
        for mode in range(self.job.alphabet.mode_count(placed[0])):
            inputs = self.job.alphabet.inputs(placed, mode) >> stem.variables << stem.variables
            self._add_step(stem, literal, inputs, self.job.max_vars - stem.variables)
        return 0

    def _step_backward(self, stem: Stem, literal: cython.int) -> cython.int:
        """Try the literal as the one that links the goal, from variables nearer to the key."""
        self.query.size = 0
        placed = self._append(stem, literal)
        variables, key = self.job.alphabet.variables(placed), self.linker.key
        goal: ulonglong = ONE << stem.goal
        bound = stem.bounds[stem.goal] - 1
        if not variables & goal or variables & ~key & ((ONE << stem.base) - 1):
            return 0
        for mode in range(self.job.alphabet.mode_count(placed[0])):
            inputs = self.job.alphabet.inputs(placed, mode)
            # Without inputs, any one other variable links the literal.
            anchors: ulonglong = 1 if inputs else variables & ~goal
            while anchors and not inputs & goal:
                needed: ulonglong = (inputs or ONE << lowest_bit(anchors)) & ~key
                anchors &= anchors - 1
                if bound or not needed:
                    self._add_step(stem, literal, needed, bound)
        return 0

    def _add_step(
        self, stem: Stem, literal: cython.int, bounded: ulonglong, bound: cython.int
    ) -> p_Step:
        step = cast(p_Step, stem.steps.add(1))
        memset(step, 0, cython.sizeof(Step))
        step.claim, step.cell, step.bounded, step.bound = -1, UNRESOLVED, bounded, bound
        step.fresh = self.cells.candidates[literal].fresh
        step.first = step.end = stem.occurrences.size
        stem.occurrences.add(self.cells.candidates[literal].rows)
        return step
