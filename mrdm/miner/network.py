"""The facts, indexed by object.

All the facts on one set of objects form a group. Each of those objects has a link to the group,
and so has the group's scope. A link's bundle is its width and, for each fact, the label and the
position of the object in each slot: 0 for the link's own object, then the others, or SCOPE.
"""

import cython
import numpy as np
from cython import bint, cast, p_int, p_ulonglong, ulonglong
from cython.cimports.libc.stdlib import qsort
from cython.cimports.libc.string import memcmp
from cython.cimports.mrdm.miner.structs import LONG_RUN, MIXED, SCOPE, Link, Span, p_Link, p_Span

from mrdm.miner.encoding import Encoding

if not cython.compiled:
    from mrdm.kernel.alphabet import Alphabet
    from mrdm.kernel.buffers import Buffer, sort_words
    from mrdm.kernel.sequences import Sequences


class Network:
    """An object's links are sorted by scope, bundle and other object."""

    objects: cython.int

    def __init__(self, alphabet: Alphabet, encoding: Encoding) -> None:
        self.alphabet = alphabet
        self.objects = encoding.objects
        self.keys = Buffer.of(encoding.keys)
        self.scope_slots = Buffer.of(encoding.scope_slots, np.uint64)
        self.facts = Sequences()
        self.bundles = Sequences()
        self.starts = Buffer()
        self.crowds = Buffer()
        self.run_others = Buffer()  # each link's `other` again, packed for binary search
        self.spans = Buffer(cython.sizeof(Span))
        self.links = Buffer(cython.sizeof(Link))
        for table in encoding.facts:
            self._add_facts(Buffer.of(table), table.shape[1])
        groups: Sequences = Sequences()
        members: Buffer = Buffer(8)
        bundle: Buffer = Buffer()
        with cython.nogil:
            self._group(groups, members)
            self._link(groups, members, bundle)
            self._sort()
        self._summarise(Sequences(), Buffer(), Buffer())

    def ranges(self, anchor: cython.int, scope: cython.int, bounds: p_int) -> cython.int:
        """Write the ranges of the object's links that a key sees, and return how many there are."""
        links = cast(p_Link, self.links.ints)
        first, end = self.starts.ints[anchor], self.starts.ints[anchor + 1]
        bounds[0], bounds[1] = first, end
        if first == end or links[end - 1].scope < 0:
            return 1
        if links[first].scope == scope and links[end - 1].scope == scope:
            return 1
        bounds[1] = _first_in_scope(links, first, end, 0)
        bounds[2] = _first_in_scope(links, bounds[1], end, scope)
        bounds[3] = _first_in_scope(links, bounds[2], end, scope + 1)
        return 2

    def others(self, link: p_Link) -> p_int:
        return cython.address(link.other) if link.width == 1 else self.crowds.ints + link.other

    def in_run(self, link: p_Link, other: cython.int) -> bint:
        values: p_int = self.run_others.ints + (link - cast(p_Link, self.links.ints))
        count: cython.int = link.run
        while count > 1:
            half: cython.int = count >> 1
            values += half * (values[half] <= other)
            count -= half
        found: bint = values[0] == other
        return found

    def _add_facts(self, table: Buffer, width: cython.int) -> cython.int:
        for row in range(table.size // width):
            fact = table.ints + row * width
            self.facts.intern(fact, 1 + self.alphabet.arities.ints[fact[0]])
        return 0

    def _group(self, groups: Sequences, members: Buffer) -> cython.int:
        """A group is its scope and its sorted objects. A member is a group above a fact."""
        group = cython.declare("int[66]")
        for number in range(self.facts.size):
            fact = self.facts.at(number)
            length: cython.int = 1
            group[0] = -1
            for slot in range(self.alphabet.arities.ints[fact[0]]):
                if not self.scope_slots.words[fact[0]] >> slot & 1:
                    length = 1 + _insert(group + 1, length - 1, fact[1 + slot])
                elif group[0] < 0 or group[0] == fact[1 + slot]:
                    group[0] = fact[1 + slot]
                else:
                    break  # one variable cannot name two scopes
            else:
                members.push_word(cast(ulonglong, groups.intern(group, length)) << 32 | number)
        with cython.gil:
            members.assign(Buffer.of(np.sort(members.to_array(np.uint64)), np.uint64))
        return 0

    def _link(self, groups: Sequences, members: Buffer, bundle: Buffer) -> cython.int:
        view = cython.declare("int[66]")
        self.starts.pad(self.objects + 2, 0)
        starts = self.starts.ints
        for number in range(groups.size):
            group = groups.at(number)
            for index in range(0 if group[0] >= 0 else 1, groups.length(number)):
                starts[group[index] + 2] += 1
        for index in range(self.objects):
            starts[index + 2] += starts[index + 1]
        links = cast(p_Link, self.links.add(starts[self.objects + 1]))
        end: cython.int = 0
        for number in range(groups.size):
            group, length, first = groups.at(number), groups.length(number), end
            while end < members.size and cast(cython.int, members.words[end] >> 32) == number:
                end += 1
            self._sort_by_label(members.words + first, end - first)
            for anchor in range(0 if group[0] >= 0 else 1, length):
                view[0] = group[anchor]
                width: cython.int = 0
                for index in range(1, length):
                    if index != anchor:
                        width += 1
                        view[width] = group[index]
                link = links + starts[view[0] + 1]
                starts[view[0] + 1] += 1
                link.scope = group[0] if anchor else -1
                link.bundle = self._bundle(view, width, members.words + first, end - first, bundle)
                link.width, link.run = width, 1
                link.other = view[width] if width <= 1 else self.crowds.size
                if width > 1:
                    self.crowds.extend(view + 1, width)
        return 0

    def _sort_by_label(self, members: p_ulonglong, count: cython.int) -> cython.void:
        for index in range(count):
            fact = cast(cython.int, members[index])
            members[index] = cast(ulonglong, self.facts.at(fact)[0]) << 32 | fact
        sort_words(members, count)

    def _bundle(
        self,
        objects: p_int,
        count: cython.int,
        members: p_ulonglong,
        facts: cython.int,
        bundle: Buffer,
    ) -> cython.int:
        stride = self.alphabet.stride
        bundle.size = 0
        bundle.push(count)
        bundle.pad(1 + facts * stride, 0)
        for index in range(facts):
            fact = self.facts.at(cast(cython.int, members[index]))
            target = bundle.ints + 1 + index * stride
            target[0] = fact[0]
            for slot in range(1, self.alphabet.arities.ints[fact[0]] + 1):
                if self.scope_slots.words[fact[0]] >> (slot - 1) & 1:
                    target[slot] = SCOPE
                else:
                    while objects[target[slot]] != fact[slot]:
                        target[slot] += 1
            # Sorted, so that the order of the facts in the files makes no difference.
            while bundle.ints + 1 < target and (target - stride)[0] == target[0]:
                before = target - stride
                if memcmp(before, target, stride * 4) < 0:
                    break
                for slot in range(1, stride):
                    before[slot], target[slot] = target[slot], before[slot]
                target = before
        return self.bundles.intern(bundle.ints, bundle.size)

    def _sort(self) -> cython.void:
        for anchor in range(self.objects):
            links = cast(p_Link, self.links.ints) + self.starts.ints[anchor]
            count = self.starts.ints[anchor + 1] - self.starts.ints[anchor]
            qsort(links, count, cython.sizeof(Link), _compare_links)
            for index in range(count - 2, -1, -1):
                link, after = links + index, links + index + 1
                if link.width == 1 and link.bundle == after.bundle and link.scope == after.scope:
                    link.run = after.run + 1

    def _summarise(self, outlines: Sequences, outline: Buffer, lasts: Buffer) -> cython.int:
        """Fill `spans`. Swapping twins, which have the same links, changes no fact and no key."""
        self.spans.pad(self.objects, 0)
        spans = cast(p_Span, self.spans.ints)
        for index in range(self.keys.size):
            spans[self.keys.ints[index]].twin = -1
        for anchor in range(self.objects):
            span = spans + anchor
            span.first, span.end = self.starts.ints[anchor], self.starts.ints[anchor + 1]
            span.scope = span.kind = -1
            outline.size = 0
            for index in range(span.first, span.end):
                link = cast(p_Link, self.links.ints) + index
                self.run_others.push(link.other)
                is_plain: bint = link.width <= 1 and link.run <= LONG_RUN
                span.scope = link.scope if is_plain and span.scope in (-1, link.scope) else MIXED
                if link.width == 0 and link.scope < 0:
                    span.kind = link.bundle
                fields = outline.add(3)
                fields[0], fields[1] = link.scope, link.bundle
                fields[2] = link.other if link.width else -1
            if span.twin == 0:
                number = outlines.intern(outline.ints, outline.size)
                lasts.pad(outlines.size, -1)
                span.twin, lasts.ints[number] = lasts.ints[number], anchor
        return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _insert(items: p_int, count: cython.int, item: cython.int) -> cython.int:
    """Add to a sorted set, and return its size."""
    place: cython.int = 0
    while place < count and items[place] < item:
        place += 1
    if place < count and items[place] == item:
        return count
    for index in range(count, place, -1):
        items[index] = items[index - 1]
    items[place] = item
    return count + 1


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _first_in_scope(
    links: p_Link, first: cython.int, end: cython.int, scope: cython.int
) -> cython.int:
    while first < end:
        middle: cython.int = first + (end - first) // 2
        if links[middle].scope < scope:
            first = middle + 1
        else:
            end = middle
    return first


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _compare_links(first: cython.p_const_void, second: cython.p_const_void) -> cython.int:
    one, two = cast(p_Link, first), cast(p_Link, second)
    order: cython.int = one.scope - two.scope or one.bundle - two.bundle or one.other - two.other
    return order
