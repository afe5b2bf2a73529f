"""The few neighbours of a hub that stand for all of them as a query's last variable.

A last variable shows only its own properties and its links to the other variables. So it is enough
to take the neighbours that the rest of the answer touches, and one of each kind besides.
"""

import cython
from cython import Py_ssize_t, cast, p_int, p_ulonglong, ulonglong
from cython.cimports.mrdm.search.structs import p_Link, p_Span

if not cython.compiled:
    from mrdm.runtime.buffers import Buffer, sort_words
    from mrdm.search.network import Network


class Sampler:
    mark: ulonglong

    def __init__(self, network: Network) -> None:
        self.network = network
        self.objects = Buffer()
        self.marks = Buffer(8)
        self.sorted = Buffer(8)
        self.places = Buffer()

    def sample(self, run: p_Link, answer: p_int, variables: cython.int) -> cython.int:
        """Fill `objects` from a long run, or return False if that costs more than taking all."""
        spans = cast(p_Span, self.network.spans.ints)
        index: Py_ssize_t = run - cast(p_Link, self.network.links.ints)
        others: ulonglong = 0
        links: Py_ssize_t = 0
        for variable in range(variables):
            span = spans + answer[variable]
            if not span.first <= index < span.end:
                others |= cast(ulonglong, 1) << variable
                links += span.end - span.first
        if links > run.run:
            return False
        self.marks.pad(self.network.objects, 0)
        self.mark += 1
        self.objects.size = 0
        for variable in range(variables):
            if others >> variable & 1:
                self._add_neighbours(run, answer[variable], answer[0])
        members: p_ulonglong = self._by_kind(run)
        end = members + run.run
        while members < end:
            size = members[run.run]
            for place in range(cast(Py_ssize_t, size)):
                if self._add(cast(cython.int, members[place])):
                    break
            members += size
        return True

    def _add_neighbours(self, run: p_Link, anchor: cython.int, scope: cython.int) -> cython.int:
        bounds = cython.declare("int[4]")
        if self.network.in_run(run, anchor):
            self._add(anchor)
        for part in range(self.network.ranges(anchor, scope, bounds)):
            for index in range(bounds[2 * part], bounds[2 * part + 1]):
                link = cast(p_Link, self.network.links.ints) + index
                others = self.network.others(link)
                for position in range(link.width):
                    if self.network.in_run(run, others[position]):
                        self._add(others[position])
        return 0

    def _add(self, value: cython.int) -> cython.int:
        """Returns whether the object is new."""
        if self.marks.words[value] == self.mark:
            return False
        self.marks.words[value] = self.mark
        self.objects.push(value)
        return True

    def _by_kind(self, run: p_Link) -> p_ulonglong:
        """The run's objects, each below the bundle of its properties, sorted on first use.

        They are followed by as many words that say how many more are of the same kind.
        """
        links, count = cast(p_Link, self.network.links.ints), run.run
        self.places.pad(self.network.links.size, -1)
        place = self.places.ints + (run - links)
        if place[0] < 0:
            place[0] = self.sorted.size
            members = cast(p_ulonglong, self.sorted.add(2 * count))
            for index in range(count):
                span = cast(p_Span, self.network.spans.ints) + run[index].other
                kind: ulonglong = span.kind + 1
                members[index] = kind << 32 | run[index].other
            sort_words(members, count)
            members[2 * count - 1] = 1
            for index in range(count - 2, -1, -1):
                same: cython.bint = members[index] >> 32 == members[index + 1] >> 32
                members[count + index] = 1 + same * members[count + index + 1]
        start: Py_ssize_t = place[0]
        return self.sorted.words + start
