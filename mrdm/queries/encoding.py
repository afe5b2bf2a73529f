"""Relations as the search wants them: each fact is a label and a tuple of objects.

An object is a constant of one type, so variables of different types never meet.

    likes(ann, bob, much).    under likes(+person, -person, #degree)

is the label `likes(-person,-person,much)` on the objects of ann and bob as persons.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import reduce
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mrdm.logic.labels import Label, labels_with, sort_labels, variable_types
from mrdm.logic.language import MAX_VARS, Bias
from mrdm.logic.modes import Mode, Role
from mrdm.logic.relations import Relations, Table
from mrdm.queries.bounds import keys_within, least_in_rows
from mrdm.runtime.memory import INDEXING, watched
from mrdm.runtime.sorting import ranks, stable_order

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


@watched(INDEXING)
def encode(relations: Relations, min_count: int, max_vars: int = MAX_VARS) -> Encoding:
    """Labels that cannot reach `min_count` may be left out."""
    bias = relations.bias
    objects = _Objects(len(relations.constants))
    keys = np.empty_like(relations.keys, np.int32, "C")
    objects.number(list(relations.keys.T), variable_types(bias.key), keys)
    facts: dict[Mode, Table] = {}
    constants: dict[Mode, Table] = {}
    for mode, table in relations.tables.items():
        if slots := mode.positions(Role.INPUT, Role.OUTPUT):
            own = facts[mode] = np.empty((len(table), 1 + len(slots)), np.int32)
            constants[mode] = _number_constants(table, mode, own[:, 0])
            objects.number([table[:, slot] for slot in slots], variable_types(mode), own[:, 1:])
    count = objects.count
    del objects
    if min_count > 1 and any(len(own) > _FEW_LABELS for own in constants.values()):
        depth = max_vars - keys.shape[1]
        reach = keys_within(keys, {mode: own[:, 1:] for mode, own in facts.items()}, count, depth)
        _drop_rare(facts, constants, reach, min_count)
    spell = relations.constants.__getitem__
    found = {
        mode: labels_with(mode, (map(spell, row) for row in own.tolist()))
        for mode, own in constants.items()
    }
    labels = sort_labels(bias, chain.from_iterable(found.values()))
    numbers = {label: number for number, label in enumerate(labels)}
    for mode, named in found.items():
        own = facts[mode]
        own[:, 0] = np.array([numbers[label] for label in named], np.int32).take(own[:, 0])
        facts[mode] = _by_first_object(own)
    return Encoding(labels, list(facts.values()), keys, count, scope_slots(bias, labels))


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


def _number_constants(table: Table, mode: Mode, numbers: NDArray[np.int32]) -> Table:
    """Return the different constants of the `#` slots, and fill in which of them each row has."""
    slots = mode.positions(Role.CONSTANT)
    if not slots:
        numbers[:] = 0
        return table[:1, :0]
    own = ranks(table[:, slots[0]])
    for slot in slots[1:]:
        values = ranks(table[:, slot])
        own = ranks(own * np.int64(values.max(initial=0) + 1) + values)
    numbers[:] = own
    constants = np.empty((len(slots), own.max(initial=-1) + 1), np.int32)
    for column, slot in zip(constants, slots, strict=True):
        column[own] = table[:, slot]
    return constants.T


def _drop_rare(
    facts: dict[Mode, Table], constants: dict[Mode, Table], reach: NDArray[np.float64], least: int
) -> None:
    for mode, table in facts.items():
        bounds = np.bincount(table[:, 0], least_in_rows(reach, table[:, 1:]))
        if not (is_common := bounds >= least).all():
            own = facts[mode] = table.compress(is_common.take(table[:, 0]), axis=0)
            own[:, 0] = (np.cumsum(is_common, dtype=np.int32) - 1).take(own[:, 0])
            constants[mode] = constants[mode][is_common]


def _by_first_object(facts: Table) -> Table:
    """The index is quicker to build in this order. A label and one object sort as one word."""
    if facts.shape[1] > 2:
        return facts.take(stable_order(facts[:, 1]), axis=0)
    facts.view(np.int64).sort(axis=0)
    return facts


class _Objects:
    """Numbers new objects in the order of the known ones beside them.

    So the objects of one key lie together in memory, however the files order their facts.
    """

    def __init__(self, constants: int) -> None:
        self.count = 0
        self._numbers: dict[str, NDArray[np.int32]] = defaultdict(
            lambda: np.full(constants, -1, np.int32)
        )

    def number(self, columns: Sequence[Table], types: list[str], objects: Table) -> None:
        """Fill `objects`, which has a column for each of these columns of constants."""
        for place, name in enumerate(types):
            objects[:, place] = self._numbers[name].take(columns[place])
        for place, name in enumerate(types):
            if objects[:, place].min(initial=0) < 0:
                numbers, column = self._numbers[name], columns[place]
                words = np.left_shift(reduce(np.maximum, objects.T), 32, dtype=np.int64)
                words |= column
                words = words.compress(numbers.take(column) < 0)
                words.sort()
                self._add(words.astype(np.int32), numbers)
                objects[:, place] = numbers.take(column)

    def _add(self, constants: NDArray[np.int32], numbers: NDArray[np.int32]) -> None:
        numbers[constants] = places = np.arange(len(constants), dtype=np.int32)
        new = constants.compress(numbers.take(constants) == places)
        numbers[new] = self.count + places[: len(new)]
        self.count += len(new)
