"""Linkedness (Definition 1 of Seki and Tanimoto, with modes) and connectedness.

Under `parent(+p,-p)` and `older(+p,+p)`, the query `parent(A,B), older(B,C)` links B but not C.
`parent(A,B), parent(A,C)` is linked but not connected, until `older(B,C)` joins its pieces.
"""

from collections.abc import Sequence

import cython
from cython import bint, p_int, ulonglong
from cython.cimports.mrdm.runtime.bits import EVERY_BIT

if not cython.compiled:
    from mrdm.queries.alphabet import Alphabet
    from mrdm.runtime.buffers import Buffer


class Linker:
    """Answers questions on the query that was last loaded."""

    key: ulonglong

    def __init__(self, key_arity: cython.int) -> None:
        self.key = EVERY_BIT >> (64 - key_arity)
        self.variables = Buffer(8)
        self.mode_ends = Buffer()
        self.inputs = Buffer(8)
        self.waiting = Buffer()
        self.order = Buffer()

    def load(self, alphabet: Alphabet, literals: p_int, count: cython.int) -> cython.int:
        self.variables.size = self.mode_ends.size = self.inputs.size = 0
        for index in range(count):
            literal = literals + index * alphabet.stride
            self.variables.push_word(alphabet.variables(literal))
            for mode in range(alphabet.mode_count(literal[0])):
                self.inputs.push_word(alphabet.inputs(literal, mode))
            self.mode_ends.push(self.inputs.size)
        return 0

    def _is_linked(self, literal: cython.int, linked: ulonglong) -> bint:
        if self.variables.words[literal] & linked:
            first = self.mode_ends.ints[literal - 1] if literal else 0
            for mode in range(first, self.mode_ends.ints[literal]):
                if not self.inputs.words[mode] & ~linked:
                    return True
        return False

    def step(self, linked: ulonglong) -> ulonglong:
        """The variables that are at most one literal away from `linked`."""
        reached: ulonglong = linked
        for literal in range(self.variables.size):
            if self.variables.words[literal] & ~reached and self._is_linked(literal, linked):
                reached |= self.variables.words[literal]
        return reached

    def linked(self) -> ulonglong:
        before: ulonglong = 0
        linked: ulonglong = self.key
        while linked != before:
            before, linked = linked, self.step(linked)
        return linked

    def is_connected(self) -> bint:
        """Whether the non-key variables hang together without help from the key's."""
        before: ulonglong = EVERY_BIT
        piece: ulonglong = 0
        every: ulonglong = 0
        while piece != before:
            before = piece
            for literal in range(self.variables.size):
                variables = self.variables.words[literal] & ~self.key
                every |= variables
                if not piece or variables & piece:
                    piece |= variables
        return piece == every

    def sort(self) -> cython.int:
        """Fill `order` with the linked literals, in an order that Prolog runs well.

        Tests come as soon as their variables are bound, and a piece is finished before the next
        one starts. Otherwise literals keep their order.
        """
        linked: ulonglong = self.key
        self.order.size = self.waiting.size = 0
        left: cython.int = self.variables.size
        waiting = self.waiting.add(left)
        for index in range(left):
            waiting[index] = index
        while left:
            chosen: cython.int = -1
            continues: bint = False
            kept: cython.int = 0
            for index in range(left):
                literal = waiting[index]
                variables = self.variables.words[literal]
                if not variables & ~linked:
                    self.order.push(literal)
                    continue
                joins: bint = (variables & linked & ~self.key) != 0
                if (chosen < 0 or joins > continues) and self._is_linked(literal, linked):
                    chosen, continues = kept, joins
                waiting[kept] = literal
                kept += 1
            if chosen < 0:
                break
            self.order.push(waiting[chosen])
            linked |= self.variables.words[waiting[chosen]]
            left = kept - 1
            for index in range(chosen, left):
                waiting[index] = waiting[index + 1]
        return 0


def link_order(key_arity: int, literals: Sequence[tuple[int, Sequence[int]]]) -> list[int]:
    """The indexes of the linked literals, in an order that Prolog can run.

    A literal is the mask of its variables and, for each of its modes, the mask of its inputs.
    """
    linker: Linker = Linker(key_arity)
    for variables, modes in literals:
        linker.variables.push_word(variables)
        for inputs in modes:
            linker.inputs.push_word(inputs)
        linker.mode_ends.push(linker.inputs.size)
    linker.sort()
    return [linker.order.ints[index] for index in range(linker.order.size)]
