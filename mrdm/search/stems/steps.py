"""From the candidates of a stem to its closure and its children.

A *forward* step adds a literal whose inputs are all in the stem. Those reach every connected query
unless a mode has a non-key `+`: under `p(+k,-t)` and `r(+t,+t)`, no forward step leads from
`p(K,A)` to `p(K,A), p(K,B), r(A,B)`. So a *sideways* step adds a literal with new inputs, here
`r(A,B)`, and *backward* steps then link those to the key.
"""

import cython
from cython import bint, p_int, ulonglong
from cython.cimports.libc.string import memset
from cython.cimports.mrdm.runtime.bits import ONE, lowest_bit
from cython.cimports.mrdm.search.stems.arrays import (
    DEAD,
    HELD,
    UNRESOLVED,
    p_Candidate,
    p_Member,
    p_StemMatch,
    p_Step,
)

if not cython.compiled:
    from mrdm.queries.canonical import Canonizer
    from mrdm.queries.linking import Linker
    from mrdm.runtime.buffers import Buffer, contains, sort_words
    from mrdm.runtime.sequences import Sequences
    from mrdm.search.nodes import add_literals
    from mrdm.search.shared import Shared
    from mrdm.search.stems.delivery import Delivery
    from mrdm.search.stems.matches import Matches
    from mrdm.search.stems.stem import Stem


