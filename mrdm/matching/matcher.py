"""Find which queries of a pack have an answer in an instance.

    parent(ann, bob). parent(ann, eve). male(bob).

For ann, the pack of `parent(A,B), male(B)` and `parent(A,B), tall(B)` binds B to bob, which settles
the first query. It then tries eve for the second one alone.
"""

import cython
from cython import Py_ssize_t, bint, cast, longlong, p_int, p_ulonglong, ulonglong
from cython.cimports.mrdm.matching.arrays import (
    BOUND,
    FEW,
    LITERAL,
    PARENT,
    Span,
    p_Span,
)
from cython.cimports.mrdm.runtime.bits import EVERY_BIT, prefetch

if not cython.compiled:
    from mrdm.matching.arrays import Visits
    from mrdm.matching.instance import Instance
    from mrdm.matching.pack import Pack
    from mrdm.runtime.buffers import Buffer


class Matcher:
    """`binding` starts with the key's objects: those of a frozen query, unless they are changed.

    Of the facts with scoped labels, it sees those from `first_fact` to `end_fact`. It may pass over
    queries with more than `longest` literals, with bits that `signature` lacks, or with a count
    that is not from `least_keys` to `most_keys`.
    """

    binding: p_int
    first_fact: cython.int
    end_fact: cython.int
    longest: cython.int
    signature: ulonglong
    runs: longlong
    least_keys: longlong
    most_keys: longlong
    stopped: bint
    is_choosy: bint

    def __init__(
        self, pack: Pack, instance: Instance, injective: bint, counting: bint = False
    ) -> None:
        self.pack, self.instance = pack, instance
        self.injective, self.counting = injective, counting
        self.visits = Visits()
        self.uses = Buffer()
        self.found = Buffer()
        self.chosen = Buffer()
        self.live = Buffer(8)
        self.end_fact = self.longest = self.most_keys = (1 << 31) - 1
        self.signature = EVERY_BIT
        for variable in range(64):
            self.binding[variable] = variable

    def run(self) -> cython.int:
        """Fill `found` with the nodes at which a query has an answer, and return how many.

        If the pack is one query and it is found, `chosen` has the fact for each of its steps.
        """
        self.runs += 1
        self.found.size = self.live.size = 0
        self.live.reserve(self.pack.nodes.size)
        self.visits.pad(self.pack.nodes.size, 0)
        self.chosen.pad(self.pack.nodes.size, 0)
        self.uses.pad(self.instance.objects, 0)
        uses = self.uses.ints
        for variable in range(self.pack.alphabet.key_arity):
            uses[self.binding[variable]] += 1
        self._visit(0, 0)
        for variable in range(self.pack.alphabet.key_arity):
            uses[self.binding[variable]] -= 1
        return self.found.size

    def answers(self, node: cython.int) -> longlong:
        """How many answers a query had in the last run: all of them, if that was `counting`."""
        visit = self.visits.data + node
        answers: longlong = visit.answers if visit.run == self.runs else 0
        return answers

    def want(self, node: cython.int) -> cython.int:
        """From now on, a run goes only to the nodes that were wanted since the run before."""
        self.is_choosy = True
        self.visits.pad(self.pack.nodes.size, 0)
        visits = self.visits.data
        while node > 0 and visits[node].wanted <= self.runs:
            visits[node].wanted = self.runs + 1
            node = self.pack.steps.at(node)[PARENT]
        return 0

    def _open(self, number: cython.int) -> cython.int:
        """The first visit of a run to this node."""
        nodes, visit = self.pack.nodes.data, self.visits.data + number
        children = self.pack.children.words + nodes[number].first
        visit.children, visit.size = children, nodes[number].end - nodes[number].first
        if ~self.signature:
            visit.children = self.live.words + self.live.size
            size: cython.int = 0
            for index in range(visit.size):
                demand = self.pack.child_demands.data + nodes[number].first + index
                visit.children[size] = children[index]
                fits: bint = demand.length <= self.longest
                fits &= (demand.most_keys >= self.least_keys) & (
                    demand.least_keys <= self.most_keys
                )
                size += fits & (demand.signature & ~self.signature == 0)
            for index in range(size):
                child = cast(cython.int, visit.children[index])
                prefetch(self.visits.data + child)
                prefetch(nodes + child)
                prefetch(self.pack.steps.starts.longs + child)
            visit.size = size
            self.live.size += size
        elif self.is_choosy:
            visit.children = self.live.words + self.live.size
            for index in range(visit.size):
                below = self.visits.data + cast(cython.int, children[index])
                self.live.words[self.live.size] = children[index]
                self.live.size += below.wanted == self.runs
            visit.size = self.live.words + self.live.size - visit.children
        visit.run, visit.answers, visit.open = self.runs, 0, visit.size
        if nodes[number].query >= 0:
            self.found.push(number)
            visit.open += self.counting
        return 0

    def _visit(self, number: cython.int, depth: cython.int) -> cython.int:
        """Go on from an answer of this node. Returns whether nothing is left to learn below it."""
        visit = self.visits.data + number
        if visit.run != self.runs:
            self._open(number)
        visit.answers += 1
        children, postings = visit.children, self.instance.postings.words
        place: Py_ssize_t = 0
        while place < visit.size and visit.open and not self.stopped:
            word: ulonglong = children[place]
            place += 1
            column: ulonglong = word << 6 >> 38 << 32
            low: ulonglong = column
            high: ulonglong = column | EVERY_BIT >> 32
            if self.instance.scoped.ints[column >> 32]:
                low, high = column | self.first_fact, column | self.end_fact
            starts = self.instance.starts.ints + self.binding[word >> 58]
            posting = _lower_bound(postings, starts[0], starts[1], low)
            if posting < starts[1] and postings[posting] < high:
                below = self.visits.data + cast(cython.int, word)
                if below.run != self.runs or below.open:
                    visit.open -= self._try(cast(cython.int, word), posting, starts[1], high, depth)
            else:
                # Leap over the children whose columns this object does not have.
                column = postings[posting] >> 32 << 32 if posting < starts[1] else EVERY_BIT >> 6
                place = _lower_bound(children, place, visit.size, word >> 58 << 58 | column)
        settled: bint = visit.open == 0
        return settled

    def _try(
        self,
        number: cython.int,
        place: cython.int,
        end: cython.int,
        limit: ulonglong,
        depth: cython.int,
    ) -> cython.int:
        """Match a node's literal with each posting below `limit`. Returns as `_visit` does."""
        step = self.pack.steps.pool.ints + self.pack.steps.starts.longs[number]
        postings = self.instance.postings.words
        literal = step + LITERAL
        if place + FEW < end and postings[place + FEW] < limit:
            span = cython.declare(Span)
            span.first, span.end = place, _lower_bound(postings, place, end, limit)
            self._shorten(literal, step[BOUND], cython.address(span))
            place, end, limit = span.first, span.end, EVERY_BIT
        arity, uses = self.pack.alphabet.arities.ints[literal[0]], self.uses.ints
        stride: Py_ssize_t = self.pack.alphabet.stride
        settled: cython.int = 0
        while place < end and postings[place] < limit and not settled:
            fact = self.instance.facts.ints + cast(cython.int, postings[place]) * stride
            bound: cython.int = step[BOUND]
            for slot in range(1, arity + 1):
                if literal[slot] < bound:
                    if self.binding[literal[slot]] != fact[slot]:
                        break
                elif self._may_bind(fact[slot]):
                    self.binding[bound] = fact[slot]
                    uses[fact[slot]] += 1
                    bound += 1
                else:
                    break
            else:
                self.chosen.ints[depth] = cast(cython.int, postings[place])
                settled = self._visit(number, depth + 1)
            for variable in range(step[BOUND], bound):
                uses[self.binding[variable]] -= 1
            place += 1
        return settled

    def _shorten(self, literal: p_int, bound: cython.int, span: p_Span) -> cython.void:
        """Move `span` to the shortest list of the literal's bound variables, if that is shorter."""
        postings = self.instance.postings.words
        for slot in range(self.pack.alphabet.arities.ints[literal[0]], 0, -1):
            if literal[slot] < bound and span.end - span.first > FEW:
                column: ulonglong = literal[0] * self.pack.alphabet.stride + slot
                low: ulonglong = column << 32
                high: ulonglong = low | EVERY_BIT >> 32
                if self.instance.scoped.ints[column]:
                    low, high = low | self.first_fact, low | self.end_fact
                starts = self.instance.starts.ints + self.binding[literal[slot]]
                first = _lower_bound(postings, starts[0], starts[1], low)
                end = _lower_bound(postings, first, starts[1], high)
                if end - first < span.end - span.first:
                    span.first, span.end = first, end

    def _may_bind(self, value: cython.int) -> bint:
        """Of unused twins, only the first is tried."""
        if self.uses.ints[value]:
            return not self.injective
        twin = self.instance.twins.ints[value]
        return twin < 0 or self.uses.ints[twin] > 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _lower_bound(
    words: p_ulonglong, first: Py_ssize_t, end: Py_ssize_t, word: ulonglong
) -> Py_ssize_t:
    """The first place from `first` to `end` whose word is not less than `word`."""
    while end - first > 8:
        middle: Py_ssize_t = (first + end) >> 1
        if words[middle] < word:
            first = middle + 1
        else:
            end = middle
    while first < end and words[first] < word:
        first += 1
    return first
