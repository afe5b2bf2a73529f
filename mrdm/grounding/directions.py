"""Directions for the arguments that a task leaves open, as Popper's may and ACE's `+-` does.

Such a system calls a rule with whatever is bound by then. So an argument that the rule cannot list
becomes `+`: with `loaded(T) :- cargo(T,_), !.`, the mode `loaded(-t)` becomes `loaded(+t)`.
"""

from collections.abc import Set

from mrdm.grounding.definitions import Definitions
from mrdm.logic.labels import variable_types
from mrdm.logic.modes import Mode, Role


def direct_modes(head: Mode, definitions: Definitions) -> None:
    declared = definitions.program.declared
    needed = {mode: _inputs(mode, definitions) for mode in declared.modes}
    supplied = {*variable_types(head)} | {
        mode.slots[at].name
        for mode, choices in needed.items()
        for at in mode.positions(Role.OUTPUT)
        if any(at not in inputs for inputs in choices)
    }
    declared.modes = {
        _with_inputs(mode, inputs, supplied): place
        for mode, place in declared.modes.items()
        for inputs in needed[mode]
    }


def _inputs(mode: Mode, definitions: Definitions) -> list[set[int]]:
    either = definitions.program.declared.undirected.get(mode.signature)
    if not either or not definitions.is_computed(mode.predicate):
        return [set()]
    given = {*mode.positions(Role.INPUT, Role.FIXED)}
    return definitions.bindings.inputs(mode.predicate, given, either)


def _with_inputs(mode: Mode, inputs: Set[int], supplied: Set[str]) -> Mode:
    """No call has an argument bound whose type no other literal gives."""
    return mode.with_inputs({at for at in inputs if mode.slots[at].name in supplied} or inputs)
