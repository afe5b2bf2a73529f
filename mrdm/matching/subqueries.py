"""Parts of a query.

`parent(A,B), male(B), owns(A,C)` has the pieces {B} and {C}. Its *restriction* to A and B is
`parent(A,B), male(B)`.
"""

import cython
from cython import p_int, ulonglong
from cython.cimports.mrdm.runtime.bits import ONE, bit_count

if not cython.compiled:
    from mrdm.queries.alphabet import Alphabet
    from mrdm.queries.canonical import Canonizer
    from mrdm.queries.linking import Linker
    from mrdm.runtime.buffers import Buffer


class Subqueries:
    """Takes parts of the query that was last loaded, into `part`.

    A piece is a set of non-key variables that hang together without help from the key's.
    """

    literals: p_int
    count: cython.int
    key: ulonglong
    every: ulonglong

    def __init__(self, alphabet: Alphabet) -> None:
        self.alphabet = alphabet
        self.linker = Linker(alphabet.key_arity)
        self.canonizer = Canonizer(alphabet)
        self.key = self.linker.key
        self.masks = Buffer(8)
        self.part = Buffer(4 * alphabet.stride)

    def load(self, literals: p_int, count: cython.int) -> cython.int:
        self.literals, self.count, self.every = literals, count, self.key
        self.masks.size = 0
        for index in range(count):
            self.masks.push_word(self.alphabet.variables(literals + index * self.alphabet.stride))
            self.every |= self.masks.words[index]
        return 0

    def restrict(self, variables: ulonglong) -> cython.int:
        """The literals that have no other variables. Returns how many."""
        self.part.size = 0
        for index in range(self.count):
            if not self.masks.words[index] & ~variables:
                self.part.extend(self.literals + index * self.alphabet.stride, 1)
        return self.part.size

    def restrict_to_piece(self, piece: ulonglong) -> cython.int:
        """The literals that have one of these variables. Returns how many."""
        self.part.size = 0
        for index in range(self.count):
            if self.masks.words[index] & piece:
                self.part.extend(self.literals + index * self.alphabet.stride, 1)
        return self.part.size

    def piece(self, variable: cython.int, within: ulonglong) -> ulonglong:
        before: ulonglong = 0
        piece: ulonglong = ONE << variable
        while piece != before:
            before = piece
            for index in range(self.count):
                if self.masks.words[index] & piece and not self.masks.words[index] & ~within:
                    piece |= self.masks.words[index] & ~self.key
        return piece

    def linked(self, within: ulonglong) -> ulonglong:
        """The variables that stay linked when the query is restricted to these."""
        self.restrict(within)
        self.linker.load(self.alphabet, self.part.ints, self.part.size)
        return self.linker.linked()

    def canonize(self, variables: ulonglong) -> cython.int:
        """Put `part`, which has these variables, in canonical form in `canonizer.code`."""
        stride = self.alphabet.stride
        for index in range(self.part.size):
            literal = self.part.ints + index * stride
            for slot in range(1, stride):
                literal[slot] = bit_count(variables & ((ONE << literal[slot]) - 1))
        return self.canonizer.canonize(self.part.ints, self.part.size, bit_count(variables))
