"""Run queries on data: for each, the keys that it covers."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mrdm.errors import LimitError
from mrdm.logic.relations import Relations
from mrdm.matching.covering import Intersector, Pieces, Prover, Untangler, transpose
from mrdm.matching.instance import Instance
from mrdm.matching.joining import FlatSubgoals, Join
from mrdm.matching.matcher import Matcher
from mrdm.matching.pack import Pack
from mrdm.matching.subgoals import Factoriser
from mrdm.queries.encoding import Encoding, encode, scope_slots
from mrdm.runtime.buffers import Buffer
from mrdm.runtime.chunks import Worker, hire, in_chunks, parts
from mrdm.storage.queries import QuerySet

# A piece that would make more, over all keys, is factorised and not listed by a pack.
BINDINGS_PER_FACT = 16


class Sparse(NamedTuple):
    """Line i has cells at the places `indexes[starts[i]:starts[i + 1]]`.

    They hold `values`, or 1 where that is empty.
    """

    starts: NDArray[np.int64]
    indexes: NDArray[np.int32]
    values: NDArray[np.float64]

    def buffers(self) -> list[Buffer]:
        return [Buffer.of(array, array.dtype) for array in self]

    def transposed(self, width: int) -> Sparse:
        return Sparse(*transpose(*self, width))

    def dense(self, first: int, end: int, width: int) -> NDArray[np.integer]:
        """The lines from `first` to `end`."""
        table = np.zeros((end - first, width), np.int64 if len(self.values) else np.int8)
        lines = np.repeat(np.arange(end - first), np.diff(self.starts[first : end + 1]))
        cells = slice(self.starts[first], self.starts[end])
        table[lines, self.indexes[cells]] = self.values[cells] if len(self.values) else 1
        return table


def coverage(
    queries: QuerySet, relations: Relations, *, counts: bool = False, jobs: int | None = None
) -> Sparse:
    """A line for each key, with its queries in order and, with `counts`, their answers."""
    encoding = encode(relations, 1)
    alphabet, distinct = queries.alphabet(), queries.header.language.distinct
    facts, scoped, keys = _facts_and_keys(queries, encoding)
    size, instance = len(encoding.keys), Instance.of(alphabet, facts, encoding.objects, scoped)
    fans, frequencies = instance.fans(), np.bincount(facts[:, 0], minlength=len(queries.labels))
    factoriser = Factoriser(queries, fans, counting=counts)
    most_bindings = BINDINGS_PER_FACT * len(facts) / max(size, 1)
    pieces = Pieces(queries, partial(Pack, alphabet, frequencies, fans), factoriser, most_bindings)
    for part in parts(0, len(queries)):
        pieces.add(*part)
    pieces.seal()
    subgoals = FlatSubgoals(factoriser, facts)

    def prover(pack: Pack, factorised: dict[int, int]) -> Prover:
        matcher = Matcher(pack, instance, distinct, counts)
        return Prover(matcher, Join(subgoals, counts), keys, Buffer.of(list(factorised.items())))

    held = _lines(lambda: prover(pieces.pack, pieces.factorised), size, jobs)
    cells = held.transposed(pieces.size).buffers()
    del held
    covered = _lines(lambda: Intersector(pieces, *cells), len(queries), jobs).transposed(size)
    if pieces.is_tangled:
        cells = covered.buffers()
        covered = _lines(lambda: Untangler(pieces, prover(pieces.wholes, {}), *cells), size, jobs)
    if covered.values.max(initial=0) >= 2**53:
        raise LimitError("a query has more than 2^53 answers for one key, too many to count")
    return covered


def _lines(make: Callable[[], Worker], count: int, jobs: int | None) -> Sparse:
    chunks = in_chunks(hire(make, jobs), 0, count)
    sizes, indexes, values = map(np.concatenate, zip(*chunks, strict=True))
    return Sparse(np.cumulative_sum(sizes, dtype=np.int64, include_initial=True), indexes, values)


def _facts_and_keys(
    queries: QuerySet, encoding: Encoding
) -> tuple[NDArray[np.int32], NDArray[np.intp], Buffer]:
    """The different facts that the queries can use, by scope, and each key's range of them."""
    stride = queries.literals.shape[1]
    used = np.unique(queries.literals[np.flatnonzero(np.bincount(queries.members)), 0]).tolist()
    numbers = {queries.labels[number]: number for number in used}
    renumbered = np.array([numbers.get(label, -1) for label in encoding.labels], np.int32)
    tables = [np.pad(table, [(0, 0), (0, stride - table.shape[1])]) for table in encoding.facts]
    facts = np.concatenate([np.empty((0, stride), np.int32), *tables])
    facts[:, 0] = renumbered[facts[:, 0]]
    facts = facts[facts[:, 0] >= 0]
    masks = scope_slots(queries.header.language.bias, queries.labels)
    columns = np.array([mask.bit_length() for mask in masks], np.intp)
    places = columns[facts[:, 0]]
    scopes = np.where(places > 0, facts[np.arange(len(facts)), places], -1)
    order = np.lexsort((*facts.T, scopes))
    facts, scopes = facts[order], scopes[order]
    is_new = np.diff(facts, axis=0, prepend=-1).any(axis=1)
    ranges = np.searchsorted(scopes[is_new], encoding.keys[:, :1] + [0, 1])
    return facts[is_new], columns, Buffer.of(np.column_stack([ranges, encoding.keys]))
