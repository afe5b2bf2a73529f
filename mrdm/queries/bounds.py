"""An upper bound on the keys that can use each fact, to drop rare constants before the search."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from mrdm.logic.modes import Mode, Role
from mrdm.logic.relations import Table


def key_bounds(
    keys: Table, tables: Mapping[Mode, Table], objects: int, depth: int
) -> dict[Mode, NDArray[np.float64]]:
    """`tables` hold objects. The bound counts paths from the keys, so on trees it is exact."""
    own = np.bincount(keys.ravel(), minlength=objects).astype(np.float64)
    reaching = own
    for _ in range(depth):
        before, reaching = reaching, own.copy()
        for mode, table in tables.items():
            roles = np.array([slot.role for slot in mode.slots if slot.is_variable])
            inputs = before[table[:, roles == Role.INPUT]]
            for column in np.flatnonzero(roles == Role.OUTPUT).tolist():
                paths = inputs.min(1) if inputs.size else before[np.delete(table, column, 1)].sum(1)
                reaching += np.bincount(table[:, column], paths, objects)
        reaching = np.minimum(reaching, len(keys))
        if (reaching == before).all():
            break
    return {mode: reaching[table].min(1) for mode, table in tables.items()}
