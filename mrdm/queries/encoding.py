"""Relations as the search wants them: each fact is a label and a tuple of objects.

An object is a constant of one type, so variables of different types never meet.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mrdm.logic.labels import Label, label_of, sort_labels, variable_types
from mrdm.logic.language import MAX_VARS, Bias
from mrdm.logic.modes import Mode, Role
from mrdm.logic.relations import Relations, Table
from mrdm.queries.bounds import key_bounds

# With no more labels than this, the search finds the rare ones sooner than a bound would.
_FEW_LABELS = 200


class Encoding(NamedTuple):
    """`facts` are tables of rows: a label, one object per variable slot, and perhaps padding.

    `scope_slots` has, for each label, a bit for each variable slot of the scope's type.
    """

    labels: Sequence[Label]
    facts: list[Table]
    keys: Table
    objects: int
    scope_slots: list[int]


def encode(relations: Relations, min_count: int, max_vars: int = MAX_VARS) -> Encoding:
    """Labels that cannot reach `min_count` may be left out."""
    bias = relations.bias
    objects = _Objects(len(relations.constants))
    keys = objects.number(relations.keys, variable_types(bias.key))
    rows = {mode: table for mode, table in relations.tables.items() if variable_types(mode)}
    cells = {
        mode: objects.number(
            table[:, mode.positions(Role.INPUT, Role.OUTPUT)], variable_types(mode)
        )
        for mode, table in rows.items()
    }
    groups = {
        mode: _groups(table[:, mode.positions(Role.CONSTANT)]) for mode, table in rows.items()
    }
    if min_count > 1 and any(own.max(initial=0) > _FEW_LABELS for own in groups.values()):
        bounds = key_bounds(keys, cells, objects.count, max_vars - keys.shape[1])
        for mode, own in groups.items():
            common = np.bincount(own, bounds[mode])[own] >= min_count
            rows[mode], cells[mode] = rows[mode][common], cells[mode][common]
            groups[mode] = _ranks(own[common])
    found = {mode: _labels(mode, rows[mode], groups[mode], relations) for mode in rows}
    labels = sort_labels(bias, chain.from_iterable(found.values()))
    numbers = {label: number for number, label in enumerate(labels)}
    facts = [
        np.column_stack(
            [np.array([numbers[one] for one in own], np.int32)[groups[mode]], cells[mode]]
        )
        for mode, own in found.items()
    ]
    facts = [table[_order(table[:, 1])] for table in facts]
    return Encoding(labels, facts, keys, objects.count, scope_slots(bias, labels))


def scope_slots(bias: Bias, labels: Sequence[Label]) -> list[int]:
    scope_type = _scope_type(bias)
    return [
        sum(1 << slot for slot, name in enumerate(variable_types(label)) if name == scope_type)
        for label in labels
    ]


def _scope_type(bias: Bias) -> str | None:
    """The type of the first key variable, if no other variable can have it.

    Facts with a slot of that type are then filed under their key, like `atm(d1, ...)` under `d1`.
    """
    first, *others = variable_types(bias.key)
    outputs = {slot.name for mode in bias.modes for slot in mode.slots if slot.role is Role.OUTPUT}
    return None if first in outputs or first in others else first


def _groups(constants: Table) -> NDArray[np.intp]:
    """A number for each row, the same for the same constants."""
    groups = np.zeros(len(constants), np.intp)
    for column in constants.T:
        values = _ranks(column)
        groups = _ranks(groups * (values.max(initial=0) + 1) + values)
    return groups


def _labels(mode: Mode, rows: Table, groups: NDArray[np.intp], relations: Relations) -> list[Label]:
    samples = np.zeros(groups.max(initial=-1) + 1, np.intp)
    samples[groups] = np.arange(len(rows))
    constants = rows[samples][:, mode.positions(Role.CONSTANT)].tolist()
    return [label_of(mode, map(relations.constants.__getitem__, row)) for row in constants]


def _ranks(values: NDArray[np.integer]) -> NDArray[np.intp]:
    """Renumber from 0, keeping the order."""
    if values.max(initial=0) > 8 * len(values):
        return np.unique(values, return_inverse=True)[1]
    return np.take(np.cumsum(np.bincount(values) > 0) - 1, values)


def _order(values: NDArray[np.int32]) -> NDArray[np.int64]:
    """A stable argsort, by way of the much faster plain sort."""
    return np.sort(values.astype(np.int64) << 31 | np.arange(len(values))) & (2**31 - 1)


class _Objects:
    """Numbers new objects in the order of the known ones beside them.

    So the objects of one key lie together in memory, however the files order their facts.
    """

    def __init__(self, constants: int) -> None:
        self.count = 0
        self._numbers: dict[str, NDArray[np.int32]] = defaultdict(
            lambda: np.full(constants, -1, np.int32)
        )

    def number(self, table: Table, types: list[str]) -> Table:
        columns = [(self._numbers[name], table[:, index]) for index, name in enumerate(types)]
        for numbers, column in columns:
            if len(rows := np.flatnonzero(numbers[column] < 0)):
                beside = np.max([known[other[rows]] for known, other in columns], 0)
                unseen = column[rows[_order(beside)]]
                numbers[unseen] = np.arange(len(unseen))
                numbers[unseen] = self.count + _ranks(numbers[unseen])
                self.count = int(numbers[unseen].max()) + 1
        return np.column_stack([numbers[column] for numbers, column in columns])
