"""Find which queries of a pack have an answer in a target."""

import cython
from cython import Py_ssize_t, bint, cast, longlong, p_int, p_ulonglong, ulonglong
from cython.cimports.mrdm.kernel.bits import EVERY_BIT
from cython.cimports.mrdm.views.kernels.structs import BOUND, LITERAL, Visit, p_Node, p_Visit

if not cython.compiled:
    from mrdm.kernel.buffers import Buffer
    from mrdm.views.kernels.pack import Pack
    from mrdm.views.kernels.target import Target


class Matcher:
    """`binding` starts with the key's objects: those of a frozen query, unless they are changed.

    Of the facts with scoped labels, it sees those from `first_fact` to `end_fact`. Queries with
    more than `longest` literals, or with bits that `signature` lacks, may be passed over.
    """

    binding: p_int
    first_fact: cython.int
    end_fact: cython.int
    longest: cython.int
    signature: ulonglong
    runs: longlong
    stopped: bint

    def __init__(self, pack: Pack, target: Target, injective: bint, counting: bint = False) -> None:
        self.pack, self.target = pack, target
        self.injective, self.counting = injective, counting
        self.visits = Buffer(cython.sizeof(Visit))
        self.uses = Buffer()
        self.found = Buffer()
        self.chosen = Buffer()
        self.end_fact = self.longest = (1 << 31) - 1
        self.signature = EVERY_BIT
        for variable in range(64):
            self.binding[variable] = variable

    def run(self) -> cython.int:
        """Fill `found` with the nodes at which a query has an answer, and return how many.

        If the pack is one query and it is found, `chosen` has the fact for each of its steps.
        """
        self.runs += 1
        self.found.size = 0
        self.visits.pad(self.pack.nodes.size, 0)
        self.chosen.pad(self.pack.nodes.size, 0)
        self.uses.pad(self.target.objects, 0)
        uses = self.uses.ints
        for variable in range(self.pack.alphabet.key_arity):
            uses[self.binding[variable]] += 1
        self._visit(0, 0)
        for variable in range(self.pack.alphabet.key_arity):
            uses[self.binding[variable]] -= 1
        return self.found.size

    def answers(self, node: cython.int) -> longlong:
        """How many answers a found query has, if the matcher is `counting`."""
        answers: longlong = cast(p_Visit, self.visits.ints)[node].answers
        return answers

    def _visit(self, number: cython.int, depth: cython.int) -> cython.int:
        """Go on from an answer of this node. Returns whether nothing is left to learn below it."""
        node = cast(p_Node, self.pack.nodes.ints) + number
        visit = cast(p_Visit, self.visits.ints) + number
        if visit.run != self.runs:
            visit.run, visit.answers, visit.open = self.runs, 0, node.end - node.first
            if node.query >= 0:
                self.found.push(number)
                visit.open += self.counting
        visit.answers += 1
        children, entries = self.pack.children.words, self.target.entries.words
        place: Py_ssize_t = node.first
        while place < node.end and visit.open and not self.stopped:
            word: ulonglong = children[place]
            place += 1
            child = cast(p_Node, self.pack.nodes.ints) + cast(cython.int, word)
            below = cast(p_Visit, self.visits.ints) + cast(cython.int, word)
            if below.run == self.runs and not below.open:
                continue
            if child.needs & ~self.signature or child.shortest > self.longest:
                below.run, below.open = self.runs, 0
                visit.open -= 1
                continue
            role: ulonglong = word << 6 >> 38 << 32
            low: ulonglong = role
            high: ulonglong = role | EVERY_BIT >> 32
            if self.target.scoped.ints[self.pack.steps.at(cast(cython.int, word))[LITERAL]]:
                low, high = role | self.first_fact, role | self.end_fact
            starts = self.target.starts.ints + self.binding[word >> 58]
            entry = lower_bound(entries, starts[0], starts[1], low)
            if entry < starts[1] and entries[entry] < high:
                visit.open -= self._try(cast(cython.int, word), entry, starts[1], high, depth)
            elif not ~self.signature:
                # Leap over the children whose roles this object does not have.
                role = entries[entry] >> 32 << 32 if entry < starts[1] else EVERY_BIT >> 6
                place = lower_bound(children, place, node.end, word >> 58 << 58 | role)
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
        """Match a node's literal with each entry below `limit`. Returns as `_visit` does."""
        step = self.pack.steps.at(number)
        literal = step + LITERAL
        arity = self.pack.alphabet.arities.ints[literal[0]]
        stride: Py_ssize_t = self.pack.alphabet.stride
        entries, uses = self.target.entries.words, self.uses.ints
        settled: cython.int = 0
        while place < end and entries[place] < limit and not settled:
            fact = self.target.facts.ints + cast(cython.int, entries[place]) * stride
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
                self.chosen.ints[depth] = cast(cython.int, entries[place])
                settled = self._visit(number, depth + 1)
            for variable in range(step[BOUND], bound):
                uses[self.binding[variable]] -= 1
            place += 1
        return settled

    def _may_bind(self, value: cython.int) -> bint:
        """Of unused twins, only the first is tried."""
        if self.uses.ints[value]:
            return not self.injective
        twin = self.target.twins.ints[value]
        return twin < 0 or self.uses.ints[twin] > 0


def lower_bound(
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
