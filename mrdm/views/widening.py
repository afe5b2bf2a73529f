"""Where one mode has a variable and another a constant or `_`, the variable can take that.

With the modes `age(+person, -years)` and `age(+person, #years)`, the literal `age(A,B)` subsumes
`age(A,30)`. So that literal is widened to a fact of the first label, with 30 as an object.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from itertools import count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mrdm.logic.labels import Label, label_of, variable_types
from mrdm.logic.language import Bias
from mrdm.logic.modes import Role, Slot
from mrdm.storage.queries import QuerySet


class Widenings(NamedTuple):
    """Row i of a query set's literals widens to `facts[starts[i]:starts[i + 1]]`.

    A constant or `_` is a negative number. `types` numbers the type in each slot of each label.
    """

    starts: NDArray[np.intp]
    facts: NDArray[np.int32]
    types: NDArray[np.int32]
    key_types: list[int]


def widenings_of(queries: QuerySet) -> Widenings:
    bias, stride = queries.header.language.bias, queries.literals.shape[1]
    numbers = {label: number for number, label in enumerate(queries.labels)}
    above = [
        [wider for wider in _wider(label, bias) if wider in numbers] for label in queries.labels
    ]
    objects: dict[Hashable, int] = defaultdict(count(-1, -1).__next__)
    facts, sizes = [], []
    for row, label in enumerate(queries.literals[:, 0].tolist()):
        sizes.append(len(above[label]))
        for wider in above[label]:
            args = zip(queries.literal_objects[row].args, wider.slots, strict=True)
            cells = [
                arg if isinstance(arg, int) else objects[slot.name, arg or (row, place)]
                for place, (arg, slot) in enumerate(args)
                if slot.is_variable
            ]
            facts.append([numbers[wider], *cells, *[0] * (stride - 1 - len(cells))])
    type_numbers: dict[str, int] = defaultdict(count().__next__)
    types = np.zeros((len(numbers), stride), np.int32)
    for own, names in zip(types, map(variable_types, queries.labels), strict=True):
        own[1 : 1 + len(names)] = [type_numbers[name] for name in names]
    key_types = [type_numbers[name] for name in variable_types(bias.key)]
    return Widenings(np.cumsum([0, *sizes]), np.array(facts, np.int32), types, key_types)


def _wider(label: Label, bias: Bias) -> Iterator[Label]:
    """The labels that subsume this one with a variable in place of a constant or `_`."""
    for number in bias.modes_with(label.name, [slot.name for slot in label.slots]):
        mode = bias.modes[number]
        pairs = list(zip(mode.slots, label.slots, strict=True))
        widens = any(slot.is_variable and not own.is_variable for slot, own in pairs)
        if widens and all(_subsumes(slot, own) for slot, own in pairs):
            yield label_of(mode, (own.name for slot, own in pairs if slot.role is Role.CONSTANT))


def _subsumes(slot: Slot, own: Slot) -> bool:
    if slot.is_variable:
        return not own.is_variable or own.name == slot.name
    if slot.role is Role.CONSTANT:
        return own.role is Role.FIXED
    return slot.role is Role.IGNORED or slot == own
