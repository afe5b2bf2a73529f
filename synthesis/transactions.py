"""The transactions of one source, as arrays."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

import numpy as np

from mrdm.errors import MrdmError
from synthesis.amounts import Int32s, Int64s, check_sums, rescaled
from synthesis.items import Item, positions, unite
from synthesis.kernels.totals import magnitude, sum_repeats

MAX_CELLS = 2**31 - 1


@dataclass(frozen=True, eq=False, repr=False)
class Transactions:
    """Transaction t has the cells from `starts[t]` up to `starts[t + 1]`, no item twice.

    Cell c holds the item `labels[items[c]]` and earns `utilities[c]` / 10 ** `scale`.
    """

    starts: Int64s
    items: Int32s
    utilities: Int64s
    labels: Sequence[Item]
    scale: int
    names: Mapping[Item, str] = field(default_factory=dict)
    notes: Sequence[str] = ()  # warnings of the reader, which may run far from the user

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __repr__(self) -> str:
        return f"<{len(self):,} transactions>"

    def split(self, parts: int) -> list[Transactions]:
        """Contiguous parts of equal length, with the spare transactions in the last."""
        if not 1 <= parts <= len(self):
            raise MrdmError(f"cannot split {len(self):,} transactions into {parts} parts")
        cuts = [*(part * (len(self) // parts) for part in range(parts)), len(self)]
        return [self._between(first, last) for first, last in pairwise(cuts)]

    def _between(self, first: int, last: int) -> Transactions:
        starts = self.starts[first : last + 1]
        cells = slice(starts[0], starts[-1])
        return replace(
            self,
            starts=starts - starts[0],
            items=self.items[cells],
            utilities=self.utilities[cells],
        )


def normalized(raw: Transactions, where: str) -> Transactions:
    """Check that sums fit, and add up the repeats of an item. This overwrites `raw`."""
    if len(raw.items) > MAX_CELLS:
        raise MrdmError(f"{where}: more than {MAX_CELLS:,} sold items; make it two sources")
    check_sums(magnitude(raw.utilities), raw.scale, where)
    cells = sum_repeats(raw.starts, raw.items, raw.utilities, len(raw.labels))
    return replace(raw, items=raw.items[:cells], utilities=raw.utilities[:cells])


def pool(sources: Sequence[Transactions]) -> Transactions:
    """The transactions of all `sources` as one source."""
    where = "the pooled sources"
    labels = unite(source.labels for source in sources)
    codes = positions((source.labels for source in sources), labels)
    items = np.concatenate([code[each.items] for code, each in zip(codes, sources, strict=True)])
    starts = np.concatenate([[0], *(np.diff(source.starts) for source in sources)]).cumsum()
    utilities, scale = rescaled([s.utilities for s in sources], [s.scale for s in sources], where)
    names = {item: name for source in sources for item, name in source.names.items()}
    return normalized(Transactions(starts, items, utilities, labels, scale, names), where)
