"""The canonical form of a query: one spelling for all renamings of its non-key variables.

    parent(A,B), parent(A,C), male(C)    and    male(B), parent(A,C), parent(A,B)    get one code.

Colour refinement, with individualisation where colours tie and pruning by the automorphisms
found on the way, as in McKay, "Practical Graph Isomorphism", 1981.
"""

import cython
from cython import cast, p_int, p_ulonglong, ulonglong
from cython.cimports.libc.string import memcpy
from cython.cimports.mrdm.runtime.bits import ONE, SPREAD, bit_count, lowest_bit

if not cython.compiled:
    from mrdm.queries.alphabet import Alphabet
    from mrdm.runtime.buffers import Buffer, sort_words


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _mix(value: ulonglong) -> ulonglong:
    value = (value ^ (value >> 31)) * SPREAD
    return value ^ (value >> 29)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _compare(first: p_int, second: p_int, length: cython.int) -> cython.int:
    for index in range(length):
        if first[index] != second[index]:
            return first[index] - second[index]
    return 0


class Canonizer:
    """After `canonize`, `code` holds the query's literals, renamed and sorted.

    Colours only narrow the choice of renamings, so a hash collision cannot change the outcome
    for one renaming of a query and not for another.
    """

    code: Buffer
    literals: p_int
    path: p_int

    def __init__(self, alphabet: Alphabet) -> None:
        self.alphabet = alphabet
        self.code = Buffer()
        self.renamed = Buffer()
        self.words = Buffer(8)
        self.codes = Buffer()
        self.paths = Buffer(64 * 4)

    def canonize(self, literals: p_int, count: cython.int, variables: cython.int) -> cython.int:
        colours = cython.declare("unsigned long long[64]")
        self.literals, self.count, self.variables = literals, count, variables
        for variable in range(variables):
            colours[variable] = _mix(1 + min(variable, self.alphabet.key_arity))
        self.codes.size = self.paths.size = self.code.size = self.best = 0
        self._explore(colours, 0)
        length = count * self.alphabet.stride
        return self.code.extend(self.codes.ints + self.best * length, length)

    def _explore(self, colours: p_ulonglong, depth: cython.int) -> cython.int:
        """Visit the renamings below these colours. Returns the depth at which to go on."""
        split = cython.declare("unsigned long long[64]")
        tied: ulonglong = self._refine(colours)
        if not tied:
            return self._record(colours, depth)
        # Variables that can all be swapped may be told apart in any order, and so at once.
        at_once: ulonglong = tied if self._are_alike(tied) else 0
        while tied:
            self.path[depth] = lowest_bit(tied)
            chosen: ulonglong = at_once or ONE << self.path[depth]
            tied &= ~chosen
            memcpy(split, colours, self.variables * 8)
            while chosen:
                variable = lowest_bit(chosen)
                split[variable] = _mix(colours[variable] + bit_count(chosen))
                chosen &= chosen - 1
            resume = self._explore(split, depth + 1)
            if resume < depth:
                return resume
        return depth

    def _are_alike(self, variables: ulonglong) -> cython.bint:
        others: ulonglong = variables & (variables - 1)
        while others and self._can_swap(lowest_bit(variables), lowest_bit(others)):
            others &= others - 1
        return others == 0

    def _can_swap(self, one: cython.int, two: cython.int) -> cython.bint:
        """Whether swapping just these two keeps the query."""
        swapped = cython.declare("int[66]")
        stride = self.alphabet.stride
        for index in range(self.count):
            literal = self.literals + index * stride
            moved: cython.bint = False
            swapped[0] = literal[0]
            for slot in range(1, stride):
                is_either: cython.bint = literal[slot] in (one, two)
                swapped[slot] = one + two - literal[slot] if is_either else literal[slot]
                moved |= is_either
            other: cython.int = 0
            while moved and _compare(swapped, self.literals + other * stride, stride):
                other += 1
                if other == self.count:
                    return False
        return True

    def _refine(self, colours: p_ulonglong) -> ulonglong:
        """Refine until stable. Returns the variables of the least colour that is shared."""
        sums = cython.declare("unsigned long long[64]")
        first, stride = self.alphabet.key_arity, self.alphabet.stride
        arities, hashes = self.alphabet.arities.ints, self.alphabet.hashes.words
        repeats_before: cython.int = 64
        if self.variables - first < 2:
            return 0
        while True:
            memcpy(sums, colours, self.variables * 8)
            for index in range(self.count):
                literal = self.literals + index * stride
                code: ulonglong = hashes[literal[0]]
                for slot in range(1, arities[literal[0]] + 1):
                    code = code * SPREAD + colours[literal[slot]]
                code = _mix(code)
                for slot in range(1, arities[literal[0]] + 1):
                    code *= SPREAD
                    sums[literal[slot]] += code
            for variable in range(first, self.variables):
                colours[variable] = _mix(sums[variable])
            repeats: ulonglong = _repeats(colours, first, self.variables)
            if not repeats:
                return 0
            if bit_count(repeats) == repeats_before:
                return _least_class(colours, repeats, first, self.variables)
            repeats_before = bit_count(repeats)

    def _record(self, colours: p_ulonglong, depth: cython.int) -> cython.int:
        names = cython.declare("int[64]")
        first = self.alphabet.key_arity
        for variable in range(self.variables):
            name: cython.int = min(variable, first)
            if variable >= first:
                for other in range(first, self.variables):
                    name += colours[other] < colours[variable]
            names[variable] = name
        length = self.count * self.alphabet.stride
        code = self.codes.add(length)
        self._write(names, code)
        for earlier in range(self.paths.size):
            if _compare(code, self.codes.ints + earlier * length, length) == 0:
                # An automorphism: the rest of this branch repeats the branch of that renaming.
                self.codes.size -= length
                fork: cython.int = 0
                while self.paths.ints[64 * earlier + fork] == self.path[fork]:
                    fork += 1
                return fork
        if self.paths.size and _compare(code, self.codes.ints + self.best * length, length) < 0:
            self.best = self.paths.size
        memcpy(self.paths.add(1), self.path, depth * 4)
        return depth

    def _write(self, names: p_int, code: p_int) -> cython.int:
        """Rename and sort: first by one word per literal, then fully where that word ties."""
        stride = self.alphabet.stride
        self.renamed.size = self.words.size = 0
        renamed = self.renamed.add(self.count * stride)
        words = cast(p_ulonglong, self.words.add(self.count))
        for index in range(self.count):
            source, target = self.literals + index * stride, renamed + index * stride
            target[0] = source[0]
            word: ulonglong = cast(ulonglong, source[0]) << 38 | index
            for slot in range(1, stride):
                target[slot] = names[source[slot]]
                if slot <= 3:
                    word |= cast(ulonglong, target[slot]) << (38 - 6 * slot)
            words[index] = word
        sort_words(words, self.count)
        for index in range(self.count):
            source = renamed + (words[index] & ((ONE << 20) - 1)) * stride
            target = code + index * stride
            while stride > 4 and code < target and _compare(target - stride, source, stride) > 0:
                memcpy(target, target - stride, stride * 4)
                target -= stride
            for slot in range(stride):
                target[slot] = source[slot]
        return 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _repeats(colours: p_ulonglong, first: cython.int, end: cython.int) -> ulonglong:
    """The variables that have the colour of an earlier one."""
    repeats: ulonglong = 0
    for variable in range(first + 1, end):
        same: ulonglong = 0
        for other in range(first, variable):
            same |= colours[other] == colours[variable]
        repeats |= same << variable
    return repeats


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _least_class(
    colours: p_ulonglong, repeats: ulonglong, first: cython.int, end: cython.int
) -> ulonglong:
    least: ulonglong = colours[lowest_bit(repeats)]
    while repeats:
        least = min(least, colours[lowest_bit(repeats)])
        repeats &= repeats - 1
    members: ulonglong = 0
    for variable in range(first, end):
        members |= cast(ulonglong, colours[variable] == least) << variable
    return members
