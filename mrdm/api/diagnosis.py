"""Why a search found nothing."""

from collections.abc import Sequence

import numpy as np

from mrdm.logic.labels import variable_types
from mrdm.logic.modes import Mode, Role
from mrdm.logic.relations import Relations
from mrdm.storage.header import Header


def explain_empty(relations: Relations, header: Header, spare_modes: Sequence[Mode]) -> str:
    """The likely cause of a result that has at most the bare key atom, and what to try."""
    key, max_vars = relations.bias.key, header.language.max_vars
    if not header.keys:
        return f"no query was found, since {key.predicate} has no keys"
    if header.min_count > header.keys:
        return (
            f"no query was found: the threshold is {header.min_count:,} keys, and there are only "
            f"{header.keys:,}. Lower --min-count, or use --min-support"
        )
    nothing = "no query says more than the key atom"
    if not relations.tables and spare_modes:
        return (
            f"{nothing}, since {spare_modes[0].predicate} has the same value for all objects, or "
            "another for most, and so got no mode. `mrdm modes` prints a mode file to add it in"
        )
    if not relations.tables:
        return f"{nothing}, since no modeb has facts. Declare modes for the predicates to use"
    types = set(variable_types(key))
    first = [mode for mode in relations.tables if _can_follow(mode, types)]
    if not first:
        return (
            f"{nothing}: no mode can follow {key}. A mode needs an argument of the key's type, and "
            "no + argument of another type"
        )
    if not any(_mentions_key(mode, relations) for mode in first):
        return (
            f"{nothing}: no fact of {first[0].predicate} names a key, such as "
            f"{relations.constants[relations.keys[0, 0]]}. Check the order of the arguments and "
            "the spelling: 1, 1.0 and '1' are three constants"
        )
    if header.min_count == 1 or max_vars == len(key.slots):
        return f"{nothing} within {max_vars} variables, the key's included. Raise --max-vars"
    return (
        f"{nothing} and covers {header.min_count:,} of the {header.keys:,} keys. "
        f"Lower the threshold, for example with --min-count {min(2, header.min_count - 1)}, "
        "or raise --max-vars"
    )


def _can_follow(mode: Mode, types: set[str]) -> bool:
    inputs = {slot.name for slot in mode.slots if slot.role is Role.INPUT}
    return inputs <= types and not types.isdisjoint(variable_types(mode))


def _mentions_key(mode: Mode, relations: Relations) -> bool:
    types = variable_types(relations.bias.key)
    columns = [at for at, slot in enumerate(mode.slots) if slot.is_variable and slot.name in types]
    return bool(np.isin(relations.tables[mode][:, columns], relations.keys).any())
