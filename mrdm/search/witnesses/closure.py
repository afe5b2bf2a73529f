"""The closure of a query without its rows: what one answer has, less what fails in another.

    parent(ann, bob). parent(ann, eve). male(bob). person(bob). person(eve).

The first answer of `parent(A,B)` also has `male(B)` and `person(B)`. Asked for an answer without
the first, the solver finds {B: eve}. It finds none without the second, which joins the query.
"""

import cython
from cython import p_int, ulonglong

if not cython.compiled:
    from mrdm.runtime.buffers import Buffer
    from mrdm.search.shared import Shared
    from mrdm.search.stems.arrays import Entries
    from mrdm.search.stems.entries import EntryWriter
    from mrdm.search.stems.matches import Matches
    from mrdm.search.witnesses.solver import Solver


class Closer:
    stamp: ulonglong

    def __init__(self, shared: Shared) -> None:
        self.shared = shared
        self.solver = Solver(shared)
        self.matches = Matches(shared)
        self.writer = EntryWriter(shared, self.matches)
        self.entries = Entries()
        self.extras = Buffer()
        self.stamps = Buffer(8)

    def close(self, literals: Buffer, variables: cython.int, keys: Buffer) -> cython.int:
        """Add the literals that all answers have. `keys` are the query's, and at least one."""
        stride = self.shared.alphabet.stride
        self.solver.load(literals, variables, cython.NULL)
        self.solver.has_answer(keys.ints[0])
        self.list_extras(literals, variables, self.solver.answer)
        while self.extras.size:
            self.extras.size -= 1
            literal = self.matches.literals.at(self.extras.ints[self.extras.size])
            if self.shared.collects_pieces and self.shared.is_on_key(literal):
                continue
            if not self._fails_somewhere(literal, literals, variables, keys):
                literals.extend(literal, stride)
        return 0

    def list_extras(self, literals: Buffer, variables: cython.int, answer: p_int) -> cython.int:
        """Fill `extras` with the numbers of the literals that an answer has beyond the query's."""
        stride = self.shared.alphabet.stride
        self.writer.describe(answer, variables, self.entries)
        self.stamp += 1
        self.stamps.pad(self.matches.literals.size, 0)
        for index in range(literals.size // stride):
            number = self.matches.literals.find(literals.ints + index * stride, stride)
            self.stamps.words[number] = self.stamp
        self.extras.size = 0
        for index in range(self.entries.size):
            match = self.matches.known.data + self.entries.data[index].match
            for member in range(match.first, match.end):
                number = self.matches.members.data[member].literal
                fresh = self.matches.traits.data[number].fresh
                if not fresh and self.stamps.words[number] != self.stamp:
                    self.stamps.words[number] = self.stamp
                    self.extras.push(number)
        return 0

    def _fails_somewhere(
        self, literal: p_int, literals: Buffer, variables: cython.int, keys: Buffer
    ) -> cython.int:
        """From the last key, since the literal is known to hold in an answer of the first."""
        arity = self.shared.alphabet.key_arity
        if self.shared.is_on_key(literal):
            values = self.shared.graph.keys.ints
            for index in range(keys.size - 1, -1, -1):
                if not self.solver.holds(literal, values + keys.ints[index] * arity):
                    return True
            return False
        self.solver.load(literals, variables, literal)
        for index in range(keys.size - 1, -1, -1):
            if self.solver.has_answer(keys.ints[index]):
                kept: cython.int = 0
                for place in range(self.extras.size):
                    number = self.extras.ints[kept] = self.extras.ints[place]
                    kept += self.solver.holds(self.matches.literals.at(number), self.solver.answer)
                self.extras.size = kept
                return True
        return False
