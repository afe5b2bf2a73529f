"""The values that a variable of each type can take, found outwards from the keys."""

from collections import defaultdict
from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from mrdm.errors import LimitError
from mrdm.logic.facts import unique_rows
from mrdm.logic.modes import VARIABLE, Mode, Role
from mrdm.logic.relations import Table

MAX_ROWS = 20_000_000

_VALUE = (1 << 32) - 1


class Reach:
    """For each type, sorted pairs of an owner and a value, each packed in one number.

    With `per_key`, the owner is the key that reaches the value, so that a rule with two inputs is
    called only on values that can meet in one answer. Otherwise there is just one owner.
    """

    def __init__(self, key: Mode, keys: Table, *, per_key: bool) -> None:
        self._owners = np.arange(len(keys) if per_key else 1, dtype=np.int64)
        self._pairs: dict[str, NDArray[np.int64]] = defaultdict(lambda: np.empty(0, np.int64))
        for slot, column in zip(key.slots, keys.T, strict=True):
            self._add(slot.name, self._owners << 32 | column)

    def step(self, tables: Mapping[Mode, Table]) -> bool:
        """Add the values that one more literal binds, and tell whether there were any."""
        found = [item for mode, table in tables.items() for item in self._outputs(mode, table)]
        return any([self._add(name, pairs) for name, pairs in found])  # noqa: C419

    def inputs(self, mode: Mode) -> Table:
        """The different tuples that the mode's `+` arguments can take."""
        owners, columns = self._owners, list[NDArray[np.int64]]()
        for position in mode.positions(Role.INPUT):
            pairs = self._pairs[mode.slots[position].name]
            left, right = join(owners, pairs >> 32, mode)
            owners = owners[left]
            columns = [*(column[left] for column in columns), pairs[right] & _VALUE]
        if not columns:
            return np.empty((1, 0), np.int32)
        return unique_rows(np.column_stack(columns).astype(np.int32))

    def _outputs(self, mode: Mode, table: Table) -> list[tuple[str, NDArray[np.int64]]]:
        inputs, found = mode.positions(Role.INPUT), []
        if not mode.positions(Role.OUTPUT):
            return []
        for anchor in inputs[:1] or mode.positions(*VARIABLE):
            pairs = self._pairs[mode.slots[anchor].name]
            ranked = table[np.argsort(table[:, anchor])]
            left, right = join(pairs & _VALUE, ranked[:, anchor], mode)
            owners = pairs[left] & ~_VALUE
            for position in inputs[1:]:
                known = self._pairs[mode.slots[position].name]
                kept = np.isin(owners | ranked[right, position], known)
                owners, right = owners[kept], right[kept]
            for position in mode.positions(Role.OUTPUT):
                found.append((mode.slots[position].name, owners | ranked[right, position]))
        return found

    def _add(self, name: str, pairs: NDArray[np.int64]) -> bool:
        before = len(self._pairs[name])
        merged = np.sort(np.concatenate([self._pairs[name], pairs]))
        self._pairs[name] = merged[np.diff(merged, prepend=-1) != 0]
        return len(self._pairs[name]) > before


def join(
    values: NDArray[np.integer], ranked: NDArray[np.integer], mode: object
) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The pairs of positions at which `values` and the sorted `ranked` are equal."""
    starts = ranked.searchsorted(values, "left")
    counts = ranked.searchsorted(values, "right") - starts
    if counts.sum() > MAX_ROWS:
        raise LimitError(
            f"the inputs of the rules come to more than {MAX_ROWS:,} tuples at {mode}. Lower "
            "--max-vars, or start each rule with goals on facts that bind its + arguments"
        )
    left = np.repeat(np.arange(len(values)), counts)
    return left, np.arange(len(left)) + np.repeat(starts - (np.cumsum(counts) - counts), counts)
