"""An upper bound on the keys that can use each fact, to drop rare constants before the search.

    parent(ann, bob). parent(sue, bob). parent(sue, eve). name(bob, robert). name(eve, evelyn).

Two paths lead from the keys to bob and one to eve, so `name(B,evelyn)` cannot reach count 2.
"""

from collections.abc import Mapping
from functools import reduce

import numpy as np
from numpy.typing import NDArray

from mrdm.logic.modes import Mode, Role
from mrdm.logic.relations import Table


def keys_within(
    keys: Table, tables: Mapping[Mode, Table], objects: int, depth: int
) -> NDArray[np.float64]:
    """For each object, at least the number of keys that link it within `depth` literals.

    `tables` hold objects. The bound counts paths from the keys, so on trees it is exact.
    """
    own = np.bincount(keys.ravel(), minlength=objects).astype(np.float64)
    reaching = own
    for _ in range(depth):
        before, reaching = reaching, own.copy()
        for mode, table in tables.items():
            roles = np.array([slot.role for slot in mode.slots if slot.is_variable])
            for column in np.flatnonzero(roles == Role.OUTPUT).tolist():
                if (roles == Role.INPUT).any():
                    paths = least_in_rows(before, table[:, roles == Role.INPUT])
                else:
                    paths = before.take(np.delete(table, column, 1)).sum(1)
                reaching += np.bincount(table[:, column], paths, objects)
        reaching = np.minimum(reaching, len(keys))
        if (reaching == before).all():
            break
    return reaching


def least_in_rows(values: NDArray[np.float64], table: Table) -> NDArray[np.float64]:
    """The least value of an object in each row."""
    least: NDArray[np.float64] = reduce(np.minimum, map(values.take, table.T))
    return least
