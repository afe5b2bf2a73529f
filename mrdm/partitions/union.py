"""The different queries of several sites, and the global count of what lies inside them."""

from typing import Any

import cython
import numpy as np
from cython import Py_ssize_t, cast, ulonglong

from mrdm.results.queries import QuerySet

if not cython.compiled:
    from mrdm.kernel.alphabet import Alphabet
    from mrdm.kernel.buffers import Buffer
    from mrdm.kernel.canonical import Canonizer
    from mrdm.kernel.collector import Collector
    from mrdm.kernel.sequences import Sequences
    from mrdm.kernel.shelf import Shelf
    from mrdm.miner.counters import Counter


class Union:
    """Numbers queries up to renaming. `collector` has each once, with the tally first given."""

    def __init__(self, alphabet: Alphabet, tally_width: cython.int) -> None:
        self.codes = Sequences()
        self.spellings = Sequences()
        self.spelt = Buffer()
        self.canonizer = Canonizer(alphabet)
        self.collector = Collector(alphabet, tally_width)

    def add(self, queries: QuerySet) -> Any:
        """The number of each of these queries."""
        shelf: Shelf = Shelf(queries)
        numbers: Buffer = Buffer()
        with cython.nogil:
            for index in range(shelf.size):
                # Sites spell a query alike, so most need no canonical form of their own.
                spelling = self.spellings.intern(shelf.at(index), shelf.count(index) * shelf.stride)
                if spelling == self.spelt.size:
                    self.spelt.push(self._number(shelf, index))
                numbers.push(self.spelt.ints[spelling])
        return numbers.to_array()

    def _number(self, shelf: Shelf, index: cython.int) -> cython.int:
        count, known = shelf.count(index), self.codes.size
        self.canonizer.canonize(shelf.at(index), count, shelf.variables.ints[index])
        number = self.codes.intern(self.canonizer.code.ints, self.canonizer.code.size)
        if number == known:
            self.collector.add(self.canonizer.code.ints, count, shelf.tally(index))
        return number


class SiteCounter(Counter):
    """For a search over frozen queries that have the same number of variables.

    At each site, a query counts as much as the commonest query there that contains it. Key i has
    the rows from `starts[i]` to `starts[i + 1]` of `sites` and `tallies`. The keys of the diff-sets
    come first, and `shared` marks the queries of the union that every site has.

    Both kinds of keys are in order of size. So the first of a site's keys that contains a query is
    its closure there, which is why the sites, and the shared queries, can be the groups.
    """

    def __init__(self, union: Union, shared: Any, variables: cython.int, diff_keys: int) -> None:
        self.codes = union.codes
        self.shared = Buffer.of(shared)
        self.least_variables = variables
        self.first_below = diff_keys

    def set_tallies(self, starts: Any, sites: Any, tallies: Any) -> None:
        self.width = tallies.shape[1]
        self.site_count = sites.max() + 1
        self.starts = Buffer.of(starts)
        self.sites = Buffer.of(sites)
        # The count above the row, so that the best row of a site is a plain maximum.
        ranked = tallies.copy()
        ranked[:, 0] = tallies[:, 0] << 32 | np.arange(len(tallies))
        self.tallies = Buffer.of(ranked, np.int64)
        groups = np.bitwise_or.reduceat(1 << sites, np.delete(starts, -1))
        groups[self.first_below :] = 1 << int(self.site_count)
        self.groups = Buffer.of(groups, np.int64)

    def tally(self, keys: Buffer, code: Buffer, tally: Buffer) -> cython.int:
        number = self.codes.find(code.ints, code.size)
        if number >= 0 and self.shared.ints[number]:
            return False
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
        return True
