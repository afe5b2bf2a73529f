"""Itemsets with their utilities, kept in arrays until someone asks for one."""

from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import pairwise
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
lazy import pandas as pd

from synthesis.amounts import Amount, Int32s, Int64s, amount, amounts, rescaled
from synthesis.items import Item, positions, unite, united_names
from synthesis.kernels.ordering import Sorter

BLOCK = 2**14


@dataclass(frozen=True, eq=False, repr=False)
class Itemsets:
    """Iterating gives (items, utility) pairs, and a slice or an index array gives `Itemsets`.

    Itemset i is the `sizes[i]` codes from `items[starts[i]]` on, in ascending order, and earns
    `units[i]` / 10 ** `scale`. A code is a position in `labels`, which is sorted.
    """

    starts: Int64s
    sizes: Int32s
    items: NDArray[np.int32 | np.uint8]
    units: Int64s
    labels: Sequence[Item]
    scale: int
    names: Mapping[Item, str] = field(default_factory=dict)
    counts: Int64s | None = None  # of transactions; not known for patterns from a file

    def __len__(self) -> int:
        return len(self.sizes)

    def __repr__(self) -> str:
        return f"<{len(self):,} itemsets>"

    def __getitem__(self, which: slice | NDArray[Any]) -> Self:
        return replace(self, **{name: self._taken(which, name) for name in self._columns()})

    def _columns(self) -> list[str]:
        return ["starts", "sizes", "units", *([] if self.counts is None else ["counts"])]

    def _taken(self, which: slice | NDArray[Any], name: str) -> Any:
        return np.ascontiguousarray(getattr(self, name)[which])

    def __iter__(self) -> Iterator[tuple[tuple[Item, ...], Amount]]:
        utilities = (amount(units, self.scale) for units in self.units.tolist())
        return zip(self.spelled(self.labels), utilities, strict=True)

    def spelled(self, labels: Sequence[Any]) -> Iterator[tuple[Any, ...]]:
        """Each itemset, with `labels[code]` in place of each code."""
        table = np.array(labels, object)
        for block in self.blocks():
            flat = tuple(table[block.codes()].tolist())
            for start, end in pairwise([0, *block.sizes.cumsum().tolist()]):
                yield flat[start:end]

    def blocks(self) -> Iterator[Self]:
        return (self[start : start + BLOCK] for start in range(0, len(self), BLOCK))

    def codes(self) -> Int32s:
        """The codes of all itemsets, one after another."""
        shift = np.repeat(self.starts - starts_of(self.sizes), self.sizes)
        return self.items[shift + np.arange(len(shift))].astype(np.int32, copy=False)

    def with_names(self, names: Mapping[Item, str]) -> Self:
        """The same itemsets, shown and exported with these names for their items."""
        return replace(self, names={**self.names, **names})

    def shown_labels(self) -> list[Item]:
        return [self.names.get(item) or item for item in self.labels]

    def to_frame(self) -> pd.DataFrame:
        """The columns `itemset`, `utility` (int or Decimal), `names` if any, and `count`."""
        frame = self.frame_with({"utility": amounts(self.units, self.scale)})
        return frame if self.counts is None else frame.assign(count=self.counts)

    def frame_with(self, columns: Mapping[str, Any]) -> pd.DataFrame:
        table = {"itemset": pd.Series(list(self.spelled(self.labels)), dtype=object), **columns}
        if self.names:
            table["names"] = list(self.spelled(self.shown_labels()))
        return pd.DataFrame(table)

    def ranked(self, threads: int) -> Self:
        order, names = self.ranking(self.units, threads), self._columns()
        with ThreadPoolExecutor(threads) as pool:
            columns = pool.map(partial(self._taken, order), names)
        return replace(self, **dict(zip(names, columns, strict=True)))

    def ranking(self, scores: Int64s, threads: int = 1) -> Int64s:
        """The indexes of the itemsets by falling score, then by size, then by items."""
        sorter, keys = Sorter(self, scores), np.empty(len(self), np.int64)
        cuts = np.arange(0, len(self), max(BLOCK, len(self) // threads + 1))
        with ThreadPoolExecutor(threads) as pool:
            list(pool.map(sorter.write_keys, np.split(keys, cuts[1:]), cuts))
            keys.sort()
            ties = keys.searchsorted(keys[cuts[1:]] >> sorter.index_bits << sorter.index_bits)
            list(pool.map(sorter.settle, np.split(keys, ties)))
        return keys


def starts_of(sizes: Int32s) -> Int64s:
    starts: Int64s = sizes.cumsum(dtype=np.int64) - sizes
    return starts


def identify(itemsets: Itemsets) -> tuple[Int64s, Int64s]:
    """Number the different itemsets. Returns each one's number, and where each number first is."""
    salt = np.random.default_rng(0).integers(2**40, size=len(itemsets.labels))
    hashes = [np.add.reduceat(salt[b.codes()], starts_of(b.sizes)) for b in itemsets.blocks()]
    keys = np.concatenate([np.empty(0, np.int64), *hashes])
    order = itemsets.ranking(keys)
    fresh = ~Sorter(itemsets, keys).repeats(order)
    numbers = np.empty_like(order)
    numbers[order] = fresh.cumsum() - 1
    return numbers, np.minimum.reduceat(order, np.flatnonzero(fresh))


def concatenate(parts: Sequence[Itemsets]) -> Itemsets:
    """The itemsets of all `parts`, in order, over one vocabulary and at one scale."""
    labels = unite(part.labels for part in parts)
    codes = positions((part.labels for part in parts), labels)
    recoded = (
        code[block.codes()]
        for code, part in zip(codes, parts, strict=True)
        for block in part.blocks()
    )
    items = np.concatenate([np.empty(0, np.int32), *recoded])
    sizes = np.concatenate([part.sizes for part in parts])
    units, scale = rescaled([p.units for p in parts], [p.scale for p in parts], "the patterns")
    names = united_names(part.names for part in parts)
    return Itemsets(starts_of(sizes), sizes, items, units, labels, scale, names)
