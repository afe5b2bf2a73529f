"""Queries with their counts, as arrays. Python objects are made only on demand."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from mrdm.logic.labels import Label, literal_of, variable_types
from mrdm.logic.literals import Literal
from mrdm.queries.alphabet import Alphabet
from mrdm.queries.batch import COUNT, FIRST_CLASS, KEY_SUM, Batch
from mrdm.runtime.sorting import stable_order
from mrdm.storage.header import Header
from mrdm.storage.segments import gather_segments


@dataclass(frozen=True, eq=False)
class QuerySet:
    """Query i is the key atom and the rows `members[starts[i]:starts[i + 1]]` of `literals`.

    `literals` and `tallies` are as in `mrdm.queries`, and `labels` in the order of `sort_labels`.
    Of the queries that cover the same keys, `features` marks the shortest. It is None where that is
    not known, as after a merge of files.
    """

    header: Header
    labels: Sequence[Label]
    literals: NDArray[np.int32]
    members: NDArray[np.int32]
    starts: NDArray[np.int64]
    variables: NDArray[np.int32]
    tallies: NDArray[np.int64]
    features: NDArray[np.bool_] | None = None

    @classmethod
    def of(cls, header: Header, labels: Sequence[Label], found: Batch) -> QuerySet:
        starts = np.cumulative_sum(found.sizes, dtype=np.int64, include_initial=True)
        return cls(
            header, labels, found.literals, found.members, starts, found.variables, found.tallies
        )

    @classmethod
    def gather(cls, header: Header, labels: Sequence[Label], batches: Sequence[Batch]) -> QuerySet:
        """Join what threads found: the fewest variables first, then literals, then most keys."""
        found = Batch(*map(np.concatenate, zip(*batches, strict=True)))
        first = offset = 0
        for batch in batches:
            found.members[first : first + len(batch.members)] += offset
            first, offset = first + len(batch.members), offset + len(batch.literals)
        queries = cls.of(header, labels, found).take(_order(found))
        return replace(queries, features=queries._shortest_per_keys())

    def __len__(self) -> int:
        return len(self.variables)

    @property
    def counts(self) -> NDArray[np.int64]:
        return self.tallies[:, COUNT]

    @property
    def class_counts(self) -> NDArray[np.int64]:
        """One column for each of the header's classes."""
        return self.tallies[:, FIRST_CLASS:]

    @property
    def sizes(self) -> NDArray[np.int64]:
        """The number of literals of each query, the key atom aside."""
        return np.diff(self.starts)

    @property
    def key_atom(self) -> Literal:
        key = self.header.language.bias.key
        return Literal(key.name, tuple(range(len(key.slots))))

    @cached_property
    def literal_objects(self) -> list[Literal]:
        """The rows of `literals`, as values."""
        return [literal_of(self.labels[row[0]], row[1:]) for row in self.literals.tolist()]

    @cached_property
    def literal_texts(self) -> list[str]:
        return list(map(str, self.literal_objects))

    @cached_property
    def _literal_types(self) -> list[dict[int, str]]:
        types = list(map(variable_types, self.labels))
        return [dict(zip(row[1:], types[row[0]], strict=False)) for row in self.literals.tolist()]

    @cached_property
    def _key_text(self) -> str:
        return str(self.key_atom)

    def alphabet(self) -> Alphabet:
        return Alphabet(self.header.language.bias, self.labels)

    def members_of(self, index: int) -> list[int]:
        members: list[int] = self.members[self.starts[index] : self.starts[index + 1]].tolist()
        return members

    def literals_of(self, index: int) -> tuple[Literal, ...]:
        """A query's literals, the key atom first."""
        return self.key_atom, *(self.literal_objects[member] for member in self.members_of(index))

    def texts_of(self, index: int) -> tuple[str, ...]:
        return self._key_text, *map(self.literal_texts.__getitem__, self.members_of(index))

    def types_of(self, index: int) -> tuple[str, ...]:
        """The type of each of a query's variables."""
        types = dict(enumerate(variable_types(self.header.language.bias.key)))
        for member in self.members_of(index):
            types.update(self._literal_types[member])
        return tuple(types[variable] for variable in range(len(types)))

    def take(self, indexes: NDArray[np.integer]) -> QuerySet:
        """These queries, in this order."""
        members, starts = gather_segments(self.members, self.starts, indexes)
        return replace(
            self,
            members=members,
            starts=starts,
            variables=self.variables.take(indexes),
            tallies=self.tallies.take(indexes, axis=0),
            features=None if self.features is None else self.features[indexes],
        )

    def relabelled(self, labels: Sequence[Label]) -> QuerySet:
        """The same queries, numbered by `labels`, which include ours."""
        numbers = {label: number for number, label in enumerate(labels)}
        literals = self.literals.copy()
        literals[:, 0] = np.array([numbers[label] for label in self.labels])[literals[:, 0]]
        return replace(self, labels=labels, literals=literals)

    def _shortest_per_keys(self) -> NDArray[np.bool_] | None:
        if not self.tallies[:, KEY_SUM].all():
            return None
        sums = self.tallies[:, KEY_SUM].copy()
        shortest = np.ones(len(self), bool)
        if np.diff(np.sort(sums)).all():
            return shortest
        order = np.argsort(sums)
        sums = sums.take(order)
        firsts = np.flatnonzero(np.diff(sums, prepend=~sums[0]))
        best = np.minimum.reduceat(self.sizes.take(order) << 32 | order, firsts)
        shortest[:] = False
        shortest[best & 0xFFFFFFFF] = True
        return shortest


def _order(found: Batch) -> NDArray[np.intp]:
    counts = found.tallies[:, COUNT]
    shape = found.variables * np.int64(found.sizes.max(initial=0) + 1) + found.sizes
    order = np.argsort(found.digests)
    return order.take(stable_order((shape * (counts.max(initial=0) + 1) - counts).take(order)))
