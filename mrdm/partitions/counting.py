"""The global count of what lies inside the queries of several sites."""

from typing import Any

import cython
import numpy as np
from cython import Py_ssize_t, cast, ulonglong
from cython.cimports.libc.string import memcpy

from mrdm.storage.queries import QuerySet

if not cython.compiled:
    from mrdm.queries.shelf import Shelf
    from mrdm.runtime.buffers import Buffer
    from mrdm.search.counters import Counter
    from mrdm.search.stocks import stock_of


class SiteCounter(Counter):
    """For a search over frozen queries that have the same number of variables.

    At each site, a query counts as much as the commonest query there that contains it. The keys of
    the diff-sets come first, then those that every site has, and both are in order of size. So the
    first of a site's keys that contains a query is its closure there, which is why the sites, and
    the shared keys, can be the groups.
    """

    def __init__(self, keys: QuerySet, diff_keys: cython.int) -> None:
        """A key keeps its tally unless it lies inside one of the diff-sets."""
        shelf: Shelf = Shelf(keys)
        self.width = shelf.tally_width
        self.least_variables = keys.variables.max()
        self.first_below = diff_keys
        self.sizes = Buffer.of(keys.sizes)
        self.merged = shelf.tallies
        for index in range(shelf.size):
            self.stocks.push_word(stock_of(shelf.at(index), shelf.count(index), shelf.stride))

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
        groups[self.first_below :] = 1 << int(self.site_count)
        self.groups = Buffer.of(groups, np.int64)

    def key_tallies(self) -> Any:
        """After the search: the global tally of each key."""
        return self.merged.to_array(np.int64).reshape(-1, self.width)

    def absorb(self, keys: Buffer, literals: cython.int, tally: Buffer) -> cython.int:
        """A query that lies inside a key of its own size is that key."""
        for index in range(keys.size):
            key: Py_ssize_t = keys.ints[index]
            if self.sizes.ints[key] == literals:
                self.tally(keys, tally)
                memcpy(self.merged.words + key * self.width, tally.words, self.width * 8)
                return True
        return False

    def tally(self, keys: Buffer, tally: Buffer) -> cython.int:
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
