"""Which predicate a theory defines, and which classes it tells apart."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from mrdm.errors import MrdmError
from mrdm.logic.constants import atom, numeric_value, to_python
from mrdm.logic.modes import CLASS_SLOT, Mode, Role
from mrdm.logic.program import Program
from mrdm.logic.targets import Classes, find_classes
from mrdm.logic.theories import NEG, POS, Head
from mrdm.readers.ilp.examples import BOTH

MOST_CLASSES = 100
_MOST_NUMBERS = 20  # more than this are amounts


def head_of(program: Program, key: Mode, classes: Sequence[str]) -> Mode:
    """That of the examples or, with other classes, the predicate that states those."""
    declared, arity = program.key.head or key, len(key.slots) + 1
    sources = [program.key.class_source, *program.key.sources]
    if declared.positions(Role.CONSTANT):
        return declared
    if source := next((one for one in sources if one and one.arity == arity), None):
        return Mode(source.name, (*key.slots, CLASS_SLOT))
    return declared if {*classes} <= {POS, NEG, BOTH} else Mode("class", (*key.slots, CLASS_SLOT))


def arrange(
    mode: Mode, names: Sequence[str], labels: NDArray[np.integer], target: Classes | None
) -> tuple[Head, list[str], NDArray[np.intp], list[list[int]]]:
    """The head, its classes, each key's, and the orders in which to try them.

    A query says what a key has, not what it lacks, so one class may be much easier than another.
    """
    if not len(labels):
        raise MrdmError("there are no keys to learn from")
    if not names:
        raise MrdmError(
            "the keys have no classes, so there is nothing to learn; name the column or the "
            "predicate that holds them with --class, or give --pos and --neg"
        )
    head = Head(mode)
    if not head.has_class:
        if target is not None and find_classes(target, [POS, NEG]) != (POS,):
            raise MrdmError(f"a theory says where {mode.predicate} holds, so its target is {POS}")
        own = [POS, NEG, *[BOTH] * (BOTH in names)]
        return head, own, np.array([own.index(name) for name in names])[labels], [[0, 1]]
    if target is None and {*names} == {POS, NEG}:
        target = POS
    if target is not None:
        chosen = find_classes(target, names)
        groups = {_joined(one): one for one in (chosen, tuple(n for n in names if n not in chosen))}
        head = Head(mode, {label: group for label, group in groups.items() if len(group) > 1})
        return head, list(groups), (~np.isin(names, chosen)).astype(np.intp)[labels], [[0, 1]]
    sizes = np.bincount(labels, minlength=len(names))
    order = sorted(np.flatnonzero(sizes).tolist(), key=lambda label: (sizes[label], -label))
    are_numbers = all(numeric_value(name) is not None for name in names)
    if len(order) > (most := _MOST_NUMBERS if are_numbers else MOST_CLASSES):
        raise MrdmError(
            f"there are {len(order):,} classes, and a theory tells apart at most {most}. Group "
            "them first, or name some with --target; for amounts, use `mrdm discover`"
        )
    if len(order) == 1:
        raise MrdmError(f"every key has the class {names[order[0]]}, so there is nothing to learn")
    return head, list(names), labels.astype(np.intp), [order, order[::-1]]


def _joined(names: Sequence[str]) -> str:
    if len(names) == 1:
        return names[0]
    return atom(" or ".join(str(to_python(name)) for name in names))
