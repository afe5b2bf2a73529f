"""The nodes on a thread's path through the search.

At `parent(A,B), male(B)` the path is the stems `customer(A)` and `parent(A,B)`, and then a
projection for `male(B)`. An idle thread may take `female(B)` from the second.
"""

from __future__ import annotations

from typing import Any

import cython
from cython import bint, cast, p_int, p_void
from cython.cimports.libc.string import memcmp
from cython.cimports.mrdm.runtime.locks import lock, unlock
from cython.cimports.mrdm.search.stems.arrays import NEW

if not cython.compiled:
    from mrdm.queries.canonical import Canonizer
    from mrdm.runtime.buffers import Buffer


class Node:
    """A query whose children any thread may take. Once it shares them, it no longer changes.

    `literals` is its closure. Its `generator` is just the literals that were added on the way to
    it, which have the same answers, and `room` is how many more may be added to those.

    `stem` is the node that has its rows, and there `users` counts what has yet to read those: its
    own thread, each step, and each thread that took one of its items.
    """

    variables: cython.int
    room: cython.int
    flag: cython.int
    users: cython.int
    lent: bint
    stem: p_void

    def __cinit__(self) -> None:
        self.stem = cast(p_void, self)
        self.literals = Buffer()
        self.generator = Buffer()

    def generate(
        self, parent: Node, literal: p_int, stride: cython.int, cost: cython.int
    ) -> cython.int:
        """Add a literal to the parent's generator. A backward step may repeat one."""
        self.room = parent.room
        if not cost:
            return 0
        self.generator.assign(parent.generator)
        if has_literal(parent.generator, literal, stride):
            return 0
        self.room -= 1
        return add_literals(literal, stride, stride, parent.variables, self.generator)

    def canonize(self, canonizer: Canonizer) -> cython.int:
        length: cython.int = self.literals.size // canonizer.alphabet.stride
        return canonizer.canonize(self.literals.ints, length, self.variables)

    def share(self, children: cython.int) -> cython.void:
        lock(cython.address(self.flag))
        self.taken, self.children = 0, children
        unlock(cython.address(self.flag))

    def take(self, steals: bint) -> cython.int:
        """The next child, or -1."""
        child: cython.int = -1
        lock(cython.address(self.flag))
        if self.taken < self.children:
            child = self.taken
            self.taken += 1
            if steals:
                self.lent = cast(Node, self.stem).lent = True
                if self.stem != cast(p_void, self):
                    cast(Node, self.stem).count_users(1)
        unlock(cython.address(self.flag))
        return child

    def count_users(self, change: cython.int) -> cython.int:
        lock(cython.address(self.flag))
        users = self.users = self.users + change
        unlock(cython.address(self.flag))
        return users


class Stack:
    """One node per depth, used again and again unless another thread has borrowed it.

    Without the GIL an object cannot be held in a local variable, so nodes go by their addresses.
    """

    def __init__(self, kind: type[Node]) -> None:
        self.kind = kind
        self.nodes: list[Any] = []
        self.addresses = Buffer(8)

    def fresh(self, depth: cython.int) -> p_void:
        if depth < self.addresses.size:
            node: p_void = cast(p_void, self.addresses.words[depth])
            if not cast(Node, node).lent:
                return node
        with cython.gil:
            self.nodes[depth : depth + 1] = [self.kind()]
            self.addresses.pad(depth + 1, 0)
            node = cast(p_void, self.nodes[depth])
            self.addresses.words[depth] = cast(cython.ulonglong, node)
        return node


def has_literal(query: Buffer, literal: p_int, stride: cython.int) -> bint:
    for index in range(query.size // stride):
        own = query.ints + index * stride
        if own[0] == literal[0] and not memcmp(own, literal, stride * 4):
            return True
    return False


def add_literals(
    literals: p_int, size: cython.int, stride: cython.int, variables: cython.int, query: Buffer
) -> cython.int:
    """Add literals to a query that has this many variables, and number their NEW ones."""
    added = query.add(size)
    for index in range(size):
        is_new: bint = literals[index] >= NEW and index % stride != 0
        added[index] = literals[index] + is_new * (variables - NEW)
    return 0
