"""What happens to each connected closed query: it is kept, and combined with smaller pieces."""

import cython
from cython import Py_ssize_t, bint, cast, p_longlong, ulonglong
from cython.cimports.libc.string import memcpy
from cython.cimports.mrdm.runtime.bits import lowest_bit
from cython.cimports.mrdm.search.structs import p_Bits, p_Block, p_Item

if not cython.compiled:
    from mrdm.queries.collector import Collector
    from mrdm.runtime.buffers import Buffer
    from mrdm.search.blocks import key_ends
    from mrdm.search.combiner import Combiner
    from mrdm.search.frames import Stem, Table
    from mrdm.search.job import Job
    from mrdm.search.pieces import Catalog, Piece


class Reporter:
    """Fills `pieces` if the job collects those, and `collector` otherwise."""

    def __init__(self, job: Job, catalog: Catalog) -> None:
        self.job = job
        self.collector = Collector(job.alphabet, job.counter.width)
        self.pieces: list[Piece] = []
        self.combiner = Combiner(job, catalog, self.collector)
        self.combines = catalog.codes.size > 0
        self.piece = Piece()
        self.keys = Buffer()
        self.tally = Buffer(8)

    def report_stem(self, stem: Stem, code: Buffer) -> cython.int:
        self.piece.rows.size = 0
        for row in range(stem.row_ends.size - 1 if self._wants_rows(stem) else 0):
            self._add_row(stem, row)
        return self._report(stem, stem.keys, stem.literals, stem.variables, code)

    def report_item(
        self, stem: Stem, table: Table, item: p_Item, query: Table, code: Buffer
    ) -> cython.int:
        """Report the query whose answers are the rows of an item."""
        wants_rows = self._wants_rows(stem)
        self.piece.rows.size = 0
        self.keys.reserve(item.keys + 1)
        keys = self.keys.ints
        key: cython.int = -1
        count: Py_ssize_t = 0
        for index in range(item.first, item.end):
            extent = cast(p_Bits, table.extents.ints) + index
            block = cast(p_Block, table.blocks.ints) + extent.owner
            bits: ulonglong = extent.rows if wants_rows else key_ends(block, extent.rows)
            while bits:
                place: Py_ssize_t = 64 * cast(Py_ssize_t, block.number) + lowest_bit(bits)
                bits &= bits - 1
                before, key = key, stem.block_keys.ints[place]
                keys[count] = key
                count += key != before
                if wants_rows:
                    self._add_row(stem, stem.block_rows.ints[place])
        self.keys.size = count
        return self._report(stem, self.keys, query.literals, query.variables, code)

    def _wants_rows(self, stem: Stem) -> bint:
        has_room: bint = self.combines and stem.variables < self.job.max_vars
        is_piece: bint = stem.variables > self.job.alphabet.key_arity
        return is_piece and (has_room or self.job.collects_pieces)

    def _add_row(self, stem: Stem, row: Py_ssize_t) -> cython.int:
        arity = self.job.alphabet.key_arity
        source = stem.rows.ints + row * (1 + stem.variables)
        target = self.piece.rows.add(1 + stem.variables - arity)
        target[0] = source[0]
        memcpy(target + 1, source + 1 + arity, (stem.variables - arity) * 4)
        return 0

    def _report(
        self, stem: Stem, keys: Buffer, literals: Buffer, variables: cython.int, code: Buffer
    ) -> cython.int:
        wanted: bint = (
            not self.job.collects_pieces and variables >= self.job.counter.least_variables
        )
        count = code.size // self.job.alphabet.stride
        if wanted and not self.job.counter.absorb(keys, count, self.tally):
            self.job.counter.tally(keys, self.tally)
            self.collector.add(code.ints, count, cast(p_longlong, self.tally.words))
        if not self._wants_rows(stem):
            return 0
        self.piece.variables = stem.variables - self.job.alphabet.key_arity
        self.piece.literals.assign(literals)
        if self.combines:
            return self.combiner.combine(self.piece, keys)
        self.piece.code.assign(code)
        with cython.gil:
            self.pieces.append(self.piece.copy())
        return 0
