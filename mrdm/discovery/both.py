"""Two objectives in one search, which builds the rows of `smokes(A)` once if both enter it."""

import cython

if not cython.compiled:
    from mrdm.runtime.buffers import Buffer
    from mrdm.search.objective import Objective


class Both(Objective):
    """Keeps what the first keeps. The second only looks on."""

    def __init__(self, first: Objective, second: Objective) -> None:
        self.first, self.second, self.prunes = first, second, True
        self.min_count, self.width = min(first.min_count, second.min_count), first.width

    def enters(
        self, keys: Buffer, length: cython.int, variables: cython.int, scratch: Buffer
    ) -> cython.int:
        if self.second.enters(keys, length, variables, scratch):
            return True
        return self.first.enters(keys, length, variables, scratch)

    def keeps(
        self, keys: Buffer, length: cython.int, variables: cython.int, tally: Buffer
    ) -> cython.int:
        self.second.keeps(keys, length, variables, tally)
        return self.first.keeps(keys, length, variables, tally)
