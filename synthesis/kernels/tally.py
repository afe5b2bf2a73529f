"""A prefix's sums: one for the prefix itself, then one for each item that could join it.

    prefix 3, a:1 b:2                   utility  local  subtree  count
    prefix 5, a:4          ->   itself        8     15               2
                                a            13     15        0      2
                                b             5      6        6      1

`local` and `subtree` are EFIM's two bounds. They all add up over sources.
"""

import cython
from cython import bint, cast, longlong, pointer, sizeof
from cython.cimports.synthesis.kernels.structures import ITSELF, Cell, Row, Sums

if not cython.compiled:
    from mrdm.runtime.buffers import Buffer
    from synthesis.kernels.projection import Rows


class Tally:
    def __init__(self, items: cython.int, closed: bint) -> None:
        self.closed = closed
        self._bins, self.touched = Buffer(sizeof(Sums)), Buffer()
        self._bins.pad(items + 1, 0)
        self.bins = cast(pointer[Sums], self._bins.ints) + 1  # ITSELF comes before item 0
        self.touched.reserve(items + 1)

    def add_rows(self, rows: Rows, first: cython.int, last: cython.int) -> cython.void:
        bins, touched = self.bins, self.touched.ints
        seen: cython.Py_ssize_t = self.touched.size
        for index in range(first, last):
            row: Row = cast(pointer[Row], rows.rows.ints)[index]
            cells = cast(pointer[Cell], rows.cells.ints) + row.start
            shortest: cython.int = max(row.missing - 1, 0 if self.closed else 1)
            whole: longlong = max(row.prefix + row.rest, 0)
            bins[ITSELF].utility += row.prefix
            bins[ITSELF].local += whole
            bins[ITSELF].cells += row.size + row.skipped + 1
            bins[ITSELF].count += row.count
            earlier: longlong = row.prefix
            for position in range(row.size):
                utility: longlong = cells[position].utility
                sums = bins + cells[position].item
                touched[seen] = cells[position].item
                seen += sums[0].count == 0
                sums[0].utility += row.prefix + utility
                sums[0].local += whole
                sums[0].subtree += max(earlier + utility, 0) if position >= shortest else 0
                sums[0].cells += row.size + row.skipped if self.closed else position + 1
                sums[0].count += row.count
                earlier += max(utility, 0)
            for position in range(row.size, row.size + row.skipped):
                touched[seen] = cells[position].item
                seen += bins[cells[position].item].count == 0
                bins[cells[position].item].count += row.count
        self.touched.size = seen

    def add_sums(self, sums: pointer[Sums]) -> cython.void:
        total = self.bins + sums[0].item
        self.touched.ints[self.touched.size] = sums[0].item
        self.touched.size += total[0].count == 0 and sums[0].item != ITSELF
        total[0].utility += sums[0].utility
        total[0].local += sums[0].local
        total[0].subtree += sums[0].subtree
        total[0].cells += sums[0].cells
        total[0].count += sums[0].count

    def drain(
        self, node: cython.int, threshold: longlong, min_count: longlong, out: Buffer
    ) -> cython.int:
        """Move to `out` the sums of the prefix, of the items that can still be in a result, and of
        the skipped items that all its transactions hold. Returns how many those are."""
        out.reserve(out.size + self.touched.size + 1)
        kept = cast(pointer[Sums], out.ints) + out.size
        count: cython.int = 0
        for index in range(-1, self.touched.size):
            item: cython.int = ITSELF if index < 0 else self.touched.ints[index]
            sums = self.bins + item
            kept[count] = sums[0]
            kept[count].node, kept[count].item = node, item
            if index >= 0 and sums[0].cells:
                count += (sums[0].local >= threshold) & (sums[0].count >= min_count)
            else:
                count += sums[0].count == kept[0].count
            sums[0].utility = sums[0].local = sums[0].subtree = sums[0].cells = sums[0].count = 0
        out.size += count
        self.touched.size = 0
        return count
