"""A task, and candidate clauses with the keys that they cover."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from mrdm.discovery.keysets import BITS, KEYS, NAME, SIZE, KeySets
from mrdm.search.objective import key_numbers
from mrdm.storage.queries import QuerySet

type Bits = NDArray[np.uint64]
type Mask = NDArray[np.bool_]
type Chosen = tuple[int, ...]
"""A theory, as the places of its clauses in a pool."""

_EXACT_WEIGHT = 10_000


def packed(masks: Mask) -> Bits:
    """Along the last axis, as `KeySets` has them."""
    padding = [(0, 0)] * (masks.ndim - 1) + [(0, -masks.shape[-1] % 64)]
    return np.ascontiguousarray(np.packbits(np.pad(masks, padding), -1, "little")).view("<u8")


def unpacked(bits: Bits, keys: int) -> Mask:
    return np.unpackbits(bits.astype("<u8").view(np.uint8), -1, keys, "little").view(bool)


def counts(bits: Bits) -> NDArray[np.int64]:
    return np.asarray(np.bitwise_count(bits).sum(-1, dtype=np.int64))


@dataclass(frozen=True, eq=False)
class Task:
    """Which keys a theory should cover, and which not. Others make no difference.

    In an `exact` task no clause may cover a negative, and a positive is worth any clause.
    """

    positives: Mask
    negatives: Mask
    exact: bool = False
    max_clauses: int | None = None

    @property
    def weight(self) -> int:
        """What an error costs."""
        return _EXACT_WEIGHT if self.exact else 1

    @cached_property
    def bits(self) -> tuple[Bits, Bits]:
        return packed(self.positives), packed(self.negatives)

    def on(self, keys: NDArray[np.intp]) -> Task:
        return replace(self, positives=self.positives[keys], negatives=self.negatives[keys])

    def beyond(self, covered: Mask) -> Task:
        """What is left to further clauses."""
        return replace(
            self, positives=self.positives & ~covered, negatives=self.negatives & ~covered
        )

    def errors(self, covered: Mask) -> Mask:
        return np.where(covered, self.negatives, self.positives)


@dataclass
class Pool:
    """Clause i covers `sets[i]`, and its body is query `places[i, 1]` of `sources[places[i, 0]]`.

    Clauses keep their places as others are added.
    """

    sets: KeySets
    sources: list[QuerySet] = field(default_factory=list)
    places: NDArray[np.intp] = field(default_factory=lambda: np.empty((0, 2), np.intp))

    def __len__(self) -> int:
        return len(self.places)

    @property
    def sizes(self) -> NDArray[np.int64]:
        """With the head."""
        return self.sets.lengths + 1

    def body(self, clause: int) -> QuerySet:
        return self.sources[int(self.places[clause, 0])].take(self.places[clause, 1:])

    def covered(self, chosen: Sequence[int]) -> Mask:
        return unpacked(np.bitwise_or.reduce(self.sets.bits[list(chosen)]), self.sets.keys)

    def cost(self, chosen: Chosen, task: Task) -> int:
        errors = task.errors(self.covered(chosen)).sum()
        return int(self.sizes[list(chosen)].sum() + task.weight * errors)

    def scores(self, task: Task) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """For each clause by itself: its positives, and what its literals and negatives cost."""
        hits, misses = (counts(self.sets.bits & own) for own in task.bits)
        return hits, self.sizes + task.weight * misses

    def useful(self, task: Task) -> Mask:
        """Which clauses could pay in some theory. Others may have taken their negatives."""
        hits, costs = self.scores(task)
        return (costs == self.sizes) & (hits > 0) if task.exact else hits > self.sizes

    def add(self, queries: QuerySet, rows: NDArray[np.uint64]) -> NDArray[np.intp]:
        """Return each query's place, or that of a clause with its keys that is no larger."""
        known = len(self)
        heads = np.concatenate([self.sets.rows[:, :BITS], rows[:, :BITS]])
        order = np.lexsort([heads[:, SIZE], heads[:, NAME]])
        _, firsts, groups = np.unique(heads[order, NAME], return_index=True, return_inverse=True)
        best = np.empty(len(heads), np.intp)
        best[order] = order[firsts][groups]
        new = np.unique(best[best >= known])
        if len(new):
            own = np.column_stack([np.full(len(new), len(self.sources)), np.arange(len(new))])
            self.sets = KeySets(self.sets.keys, np.concatenate([self.sets.rows, rows[new - known]]))
            self.places = np.concatenate([self.places, own])
            self.sources = [*self.sources, queries.take(new - known)]
        best = best[known:]
        return np.where(best < known, best, known + np.searchsorted(new, best))

    def on(self, keys: NDArray[np.intp]) -> Pool:
        """The same clauses, for just these keys."""
        masks = unpacked(self.sets.bits, self.sets.keys)[:, keys]
        return replace(self, sets=KeySets(len(keys), key_rows(masks, self.sets.sizes)))


def key_rows(masks: Mask, sizes: NDArray[np.int64]) -> NDArray[np.uint64]:
    """Rows of `KeySets`, named as the search names them."""
    numbers, bits = key_numbers(masks.shape[1]), packed(masks)
    rows = np.empty((len(masks), BITS + bits.shape[1]), np.uint64)
    rows[:, NAME] = np.array([numbers[mask].sum() for mask in masks], np.uint64)
    rows[:, KEYS], rows[:, SIZE], rows[:, BITS:] = counts(bits), sizes, bits
    return rows
