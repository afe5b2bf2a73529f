"""Relations as the search wants them: each fact is a label and a tuple of objects.

An object is a constant of one type, so variables of different types never meet.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mrdm.logic.labels import Label, label_of, sort_labels, variable_types
from mrdm.logic.language import Bias
from mrdm.logic.modes import Mode, Role
from mrdm.relations import Relations, Table


class Encoding(NamedTuple):
    """`facts` are tables of rows: a label, one object per variable slot, and perhaps padding.

    `scope_slots` has, for each label, a bit for each variable slot of the scope's type.
    """

    labels: Sequence[Label]
    facts: list[Table]
    keys: Table
    objects: int
    scope_slots: list[int]


def encode(relations: Relations, min_count: int) -> Encoding:
    bias = relations.bias
    scope_type = _scope_type(bias)
    objects = _Objects(len(relations.constants))
    keys = objects.number(relations.keys, variable_types(bias.key))
    # A fact that names a scope serves only the keys with that scope.
    most_keys = np.bincount(keys[:, 0], minlength=1).max(initial=1)
    found = []
    for mode, table in relations.tables.items():
        least_rows = -(-min_count // most_keys) if scope_type in variable_types(mode) else 1
        if variable_types(mode):
            found.append((mode, *_label_rows(mode, table, relations, least_rows)))
    labels = sort_labels(bias, (label for _, own, _, _ in found for label in own))
    numbers = {label: number for number, label in enumerate(labels)}
    facts = []
    for mode, own, row_labels, rows in found:
        columns = [index for index, slot in enumerate(mode.slots) if slot.is_variable]
        label_column = np.array([numbers[label] for label in own], np.int32)[row_labels]
        cells = objects.number(rows[:, columns], variable_types(mode))
        facts.append(np.column_stack([label_column, cells]))
    return Encoding(labels, facts, keys, objects.count, scope_slots(bias, labels))


def scope_slots(bias: Bias, labels: Sequence[Label]) -> list[int]:
    scope_type = _scope_type(bias)
    return [
        sum(1 << slot for slot, name in enumerate(variable_types(label)) if name == scope_type)
        for label in labels
    ]


def matching_rows(mode: Mode, table: Table, relations: Relations) -> NDArray[np.bool_]:
    """The rows that have the mode's fixed constants."""
    matches = np.ones(len(table), bool)
    for index, slot in enumerate(mode.slots):
        if slot.role is Role.FIXED:
            present = np.unique(table[:, index]).tolist()
            wanted = [number for number in present if relations.constants[number] == slot.name]
            matches &= np.isin(table[:, index], wanted)
    return matches


def _scope_type(bias: Bias) -> str | None:
    """The type of the first key variable, if no other variable can have it.

    Facts with a slot of that type are then filed under their key, like `atm(d1, ...)` under `d1`.
    """
    first, *others = variable_types(bias.key)
    outputs = {slot.name for mode in bias.modes for slot in mode.slots if slot.role is Role.OUTPUT}
    return None if first in outputs or first in others else first


def _label_rows(
    mode: Mode, table: Table, relations: Relations, least_rows: int
) -> tuple[list[Label], NDArray[np.intp], Table]:
    """The labels with enough rows, the label of each of their rows, and those rows."""
    rows = table[matching_rows(mode, table, relations)]
    columns = [index for index, slot in enumerate(mode.slots) if slot.role is Role.CONSTANT]
    groups = np.zeros(len(rows), np.intp)
    for column in columns:
        values = _ranks(rows[:, column])
        groups = _ranks(groups * (values.max(initial=0) + 1) + values)
    common = np.bincount(groups)[groups] >= least_rows
    if not common.all():
        rows, groups = rows[common], _ranks(groups[common])
    samples = np.zeros(groups.max(initial=-1) + 1, np.intp)
    samples[groups] = np.arange(len(rows))
    spell = relations.constants.__getitem__
    labels = [label_of(mode, map(spell, row)) for row in rows[samples][:, columns].tolist()]
    return labels, groups, rows


def _ranks(values: NDArray[np.integer]) -> NDArray[np.intp]:
    """Renumber from 0, keeping the order."""
    if values.max(initial=0) > 8 * len(values):
        return np.unique(values, return_inverse=True)[1]
    return np.take(np.cumsum(np.bincount(values) > 0) - 1, values)


class _Objects:
    """Numbers the objects, those of one type in the order of their constants where it can."""

    def __init__(self, constants: int) -> None:
        self.count = 0
        self._constants = constants
        self._numbers: dict[str, NDArray[np.int32]] = {}

    def number(self, table: Table, types: list[str]) -> Table:
        objects = np.empty(table.shape, np.int32)
        for index, name in enumerate(types):
            if name not in self._numbers:
                self._numbers[name] = np.zeros(self._constants, np.int32)
            numbers, column = self._numbers[name], table[:, index]
            unseen = column[numbers[column] == 0]
            if len(unseen):
                ranks = _ranks(unseen)
                numbers[unseen] = self.count + 1 + ranks
                self.count += int(ranks.max()) + 1
            objects[:, index] = numbers[column] - 1
        return objects
