"""Which thread explores which query, so that each is explored once.

A query has two claims: on the search below it as a stem, and on the closed queries that contain
it and add no variable but leaves. A claim is COMPLETE only when all of those have been found. One
that leaned on another thread's unfinished work stays STARTED, for the search skips whole literals
on the strength of a complete claim, and two threads must never skip on each other's word.
"""

import cython
from cython import cast, p_void, ulonglong
from cython.cimports.mrdm.runtime.locks import lock, unlock

if not cython.compiled:
    from mrdm.runtime.buffers import Buffer
    from mrdm.runtime.sequences import Sequences, hash_ints


class Shard:
    flag: cython.int

    def __init__(self) -> None:
        self.codes = Sequences()
        self.states = Buffer()

    def find(self, code: Buffer, hashed: ulonglong) -> cython.int:
        lock(cython.address(self.flag))
        try:
            number = self.codes.intern_hashed(code.ints, code.size, hashed)
            self.states.pad(2 * self.codes.size, 0)
        finally:
            unlock(cython.address(self.flag))
        return 2 * number

    def advance(self, index: cython.int, state: cython.int) -> cython.int:
        lock(cython.address(self.flag))
        before = self.states.ints[index]
        if state > before:
            self.states.ints[index] = state
        unlock(cython.address(self.flag))
        return before


class Claims:
    """A claim is a number: its index in a shard, above six bits that name the shard."""

    shards: cython.pointer[p_void]

    def __init__(self) -> None:
        self.owned = [Shard() for _ in range(64)]
        for index in range(64):
            self.shards[index] = cast(p_void, self.owned[index])

    def on_stem(self, code: Buffer) -> cython.int:
        hashed = hash_ints(code.ints, code.size)
        shard: cython.int = hashed >> 26 & 63
        return cast(Shard, self.shards[shard]).find(code, hashed) << 6 | shard

    def on_query(self, claim: cython.int) -> cython.int:
        """The other claim of the same query."""
        return claim + 64

    def advance(self, claim: cython.int, state: cython.int) -> cython.int:
        """Raise the state to at least `state`, and return what it was. OPEN only looks."""
        return cast(Shard, self.shards[claim & 63]).advance(claim >> 6, state)
