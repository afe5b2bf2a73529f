"""Labels: literals with their constants filled in and their variables left open.

`atm(-drug,-atom,c,_,_)` is a label of the mode `atm(+drug,-atom,#element,_,_)`. It is written as
a mode with `-` on every variable, since one label may belong to several modes.
"""

from collections.abc import Iterable, Sequence

from mrdm.logic.language import Bias
from mrdm.logic.literals import Argument, Literal
from mrdm.logic.modes import Mode, Role, Slot

type Label = Mode


def variable_types(mode: Mode) -> list[str]:
    return [slot.name for slot in mode.slots if slot.is_variable]


def label_of(mode: Mode, constants: Iterable[str]) -> Label:
    """The label that has `constants` in the mode's `#` slots."""
    return labels_with(mode, [constants])[0]


def labels_with(mode: Mode, rows: Iterable[Iterable[str]]) -> list[Label]:
    """`label_of` for each row of constants."""
    slots = [Slot(Role.OUTPUT, slot.name) if slot.is_variable else slot for slot in mode.slots]
    positions, fixed, labels = mode.positions(Role.CONSTANT), Role.FIXED, []
    for constants in rows:
        for position, constant in zip(positions, constants, strict=False):
            slots[position] = Slot(fixed, constant)
        labels.append(Mode(mode.name, tuple(slots)))
    return labels


def literal_of(label: Label, variables: Iterable[int]) -> Literal:
    remaining = iter(variables)
    args: list[Argument] = [
        next(remaining) if slot.is_variable else slot.name or None for slot in label.slots
    ]
    return Literal(label.name, tuple(args))


def labels_of(bias: Bias, literal: Literal) -> list[Label]:
    """The labels that a literal can have. Several, if modes differ only in their types."""
    found = []
    for mode in map(bias.modes.__getitem__, bias.modes_with(*literal)):
        pairs = zip(literal.args, mode.slots, strict=True)
        label = label_of(mode, (str(arg) for arg, slot in pairs if slot.role is Role.CONSTANT))
        variables = [arg for arg in literal.args if isinstance(arg, int)]
        if len(variables) == len(variable_types(label)) > 0:
            found += [label] * (literal_of(label, variables) == literal)
    return list(dict.fromkeys(found))


def is_overloaded(bias: Bias) -> bool:
    """Whether two modes may give one literal different types."""
    typings: dict[tuple[str, tuple[bool, ...]], list[str]] = {}
    for mode in bias.modes:
        shape = mode.name, tuple(slot.is_variable for slot in mode.slots)
        if typings.setdefault(shape, variable_types(mode)) != variable_types(mode):
            return True
    return False


def mode_numbers(bias: Bias, labels: Iterable[Label]) -> list[list[int]]:
    """For each label, the positions in the bias of the modes that it belongs to."""
    # Labels are many, but differ mostly in constants that no mode names.
    named = {slot for mode in bias.modes for slot in mode.slots}
    known: dict[tuple[object, ...], list[int]] = {}
    fixed, found = Role.FIXED, []
    for label in labels:
        slots = [None if one.role is fixed and one not in named else one for one in label.slots]
        shape = label.name, *slots
        if shape not in known:
            fitting = bias.modes_with(label.name, [slot.name for slot in label.slots])
            known[shape] = [number for number in fitting if _belongs(label, bias.modes[number])]
        found.append(known[shape])
    return found


def input_masks(bias: Bias, labels: Iterable[Label]) -> list[list[int]]:
    """For each label and each of its modes, a bit for every variable slot that is `+`."""
    masks = [_input_mask(mode) for mode in bias.modes]
    return [sorted({masks[number] for number in modes}) for modes in mode_numbers(bias, labels)]


def sort_labels(bias: Bias, labels: Iterable[Label]) -> list[Label]:
    """The different labels, in the order of their modes and then of their constants."""
    unique = list(set(labels))
    keys = [
        (modes[0], [slot.name for slot in label.slots])
        for label, modes in zip(unique, mode_numbers(bias, unique), strict=True)
    ]
    return [unique[index] for index in sorted(range(len(unique)), key=keys.__getitem__)]


def _input_mask(mode: Mode) -> int:
    roles: Sequence[Role] = [slot.role for slot in mode.slots if slot.is_variable]
    return sum(1 << index for index, role in enumerate(roles) if role is Role.INPUT)


def _belongs(label: Label, mode: Mode) -> bool:
    return len(label.slots) == len(mode.slots) and all(
        map(_fills, label.slots, mode.slots, strict=True)
    )


def _fills(given: Slot, slot: Slot) -> bool:
    if slot.is_variable:
        return given.is_variable and given.name == slot.name
    return given.role is Role.FIXED if slot.role is Role.CONSTANT else given == slot
