"""The objects that a key can link within a number of literals."""

import cython
from cython import bint, cast, p_int, ulonglong
from cython.cimports.mrdm.runtime.bits import EVERY_BIT, ONE, lowest_bit
from cython.cimports.mrdm.search.structs import SCOPE, p_Link

if not cython.compiled:
    from mrdm.runtime.buffers import Buffer
    from mrdm.search.network import Network


class Reach:
    """A literal with several inputs counts as linked by any of them, so `objects` errs upwards."""

    mark: ulonglong
    key: cython.int
    depth: cython.int

    def __init__(self, network: Network) -> None:
        self.network = network
        self.objects = Buffer()
        self.marks = Buffer(8)
        self.leads = Buffer(8)

    def find(self, key: cython.int, depth: cython.int) -> cython.int:
        if self.mark and key == self.key and depth == self.depth:
            return 0
        self.key, self.depth = key, depth
        self.marks.pad(self.network.objects, 0)
        for bundle in range(self.leads.size, self.network.bundles.size):
            length = self.network.bundles.length(bundle)
            self.leads.push_word(self._leads(self.network.bundles.at(bundle), length))
        self.mark += 1
        self.objects.size = 0
        arity = self.network.alphabet.key_arity
        values = self.network.keys.ints + key * arity
        for index in range(arity):
            self._add(values[index])
        end: cython.Py_ssize_t = 0
        for _ in range(depth):
            first, end = end, self.objects.size
            for place in range(first, end):
                self._follow(self.objects.ints[place], values[0])
        return 0

    def has(self, value: cython.int) -> bint:
        return self.marks.words[value] == self.mark

    def _add(self, value: cython.int) -> cython.int:
        if not self.has(value):
            self.marks.words[value] = self.mark
            self.objects.push(value)
        return 0

    def _follow(self, anchor: cython.int, scope: cython.int) -> cython.int:
        bounds = cython.declare("int[4]")
        for part in range(self.network.ranges(anchor, scope, bounds)):
            index: cython.int = bounds[2 * part]
            while index < bounds[2 * part + 1]:
                link = cast(p_Link, self.network.links.ints) + index
                leads = self.leads.words[link.bundle]
                index += 1 if leads else link.run
                while leads:
                    self._add(self.network.others(link)[lowest_bit(leads)])
                    leads &= leads - 1
        return 0

    def _leads(self, bundle: p_int, length: cython.int) -> ulonglong:
        """The other objects of a bundle that its own object helps to link."""
        stride = self.network.alphabet.stride
        starts = self.network.alphabet.mode_starts.ints
        leads: ulonglong = 0
        for index in range(length // stride):
            fact = bundle + 1 + index * stride
            for mode in range(starts[fact[0]], starts[fact[0] + 1]):
                slots = self.network.alphabet.mode_inputs.words[mode]
                inputs: ulonglong = 0
                while slots:
                    if fact[1 + lowest_bit(slots)] != SCOPE:
                        inputs |= ONE << fact[1 + lowest_bit(slots)]
                    slots &= slots - 1
                if not inputs or inputs & 1:
                    leads |= ~inputs >> 1
        leads &= ~(EVERY_BIT << bundle[0])
        return leads