class Planner:
    def __init__(self, shared: Shared, matches: Matches) -> None:
        self.shared = shared
        self.matches = matches
        self.canonizer = Canonizer(shared.alphabet)
        self.linker = Linker(shared.alphabet.key_arity)
        self.siblings = Sequences()
        self.query = Buffer()
        self.companions = Buffer()
        self.order = Buffer(8)
        self.delivery = Delivery(matches)

    def close(self, stem: Stem) -> cython.int:
        """Add the literals that hold in all rows, and give each candidate its status."""
        is_root: bint = stem.variables == self.shared.alphabet.key_arity
        for number in range(stem.candidates.size):
            candidate = stem.candidates.data + number
            fresh = candidate.traits.fresh
            if (
                candidate.status == DEAD
                or candidate.keys < self.shared.objective.min_count
                or fresh > self.shared.max_vars - stem.variables
                or (is_root and self.shared.collects_pieces and not fresh)
            ):
                candidate.status = DEAD
            elif not fresh and candidate.rows == stem.row_ends.size - 1:
                if candidate.status != HELD:
                    self._append(stem, candidate, stem.literals)
                candidate.status = HELD
        if self.shared.counts_literals:  # a literal that links the generator has to be paid for
            return self._find_unlinked(stem, stem.generator)
        return self._find_unlinked(stem, stem.literals)

    def _find_unlinked(self, stem: Stem, literals: Buffer) -> cython.int:
        """The variable with the lowest bound that is not met."""
        stem.unlinked = -1
        deepest: cython.int = 0
        for variable in range(stem.variables):
            deepest = max(deepest, stem.bounds[variable])
        if deepest:
            count = literals.size // self.shared.alphabet.stride
            self.linker.load(self.shared.alphabet, literals.ints, count)
            linked = self.linker.key
            for depth in range(1, deepest + 1):
                linked = self.linker.step(linked)
                for variable in range(stem.variables):
                    if stem.bounds[variable] == depth and not linked >> variable & 1:
                        stem.unlinked = variable
                        return 0
            memset(stem.bounds, 0, cython.sizeof(stem.bounds))
        stem.base = stem.variables
        return 0

    def plan(self, stem: Stem) -> cython.int:
        """List the steps, the rarest first: the big subtrees then have the most to skip."""
        stem.steps.size = stem.occurrences.size = stem.codes.size = self.order.size = 0
        if stem.room <= self.shared.last_room:
            self.shared.wants_literals = True
            return 0
        is_root: bint = stem.variables == self.shared.alphabet.key_arity
        grows: bint = is_root or not self._began_with_leaf(stem)
        self.siblings.clear()
        self._find_companions(stem)
        for number in range(stem.candidates.size):
            candidate = stem.candidates.data + number
            if stem.unlinked < 0 and (candidate.status == HELD or self._is_dominated(stem, number)):
                candidate.status = DEAD
            is_step: bint = candidate.traits.fresh > 0 and not candidate.traits.is_leaf and grows
            if candidate.status != DEAD and (is_step or stem.unlinked >= 0):
                size: ulonglong = candidate.rows if stem.is_listed else candidate.keys
                self.order.push_word(size << 28 | number)
        sort_words(self.order.words, self.order.size)
        for index in range(self.order.size):
            self.shared.check()
            candidate = stem.candidates.data + (self.order.words[index] & ((ONE << 28) - 1))
            candidate.steps = stem.steps.size
            if stem.unlinked >= 0:
                self._step_backward(stem, candidate)
            elif candidate.traits.is_forward:
                self._step_forward(stem, candidate)
            elif not is_root:
                self._step_sideways(stem, candidate)
            candidate.steps_end = stem.steps.size
            if is_root:
                candidate.status = DEAD  # a second literal from the key would start a second piece
        if stem.occurrences.size:
            self.delivery.deliver(stem)
            stem.spellings.size, stride = 0, self.shared.alphabet.stride
            for number in range(stem.candidates.size):
                literal = self.matches.literals.at(stem.candidates.data[number].literal)
                stem.spellings.extend(literal, stride)
        return 0

    def _began_with_leaf(self, stem: Stem) -> bint:
        """If so, and leaves link nothing, its children are met from their other literals."""
        if not self.shared.leaves.never_link:
            return False
        last = stem.literals.ints + stem.literals.size - self.shared.alphabet.stride
        return self.shared.leaves.labels.ints[last[0]]

    def _find_companions(self, stem: Stem) -> cython.int:
        """For each candidate with one new variable: those that always hold with it."""
        candidates, members = stem.candidates.data, stem.members.data
        self.companions.size = 0
        for number in range(stem.matches.size if stem.room > 1 else 0):
            match = stem.matches.data + number
            for place in range(match.first, match.end):
                own = candidates + members[place].literal
                if own.traits.fresh != 1 or own.status == DEAD or own.traits.is_leaf:
                    continue
                if not own.end:
                    own.first = self.companions.size
                    for other in range(match.first, match.end):
                        if candidates[members[other].literal].traits.fresh == 1:
                            self.companions.push(members[other].literal)
                    own.end = self.companions.size
                companions = self.companions.ints + own.first
                kept: cython.int = 0
                for other in range(own.end - own.first):
                    companion = companions[kept] = companions[other]
                    stays = self._goes_with(stem, match, members + place, companion)
                    kept += stays and not contains(companions, kept, companion)
                own.end = own.first + kept
        return 0

    def _goes_with(
        self, stem: Stem, match: p_StemMatch, member: p_Member, candidate: cython.int
    ) -> bint:
        placements = self.matches.placements.ints
        for place in range(match.first, match.end):
            other = stem.members.data + place
            is_alike: bint = other.literal == candidate
            if is_alike and placements[other.placement] == placements[member.placement]:
                return True
        return False

    def _is_dominated(self, stem: Stem, number: cython.int) -> bint:
        """Whether the child of another forward step lies inside this one's, here and below.

        The way through that child is longer, so it does not serve where literals are counted.
        """
        candidate = stem.candidates.data + number
        for index in range(candidate.first, 0 if self.shared.counts_literals else candidate.end):
            other = stem.candidates.data + self.companions.ints[index]
            if other != candidate and other.traits.is_forward and other.status != DEAD:
                return True
        return False

    def _append(self, stem: Stem, candidate: p_Candidate, query: Buffer) -> p_int:
        """Add a literal to `query`, with its new variables numbered as in the child."""
        stride = self.shared.alphabet.stride
        literal = self.matches.literals.at(candidate.literal)
        add_literals(literal, stride, stride, stem.variables, query)
        return query.ints + (query.size - stride)

    def _step_forward(self, stem: Stem, candidate: p_Candidate) -> cython.int:
        room, fresh = stem.room - self.shared.counts_literals, candidate.traits.fresh
        claim: cython.int = -1
        if room:  # or else the child has no subtree to claim
            self.query.assign(stem.literals)
            if fresh > 1 or not stem.is_listed:
                self._append(stem, candidate, self.query)
            for index in range(candidate.first, candidate.end):
                self._append(stem, stem.candidates.data + self.companions.ints[index], self.query)
            count = self.query.size // self.shared.alphabet.stride
            self.canonizer.canonize(self.query.ints, count, stem.variables + fresh)
            claim = candidate.status = self.shared.claims.on_stem(self.canonizer.code)
            if self.shared.claims.is_complete(claim, room):
                candidate.status = DEAD
                return 0
            known = self.siblings.size
            if self.siblings.intern(cython.address(claim), 1) != known:
                return 0
        step = self._add_step(stem, candidate, 0, 0)
        step.is_forward, step.claim = True, claim
        return 0

    def _step_sideways(self, stem: Stem, candidate: p_Candidate) -> cython.int:
        """The new inputs hang on the key by a path outside the stem, which bounds its length."""
        bound: cython.int = min(self.shared.max_vars - stem.variables, stem.room - 1)
        if bound < self.shared.max_vars - stem.variables:
            self.shared.wants_literals = True
        self.query.size = 0
        placed = self._append(stem, candidate, self.query)
        for mode in range(self.shared.alphabet.mode_count(placed[0]) if bound else 0):
            inputs = self.shared.alphabet.inputs(placed, mode) >> stem.variables << stem.variables
            self._add_step(stem, candidate, inputs, bound)
        return 0

    def _step_backward(self, stem: Stem, candidate: p_Candidate) -> cython.int:
        """Try the literal as the one that links `unlinked`, from variables nearer to the key."""
        self.query.size = 0
        placed = self._append(stem, candidate, self.query)
        variables, key = self.shared.alphabet.variables(placed), self.linker.key
        unlinked: ulonglong = ONE << stem.unlinked
        bound = stem.bounds[stem.unlinked] - 1
        if not variables & unlinked or variables & ~key & ((ONE << stem.base) - 1):
            return 0
        for mode in range(self.shared.alphabet.mode_count(placed[0])):
            inputs = self.shared.alphabet.inputs(placed, mode)
            # Without inputs, any one other variable links the literal.
            anchors: ulonglong = 1 if inputs else variables & ~unlinked
            while anchors and not inputs & unlinked:
                needed: ulonglong = (inputs or ONE << lowest_bit(anchors)) & ~key
                anchors &= anchors - 1
                if bound or not needed:
                    self._add_step(stem, candidate, needed, bound)
        return 0

    def _add_step(
        self, stem: Stem, candidate: p_Candidate, bounded: ulonglong, bound: cython.int
    ) -> p_Step:
        stem.steps.pad(stem.steps.size + 1, 0)
        step = stem.steps.data + (stem.steps.size - 1)
        step.claim, step.match, step.bounded, step.bound = -1, UNRESOLVED, bounded, bound
        step.candidate = candidate - stem.candidates.data
        step.fresh, step.literal = candidate.traits.fresh, stem.codes.size
        self._append(stem, candidate, stem.codes)
        step.first = step.end = stem.occurrences.size
        stem.occurrences.add(candidate.rows)
        return step
