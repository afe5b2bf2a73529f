"""The different queries of several sites.

`parent(A,B), owns(A,C)` from one site and `owns(A,B), parent(A,C)` from another get one number.
"""

from typing import Any

import cython

from mrdm.storage.queries import QuerySet

if not cython.compiled:
    from mrdm.queries.alphabet import Alphabet
    from mrdm.queries.canonical import Canonizer
    from mrdm.queries.collector import Collector
    from mrdm.queries.flat import FlatQueries
    from mrdm.runtime.buffers import Buffer
    from mrdm.runtime.sequences import Sequences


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
        flat: FlatQueries = FlatQueries(queries)
        numbers: Buffer = Buffer()
        with cython.nogil:
            for index in range(flat.size):
                # Sites spell a query alike, so most need no canonical form of their own.
                spelling = self.spellings.intern(flat.at(index), flat.count(index) * flat.stride)
                if spelling == self.spelt.size:
                    self.spelt.push(self._number(flat, index))
                numbers.push(self.spelt.ints[spelling])
        return numbers.to_array()

    def _number(self, flat: FlatQueries, index: cython.int) -> cython.int:
        count, known = flat.count(index), self.codes.size
        self.canonizer.canonize(flat.at(index), count, flat.variables.ints[index])
        number = self.codes.intern(self.canonizer.code.ints, self.canonizer.code.size)
        if number == known:
            self.collector.add(self.canonizer.code.ints, count, flat.tally(index))
        return number
