"""A query of several pieces. Its answers are the product of theirs, and are never listed.

    parent(fred, eve). parent(fred, hera). older(eve, hera).

The first answer of `parent(A,B), parent(A,C)` under `distinct` also has `older(B,C)`. The query is
closed all the same, since one more answer is found, {B: hera, C: eve}, in which that fails.
"""

import cython
from cython import Py_ssize_t, bint, p_int, ulonglong
from cython.cimports.libc.string import memcpy
from cython.cimports.mrdm.runtime.bits import EVERY_BIT, ONE
from cython.cimports.mrdm.search.pieces.product import p_Part

if not cython.compiled:
    from mrdm.runtime.buffers import Buffer
    from mrdm.search.pieces.catalog import Piece
    from mrdm.search.shared import Shared
    from mrdm.search.witnesses.closure import Closer

# How many rows a product may try, at first and then for each key.
_ALLOWANCE = 1000
_PER_KEY = 32


class Product:
    """`has_answer` looks for an answer in which the literal last given to `arrange` fails.

    It goes through the rows of the pieces for as long as it has `credit`. After that, or if a
    piece is unlisted, it asks the solver, which takes longer to start.
    """

    parts: p_Part
    order: cython.pointer[p_Part]
    literal_ends: p_int
    answer: p_int
    credit: cython.longlong

    def __init__(self, shared: Shared) -> None:
        self.shared = shared
        self.allowance, self.per_key = _ALLOWANCE, _PER_KEY
        self.closer = Closer(shared)
        self.solver = self.closer.solver
        self.literals = Buffer()

    def put(self, depth: cython.int, piece: Piece, number: cython.int) -> cython.int:
        """Keep the first `depth` pieces, and add this one."""
        arity, stride = self.shared.alphabet.key_arity, self.shared.alphabet.stride
        part = self.parts + depth
        part.rows, part.count = piece.rows.ints, piece.rows.size // (1 + piece.variables)
        part.piece, part.variables = number, piece.variables
        part.key, part.end = -1, 0
        part.offset = (part - 1).offset + (part - 1).variables if depth else arity
        self.size, self.variables = depth + 1, part.offset + part.variables
        self.literals.size = self.literal_ends[depth]
        self.literals.extend(piece.literals.ints, piece.literals.size)
        self.literal_ends[depth + 1] = self.literals.size
        for index in range(self.literal_ends[depth] // stride, self.literals.size // stride):
            literal = self.literals.ints + index * stride
            for slot in range(1, stride):
                literal[slot] += part.offset - arity if literal[slot] >= arity else 0
        return 0

    def arrange(self, literal: p_int) -> cython.void:
        """Search the pieces that the literal touches first. Without `distinct`, only those."""
        variables: ulonglong = self.shared.alphabet.variables(literal) if literal else EVERY_BIT
        self.literal, self.involved = literal, 0
        self.asks_solver, self.is_loaded, self.credit = False, False, self.allowance
        last = self.size
        for index in range(self.size - 1, -1, -1):
            part = self.parts + index
            self.asks_solver |= not part.count
            if variables >> part.offset & ((ONE << part.variables) - 1):
                self.order[self.involved] = part
                self.involved += 1
            else:
                last -= 1
                self.order[last] = part
        self.searched = self.size if self.shared.distinct else self.involved

    def has_answer(self, key: cython.int) -> cython.int:
        arity = self.shared.alphabet.key_arity
        memcpy(self.answer, self.shared.graph.keys.ints + key * arity, arity * 4)
        if not self.asks_solver:
            for index in range(self.searched):
                _locate(self.order[index], key)
            self.credit += self.per_key
            found = self._search(0)
            if self.credit >= 0:
                return found
            self.asks_solver = True
        return self._ask_solver(key)

    def _ask_solver(self, key: cython.int) -> cython.int:
        if not self.involved:
            return not self.solver.holds(self.literal, self.answer)
        if not self.is_loaded:
            self.solver.load(self.literals, self.variables, self.literal)
            self.is_loaded = True
        return self.solver.has_answer(key)

    def is_closed(self, keys: Buffer) -> cython.int:
        """Whatever else holds in one answer must fail in another, which is mostly soon found."""
        self.arrange(cython.NULL)
        self.has_answer(keys.ints[0])
        if self.asks_solver:
            memcpy(self.answer, self.solver.answer, self.variables * 4)
        self.closer.list_extras(self.literals, self.variables, self.answer)
        for index in range(self.closer.extras.size):
            literal = self.closer.matches.literals.at(self.closer.extras.ints[index])
            if not self._fails_somewhere(literal, keys):
                return False
        return True

    def _fails_somewhere(self, literal: p_int, keys: Buffer) -> cython.int:
        self.arrange(literal)
        # From the last key, since the literal is known to hold in an answer of the first.
        for index in range(keys.size - 1, -1, -1):  # noqa: SIM110
            if self.has_answer(keys.ints[index]):
                return True
        return False

    def _search(self, depth: cython.int) -> cython.int:
        if depth == self.involved and self.literal and self.solver.holds(self.literal, self.answer):
            return False
        if depth == self.searched:
            return True
        part = self.order[depth]
        first: Py_ssize_t = part.first
        # Equal pieces that the literal does not touch take their rows in order, and leave enough.
        free: bint = depth > 0 and (depth > self.involved or not self.literal)
        if self.shared.distinct and free and self.order[depth - 1].piece == part.piece:
            first = self.order[depth - 1].chosen + 1
        end: Py_ssize_t = part.end
        if self.shared.distinct and (depth >= self.involved or not self.literal):
            for later in range(depth + 1, self.size):
                end -= self.order[later].piece == part.piece
        for row in range(first, end):
            values = part.rows + row * (1 + part.variables) + 1
            if not (self.shared.distinct and self._overlaps(depth, values)):
                part.chosen = row
                for index in range(part.variables):
                    self.answer[part.offset + index] = values[index]
                self.credit -= 1
                if self.credit < 0 or self._search(depth + 1):
                    return True
        return False

    def _overlaps(self, depth: cython.int, values: p_int) -> bint:
        for earlier in range(depth):
            part = self.order[earlier]
            for variable in range(part.offset, part.offset + part.variables):
                for index in range(self.order[depth].variables):
                    if values[index] == self.answer[variable]:
                        return True
        return False


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _locate(part: p_Part, key: cython.int) -> cython.void:
    """Find the rows of a key. Keys mostly come in order, so go on from the last one."""
    if key < part.key:
        part.end = 0
    if key != part.key:
        part.key = key
        part.first = _first_row(part, part.end, key)
        part.end = _first_row(part, part.first, key + 1)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _first_row(part: p_Part, first: Py_ssize_t, key: cython.int) -> Py_ssize_t:
    rows, width = part.rows, 1 + part.variables
    step: Py_ssize_t = 4
    while first + step < part.count and rows[(first + step) * width] < key:
        first += step
        step *= 4
    count: Py_ssize_t = min(step, part.count - first)
    while count > 0:
        half: Py_ssize_t = count >> 1
        first += (count - half) * (rows[(first + half) * width] < key)
        count = half
    return first
