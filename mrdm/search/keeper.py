"""Where one thread puts queries to the objective, and keeps those that it asks for.

Offered `male(B), parent(A,B)` and told to keep it, it stores `parent(A,B), male(B)` and the tally.
"""

import cython
from cython import bint

if not cython.compiled:
    from mrdm.queries.canonical import Canonizer
    from mrdm.queries.collector import Collector
    from mrdm.runtime.buffers import Buffer
    from mrdm.search.shared import Shared


class Keeper:
    def __init__(self, shared: Shared) -> None:
        self.shared = shared
        self.canonizer = Canonizer(shared.alphabet)
        self.collector = Collector(shared.alphabet, shared.objective.width)
        self.tally = Buffer(8)

    def offer(
        self, keys: Buffer, literals: Buffer, variables: cython.int, is_canonical: bint
    ) -> cython.int:
        length: cython.int = literals.size // self.shared.alphabet.stride
        if self.shared.collects_pieces or keys.size < self.shared.objective.min_count:
            return 0
        if not self.shared.objective.keeps(keys, length, variables, self.tally):
            return 0
        code = literals.ints
        if not is_canonical:
            self.canonizer.canonize(code, length, variables)
            code = self.canonizer.code.ints
        return self.collector.add(code, length, self.tally.longs)

    def enters(
        self, keys: Buffer, generator: Buffer, variables: cython.int, room: cython.int
    ) -> cython.int:
        """Whether to search below a query. If not, its generator is offered now, without rows."""
        if self.shared.enters(keys, room, variables, self.tally):
            return True
        if self.shared.counts_literals:
            self.offer(keys, generator, variables, False)
        return False
