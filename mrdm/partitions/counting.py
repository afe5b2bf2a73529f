"""The objectives of a merge and of an answer, which both search frozen queries.

    site 1: buys(A,tea), buys(A,jam)  3 keys      site 2: buys(A,tea), buys(A,pie)  2 keys

`buys(A,tea)` lies inside both, so it is closed in their union, with 3 + 2 keys.
"""

from typing import Any

import cython
import numpy as np
from cython import Py_ssize_t, cast, p_int, ulonglong
from cython.cimports.libc.string import memcpy
from cython.cimports.mrdm.runtime.bits import ONE

from mrdm.storage.header import Header
from mrdm.storage.queries import QuerySet

if not cython.compiled:
    from mrdm.queries.flat import FlatQueries
    from mrdm.runtime.buffers import Buffer
    from mrdm.search.objective import Counting, Objective


class Merging(Objective):
    """For a search over frozen queries that have the same number of variables.

    At each site, a query counts as much as the commonest query there that contains it. The keys of
    the diff-sets come first, then those that every site has, and both are in order of size. So the
    first of a site's keys that contains a query is its closure there, and is enough to tally it
    and to tell whether it is closed. `groups` has a bit for each site of a key, or one for all.
    """

    def __init__(self, keys: QuerySet, diff_keys: cython.int) -> None:
        """A key keeps its tally unless it lies inside one of the diff-sets."""
        flat: FlatQueries = FlatQueries(keys)
        self.width = flat.tally_width
        self.min_count, self.prunes = 1, True
        self.variables = keys.variables.max()
        self.diff_keys = diff_keys
        self.sizes = Buffer.of(keys.sizes)
        self.merged = flat.tallies
        self.label_counts = Buffer(8)
        for index in range(flat.size):
            self.label_counts.push_word(
                count_labels(flat.at(index), flat.count(index), flat.stride)
            )

    def set_tallies(self, starts: Any, sites: Any, tallies: Any) -> None:
        """Key i has the rows from `starts[i]` to `starts[i + 1]` of `sites` and `tallies`."""
        self.site_count = sites.max() + 1
        self.starts = Buffer.of(starts)
        self.sites = Buffer.of(sites)
        # The count above the row, so that the best row of a site is a plain maximum.
        ranked = tallies.copy()
        ranked[:, 0] = tallies[:, 0] << 32 | np.arange(len(tallies))
        self.tallies = Buffer.of(ranked, np.int64)
        groups = np.bitwise_or.reduceat(1 << sites, np.delete(starts, -1))
        groups[self.diff_keys :] = 1 << int(self.site_count)
        self.groups = Buffer.of(groups, np.int64)

    def key_tallies(self) -> Any:
        """After the search: the global tally of each key."""
        return self.merged.to_array(np.int64).reshape(-1, self.width)

    def enters(
        self, keys: Buffer, length: cython.int, variables: cython.int, scratch: Buffer
    ) -> cython.int:
        return keys.ints[0] < self.diff_keys

    def keeps(
        self, keys: Buffer, length: cython.int, variables: cython.int, tally: Buffer
    ) -> cython.int:
        if variables < self.variables or self.absorb(keys, length, tally):
            return False
        self._add_up(keys, tally)
        return True

    def absorb(self, keys: Buffer, length: cython.int, tally: Buffer) -> cython.int:
        """A query that lies inside a key of its own size is that key."""
        for index in range(keys.size):
            key: Py_ssize_t = keys.ints[index]
            if self.sizes.ints[key] == length:
                self._add_up(keys, tally)
                memcpy(self.merged.words + key * self.width, tally.words, self.width * 8)
                return True
        return False

    def _add_up(self, keys: Buffer, tally: Buffer) -> cython.int:
        tally.size = 0
        tally.pad(self.width + self.site_count, 0)
        sums, best = tally.words, tally.words + self.width
        for index in range(keys.size):
            key = keys.ints[index]
            for row in range(self.starts.ints[key], self.starts.ints[key + 1]):
                site = self.sites.ints[row]
                best[site] = max(best[site], self.tallies.words[row * self.width])
        for site in range(self.site_count):
            if best[site]:
                first: Py_ssize_t = cast(Py_ssize_t, cast(cython.uint, best[site])) * self.width
                sums[0] += best[site] >> 32
                for column in range(1, self.width):
                    value: ulonglong = self.tallies.words[first + column]
                    sums[column] += value
        return 0


class Answering(Counting):
    """Counts a site's own keys, for the queries that also hold in the frozen request after them."""

    def __init__(self, header: Header, classes: Any) -> None:
        Counting.__init__(self, header, classes, 2)
        self.own_keys, self.prunes = header.keys, True

    def enters(
        self, keys: Buffer, length: cython.int, variables: cython.int, scratch: Buffer
    ) -> cython.int:
        return keys.ints[0] < self.own_keys <= keys.ints[keys.size - 1]

    def keeps(
        self, keys: Buffer, length: cython.int, variables: cython.int, tally: Buffer
    ) -> cython.int:
        count: cython.int = keys.size
        while keys.ints[count - 1] >= self.own_keys:
            count -= 1
        self.add_up(keys.ints, count, tally)
        return True


def count_labels(literals: p_int, count: cython.int, stride: cython.int) -> ulonglong:
    """The number of literals of each label, modulo 16: up to 7, in four bits each."""
    counts: ulonglong = 0
    for index in range(count):
        shift: cython.int = 4 * (literals[index * stride] & 15)
        counts += ONE << shift if counts >> shift & 7 != 7 else 0
    return counts
