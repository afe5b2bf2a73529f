"""Which thread explores which query, so that each is explored once.

`parent(A,B), male(B), tall(B)` is met from `male(B)` and from `tall(B)`. The first to meet its
canonical form has the *claim* on it, and the second turns back, unless it comes with more room.

A query has two claims: on the search below it as a stem, and on the closed queries that contain
it and add no variable but leaves. A claim is COMPLETE only when all of those are found or bounded
out. One that leaned on another thread's unfinished work stays STARTED, for the search skips whole
literals on the strength of a complete claim, and two threads must never skip on each other's word.
"""

import cython
from cython import bint, cast, p_void, ulonglong
from cython.cimports.mrdm.runtime.locks import lock, unlock
from cython.cimports.mrdm.search.claims import COMPLETE, OPEN, STARTED, Progress, p_Progress

if not cython.compiled:
    from mrdm.runtime.buffers import Buffer
    from mrdm.runtime.sequences import Sequences, hash_ints


class Shard(Buffer):
    data: p_Progress
    flag: cython.int

    def __init__(self) -> None:
        self.view(cython.address(self.data), cython.sizeof(Progress))
        self.codes = Sequences()

    def find(self, code: Buffer, hashed: ulonglong) -> cython.int:
        lock(cython.address(self.flag))
        try:
            number = self.codes.intern_hashed(code.ints, code.size, hashed)
            self.pad(2 * self.codes.size, 0)
        finally:
            unlock(cython.address(self.flag))
        return 2 * number

    def advance(self, index: cython.int, room: cython.int, state: cython.int) -> cython.int:
        """Raise the state for this room to at least `state`, and return what it was."""
        lock(cython.address(self.flag))
        progress = self.data + index
        before: cython.int = (progress.started > room) + (progress.completed > room)
        if before < STARTED <= state:
            progress.started = room + 1
        if before < COMPLETE <= state:
            progress.completed = room + 1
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

    def start(self, claim: cython.int, room: cython.int) -> cython.int:
        """Returns the state that it had. If that is OPEN, the claim is now the caller's."""
        return self._advance(claim, room, STARTED)

    def finish(self, claim: cython.int, room: cython.int) -> cython.int:
        return self._advance(claim, room, COMPLETE)

    def is_complete(self, claim: cython.int, room: cython.int) -> bint:
        is_complete: bint = self._advance(claim, room, OPEN) == COMPLETE
        return is_complete

    def _advance(self, claim: cython.int, room: cython.int, state: cython.int) -> cython.int:
        return cast(Shard, self.shards[claim & 63]).advance(claim >> 6, room, state)
