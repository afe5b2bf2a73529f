"""With few items left, one table gives every itemset below a prefix, faster than branching.

    prefix 3, a:1 b:2                {}   {a}   {b}   {a, b}
    prefix 5, a:4          ->         8    13     5        6

Each row goes to the entry of its own items. Then, item by item, an entry with the item is added
to the entry without it, and takes the item's utility into its own.
"""

import cython
from cython import cast, p_longlong, pointer
from cython.cimports.mrdm.runtime.bits import bit_count
from cython.cimports.synthesis.kernels.structures import Cell, Row, Sums

if not cython.compiled:
    from mrdm.runtime.buffers import Buffer
    from synthesis.kernels.projection import Rows
    from synthesis.kernels.selection import Prefix, Selector


class Subsets:
    """An entry holds a utility, a count, and each item's utility. Item i is that of `sums[i]`."""

    def __init__(self, items: cython.int) -> None:
        self.places, self.table, self.all = Buffer(), Buffer(8), Prefix()
        self.places.pad(items, 0)  # of each item's utility in an entry, or 0
        self.bits = Buffer()

    def add_up(self, rows: Rows, sums: pointer[Sums], items: cython.int) -> cython.int:
        width: cython.int = items + 2
        self.table.size = 0
        self.table.pad(width << items, 0)
        table, places = cast(p_longlong, self.table.words), self.places.ints
        for index in range(items):
            places[sums[index].item] = index + 2
        for number in range(rows.rows.size):
            row: Row = cast(pointer[Row], rows.rows.ints)[number]
            cells = cast(pointer[Cell], rows.cells.ints) + row.start
            held: cython.int = 0
            for position in range(row.size):
                held |= 1 << places[cells[position].item]
            entry = table + (held >> 2) * width
            utility: cython.longlong = entry[0] + row.prefix
            for position in range(row.size):
                entry[places[cells[position].item]] += cells[position].utility
            entry[0] = utility  # the dropped items went here
            entry[1] += row.count
        for index in range(items - 1, -1, -1):
            places[sums[index].item] = 0
            bit: cython.int = 1 << index
            subset: cython.int = bit
            while subset < 1 << items:
                entry, without = table + subset * width, table + (subset - bit) * width
                if entry[1]:
                    for column in range(index + 2):
                        without[column] += entry[column]
                    entry[0] += entry[index + 2]
                subset = (subset + 1) | bit
        return 0

    def report(
        self, prefix: Prefix, sums: pointer[Sums], items: cython.int, selector: Selector
    ) -> cython.int:
        """Report the prefix with each wanted subset of two items or more."""
        self.all.codes.assign(prefix.codes)
        for index in range(items):
            self.all.add(selector.codes.ints[sums[index].item])
        codes, count = self.all.codes.ints, self.all.codes.size
        self.bits.size = 0
        self.bits.pad(count, 0)
        bits = self.bits.ints  # of each code in a subset; none for the prefix's
        for index in range(items):
            code: cython.int = selector.codes.ints[sums[index].item]
            for position in range(count):
                bits[position] |= 1 << index if codes[position] == code else 0
        for subset in range(3, cast(cython.int, 1 << items)):
            entry = cast(p_longlong, self.table.words) + subset * (items + 2)
            if entry[0] < selector.threshold or not subset & (subset - 1):
                continue
            size: cython.int = prefix.codes.size + bit_count(subset)
            if selector.wants(size, entry[0], entry[1]):
                out = selector.report(size, entry[0], entry[1])
                for position in range(count):
                    out[0] = codes[position]
                    out += not bits[position] & ~subset
        return 0
