"""Where queries go when they are found.

The canonical `male(C), parent(A,C), parent(C,B)` is kept as `parent(A,B), male(B), parent(B,C)`.
"""

import cython
import numpy as np
from cython import Py_ssize_t, bint, p_int, p_longlong, ulonglong
from cython.cimports.libc.string import memset
from cython.cimports.mrdm.runtime.bits import SPREAD

from mrdm.queries.batch import Batch

if not cython.compiled:
    from mrdm.queries.alphabet import Alphabet
    from mrdm.queries.linking import Linker
    from mrdm.runtime.buffers import Buffer
    from mrdm.runtime.sequences import Sequences


class Collector:
    """Keeps queries as users see them: in Prolog's order, variables numbered as they appear."""

    def __init__(self, alphabet: Alphabet, tally_width: cython.int) -> None:
        self.alphabet = alphabet
        self.linker = Linker(alphabet.key_arity)
        self.literals = Sequences()
        self.members = Buffer()
        self.sizes = Buffer()
        self.variables = Buffer()
        self.digests = Buffer(8)
        self.tallies = Buffer(8 * tally_width)
        self.renamed = Buffer()
        self.lasts = Buffer()  # the literal that each label had last, which it mostly has again
        self.lasts.pad(alphabet.arities.size, -1)

    def __len__(self) -> int:
        return self.sizes.size

    def add(self, code: p_int, count: cython.int, tally: p_longlong) -> cython.int:
        """Take a linked query in canonical form."""
        names = cython.declare("int[64]")
        memset(names, -1, cython.sizeof(names))
        stride, variables = self.alphabet.stride, self.alphabet.key_arity
        for variable in range(variables):
            names[variable] = variable
        self.linker.load(self.alphabet, code, count)
        self.linker.sort()
        self.renamed.size = 0
        for index in range(count):
            literal = code + self.linker.order.ints[index] * stride
            renamed = self.renamed.add(stride)
            renamed[0] = literal[0]
            for slot in range(1, stride):
                if names[literal[slot]] < 0:
                    names[literal[slot]] = variables
                    variables += 1
                renamed[slot] = names[literal[slot]]
        return self._keep(self.renamed.ints, count, variables, tally)

    def add_on_key(self, code: p_int, count: cython.int, tally: p_longlong) -> cython.int:
        """Take a canonical query with no variable but the key's, which Prolog runs in any order."""
        return self._keep(code, count, self.alphabet.key_arity, tally)

    def _keep(
        self, literals: p_int, count: cython.int, variables: cython.int, tally: p_longlong
    ) -> cython.int:
        stride, hashes, lasts = self.alphabet.stride, self.alphabet.hashes.words, self.lasts.ints
        members = self.members.add(count)
        digest: ulonglong = 0
        for index in range(count):
            literal = literals + index * stride
            digest = (digest ^ (digest >> 31) ^ hashes[literal[0]]) * SPREAD
            member: Py_ssize_t = lasts[literal[0]]
            last = literal if member < 0 else self.literals.pool.ints + member * stride
            is_last: bint = member >= 0
            for slot in range(1, stride):
                digest = (digest + literal[slot]) * SPREAD
                is_last &= last[slot] == literal[slot]
            if not is_last:
                member = lasts[literal[0]] = self.literals.intern(literal, stride)
            members[index] = member
        self.sizes.push(count)
        self.variables.push(variables)
        self.digests.push_word(digest)
        return self.tallies.extend(tally, 1)

    def batch(self) -> Batch:
        """What was kept, which is then no longer here."""
        return Batch(
            self.literals.pool.to_array().reshape(-1, self.alphabet.stride),
            self.members.into_array(),
            self.sizes.into_array(),
            self.variables.into_array(),
            self.digests.into_array(np.uint64),
            self.tallies.into_array(np.int64).reshape(-1, self.tallies.item_size // 8),
        )
