"""The facts, indexed by object.

Each object of a group has a link to it, and so has the group's scope. A link's bundle is its width
and, for each fact, the label and the position of the object in each slot: 0 for the link's own
object, then the others, or SCOPE.
"""

import cython
from cython import Py_ssize_t, bint, cast, p_int
from cython.cimports.libc.stdlib import qsort
from cython.cimports.libc.string import memcmp
from cython.cimports.mrdm.search.structs import LONG_RUN, MIXED, SCOPE, Link, Span, p_Link, p_Span

from mrdm.queries.encoding import Encoding

if not cython.compiled:
    from mrdm.queries.alphabet import Alphabet
    from mrdm.runtime.buffers import Buffer
    from mrdm.runtime.sequences import Sequences
    from mrdm.search.groups import Groups


class Network:
    """An object's links are sorted by scope, bundle and other object."""

    objects: cython.int

    def __init__(self, alphabet: Alphabet, encoding: Encoding) -> None:
        self.alphabet = alphabet
        self.objects = encoding.objects
        self.keys = Buffer.of(encoding.keys)
        self.groups = Groups(alphabet, encoding)
        self.bundles = Sequences()
        self.reverses = Buffer()  # of a bundle of width 1: the same facts from the other end, or -1
        self.starts = Buffer()
        self.crowds = Buffer()
        self.run_others = Buffer()  # each link's `other` again, packed for binary search
        self.spans = Buffer(cython.sizeof(Span))
        self.links = Buffer(cython.sizeof(Link))
        bundle: Buffer = Buffer()
        with cython.nogil:
            self._make_room()
            for group in range(self.groups.objects.size):
                self._link(group, bundle)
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
        """Whether the run that starts at `link` has the object. Looks from the smaller end."""
        if not link.other <= other <= link[link.run - 1].other:
            return False
        links, starts = cast(p_Link, self.links.ints), self.starts.ints
        reverse = self.reverses.ints[link.bundle]
        if reverse >= 0 and starts[other + 1] - starts[other] <= LONG_RUN:
            for index in range(starts[other], starts[other + 1]):
                back = links + index
                is_reverse: bint = back.bundle == reverse and back.scope == link.scope
                if is_reverse and starts[back.other] <= link - links < starts[back.other + 1]:
                    return True
            return False
        values: p_int = self.run_others.ints + (link - links)
        count: cython.int = link.run
        while count > 1:
            half: cython.int = count >> 1
            values += half * (values[half] <= other)
            count -= half
        found: bint = values[0] == other
        return found

    def _make_room(self) -> cython.int:
        """Leave each object's start one place further on, where `_link` moves it to its end."""
        self.starts.pad(self.objects + 2, 0)
        starts = self.starts.ints
        for number in range(self.groups.objects.size):
            group = self.groups.objects.at(number)
            for index in range(0 if group[0] >= 0 else 1, self.groups.objects.length(number)):
                starts[group[index] + 2] += 1
        for index in range(self.objects):
            starts[index + 2] += starts[index + 1]
        self.links.add(starts[self.objects + 1])
        return 0

    def _link(self, number: cython.int, bundle: Buffer) -> cython.int:
        view = cython.declare("int[66]")
        bundles = cython.declare("int[66]")
        group, length = self.groups.objects.at(number), self.groups.objects.length(number)
        starts = self.starts.ints
        for anchor in range(0 if group[0] >= 0 else 1, length):
            view[0] = group[anchor]
            width: cython.int = 0
            for index in range(1, length):
                if index != anchor:
                    width += 1
                    view[width] = group[index]
            link = cast(p_Link, self.links.ints) + starts[view[0] + 1]
            starts[view[0] + 1] += 1
            link.scope = group[0] if anchor else -1
            link.bundle = bundles[anchor] = self._bundle(number, view, width, bundle)
            link.width, link.run = width, 1
            link.other = view[width] if width <= 1 else self.crowds.size
            if width > 1:
                self.crowds.extend(view + 1, width)
        if self.reverses.size < self.bundles.size:
            self.reverses.pad(self.bundles.size, -1)
            if length == 3:
                self.reverses.ints[bundles[1]] = bundles[2]
                self.reverses.ints[bundles[2]] = bundles[1]
        return 0

    def _bundle(
        self, group: cython.int, objects: p_int, count: cython.int, bundle: Buffer
    ) -> cython.int:
        stride = self.alphabet.stride
        first, end = self.groups.ends.ints[group], self.groups.ends.ints[group + 1]
        bundle.size = 0
        target = bundle.add(1 + cast(Py_ssize_t, end - first) * stride)
        target[0] = count
        target += 1
        for member in range(first, end):
            fact = self.groups.fact(member)
            target[0] = fact[0]
            for slot in range(1, stride):
                position: cython.int = 0
                if self.groups.scope_slots.words[fact[0]] >> (slot - 1) & 1:
                    position = SCOPE
                elif slot <= self.alphabet.arities.ints[fact[0]]:
                    while objects[position] != fact[slot]:
                        position += 1
                target[slot] = position
            _settle(bundle.ints + 1, target, stride)
            target += stride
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
        outlines.expect(self.objects)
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
def _settle(first: p_int, last: p_int, stride: cython.int) -> cython.void:
    """Sort the last fact in among those of its label, so that the files' order does not matter."""
    while first < last and (last - stride)[0] == last[0]:
        before = last - stride
        if memcmp(before, last, stride * 4) < 0:
            break
        for slot in range(1, stride):
            before[slot], last[slot] = last[slot], before[slot]
        last = before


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
