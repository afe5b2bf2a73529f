"""What all the threads of one walk share.

With `max_literals` 3, the root has room 3, `parent(A,B)` 2, and `parent(A,B), male(B)` 1. Without
it, room never runs out.
"""

from concurrent.futures import CancelledError

import cython
from cython import bint, p_int

from mrdm.logic.language import MAX_LITERALS, Language

if not cython.compiled:
    from mrdm.runtime.buffers import Buffer
    from mrdm.search.claims import Claims
    from mrdm.search.objective import Objective
    from mrdm.search.stems.leaves import Leaves
    from mrdm.search.witnesses.lookups import Lookups


class Shared:
    """If it `counts_literals`, each takes one from a node's room, which starts at `room`.

    That is so where the language has `max_literals`, and the search then keeps generators in place
    of closed queries. `wants_literals` and `wants_variables` come to say whether the
    objective would have gone on past that limit.

    A walk that `collects_pieces` leaves out the literals that have only key variables, and stops
    at half the length, which is `last_room`. Pieces are joined by their keys alone, unless the walk
    `multiplies_rows` to tell whether a product is closed, or has objects enough under `distinct`.
    """

    stopped: bint
    wants_literals: bint
    wants_variables: bint

    def __init__(
        self,
        lookups: Lookups,
        objective: Objective,
        language: Language,
        *,
        collects_pieces: bint = False,
    ) -> None:
        self.lookups = lookups
        self.graph = lookups.graph
        self.alphabet = self.graph.alphabet
        self.claims = Claims()
        self.objective = objective
        self.leaves = Leaves(self.graph)
        if language.distinct and language.connected:
            self.leaves.find(self.graph)
        self.max_vars = language.max_vars
        self.distinct = language.distinct
        self.connected = language.connected
        self.counts_literals = language.max_literals is not None
        self.room = MAX_LITERALS + 1 if language.max_literals is None else language.max_literals
        self.last_room = (
            self.room - self.room // 2 if collects_pieces and self.counts_literals else 0
        )
        self.prunes = objective.prunes or self.counts_literals
        self.collects_pieces = collects_pieces
        self.multiplies_rows = not self.connected and (self.distinct or not self.counts_literals)
        self.keeps_rows = collects_pieces and self.multiplies_rows

    def check(self) -> cython.int:
        if self.stopped:
            raise CancelledError
        return 0

    def is_on_key(self, literal: p_int) -> bint:
        """Whether a literal has no variable but the key's."""
        is_on_key: bint = True
        for slot in range(1, self.alphabet.stride):
            is_on_key &= literal[slot] < self.alphabet.key_arity
        return is_on_key

    def enters(
        self, keys: Buffer, room: cython.int, variables: cython.int, scratch: Buffer
    ) -> cython.int:
        """Whether to search below a query with these keys."""
        if keys.size < self.objective.min_count or (not room and self.wants_literals):
            return False
        if not self.objective.enters(
            keys, self.room - room + self.counts_literals, variables, scratch
        ):
            return False
        if not room:
            self.wants_literals = True
        elif not self.wants_variables and variables + self.alphabet.stride - 2 > self.max_vars:
            self.wants_variables = True
        return room > 0
