"""Whether a language, which may come from a result or a mode file, suits the data."""

lazy from difflib import get_close_matches

from mrdm.errors import MrdmError
from mrdm.grounding.definitions import Definitions
from mrdm.grounding.derived.proposals import link_columns
from mrdm.grounding.keys import gives_class_away
from mrdm.logic.labels import variable_types
from mrdm.logic.language import Bias
from mrdm.logic.modes import Mode, Role
from mrdm.logic.program import Program
from mrdm.runtime.wording import counted

_MOST_NAMED = 5


def check_fit(bias: Bias, definitions: Definitions) -> None:
    program = definitions.program
    _check_tables(bias, definitions)
    defined = definitions.known | program.rules.dynamic
    tables = {kinds[0] for kinds in program.column_types.values() if len(kinds) == 1}
    outputs = {mode.slots[at].name for mode in bias.modes for at in mode.positions(Role.OUTPUT)}
    for mode in bias.modes:
        if str(mode.predicate) in bias.derived and mode.predicate not in defined:
            raise MrdmError(
                f"the result was mined with rules for {mode.predicate}, and this data has none; "
                "add the file that defines it"
            )
        kinds = program.column_types.get(mode.predicate, ())
        for slot, kind in zip(mode.slots, kinds, strict=False):
            if slot.is_variable and slot.name in tables and slot.name != kind:
                raise MrdmError(
                    f"the mode {mode} follows a link to the table {slot.name}, which this data "
                    "does not have; give the same --link as for mining"
                )
        if mode.predicate in defined:
            _warn_of_unsupplied_input(mode, outputs | {*variable_types(bias.key)}, program)
    _warn_of_unlinked(bias, outputs, definitions)
    _check_class_is_hidden(bias, definitions)


def warn_of_other_arities(bias: Bias, definitions: Definitions) -> None:
    """A few facts that no mode uses, among many of the same name, are likely to be mistyped."""
    program = definitions.program
    direct = {mode.predicate for mode in bias.modes}
    used = direct.union(*map(definitions.needs, direct), program.key.sources, [bias.key.predicate])
    commonest = {one.name: one for one in sorted(direct, key=program.facts.count)}
    for odd in sorted({*program.facts.predicates} - used):
        usual, count = commonest.get(odd.name), program.facts.count(odd)
        if usual and 0 < count <= 3 and count < program.facts.count(usual):
            program.log.warn_once(
                f"no mode uses {odd}, which has {counted(count, 'fact')}; is {usual} meant?"
            )


def _check_tables(bias: Bias, definitions: Definitions) -> None:
    """The parts of split tables have a schema, and were cut with later rows hidden."""
    program = definitions.program
    as_of = program.schema and program.schema.as_of
    if not program.sheets and (
        bias.derivations or (bias.schema and bias.schema.as_of and not as_of)
    ):
        raise MrdmError("the result counts or dates the rows of tables, and this data has none")
    if not (as_of and program.schema and program.sheets):
        return
    dated = {
        predicate
        for predicate, origin in program.schema.origins().items()
        for table in (origin.table, origin.link.target if origin.link else origin.table)
        if program.schema.is_dated(table)
    }
    for mode in bias.modes:
        needs = definitions.needs(mode.predicate) if str(mode.predicate) in bias.derived else set()
        for predicate in sorted(needs & dated):
            raise MrdmError(
                f"--as-of cannot hide later rows from the rule for {mode.predicate}, which calls "
                f"{predicate}; leave out one of the two"
            )


def _check_class_is_hidden(bias: Bias, definitions: Definitions) -> None:
    """A result's modes may be from a run that had no class, or another one."""
    program = definitions.program
    stated = {one for one in program.key.sources if one.arity > len(bias.key.slots)}
    label = (program.schema.key, program.schema.class_column) if program.schema else (None, None)
    for one in bias.derivations:
        if label in [
            *one.columns(),
            *(end for step in one.path for end in link_columns(step.link)),
        ]:
            raise MrdmError(
                f"the result has {one.predicate}, which would give the class away; "
                "mine it again with the same --class"
            )
    for mode in bias.modes:
        if mode not in program.declared.modes and gives_class_away(mode, definitions, stated):
            raise MrdmError(
                f"the result has the mode {mode}, which would give the class away; "
                "mine it again with the same --class"
            )


def _warn_of_unlinked(bias: Bias, outputs: set[str], definitions: Definitions) -> None:
    """Popper lets `one(B)` bring in a variable of a type that no chain from the key reaches."""
    program, linked = definitions.program, {*variable_types(bias.key)}
    waiting = [mode for mode in bias.modes if _inputs(mode) <= outputs | linked]
    while usable := {
        mode for mode in waiting if _inputs(mode) <= linked and linked & {*variable_types(mode)}
    }:
        linked.update(*map(variable_types, usable))
        waiting = [mode for mode in waiting if mode not in usable]
    unlinked = [
        str(one) for one in waiting if variable_types(one) and one in program.declared.modes
    ]
    if unlinked:
        program.log.warn_once(
            f"no query can use {counted(len(unlinked), 'mode')}, since no literal links the key to "
            f"their variables: {', '.join(unlinked[:_MOST_NAMED])}"
            + ", ..."
            * (len(unlinked) > _MOST_NAMED)
        )


def _inputs(mode: Mode) -> set[str]:
    return {mode.slots[at].name for at in mode.positions(Role.INPUT)}


def _warn_of_unsupplied_input(mode: Mode, supplied: set[str], program: Program) -> None:
    for slot in mode.slots:
        if slot.role is Role.INPUT and slot.name not in supplied:
            place, similar = (
                program.declared.modes.get(mode),
                get_close_matches(slot.name, supplied, 1),
            )
            program.log.warn_once(
                f"{f'{place}: ' if place else ''}no query can use the mode {mode}, since neither "
                f"the key nor any - argument has the type {slot.name}"
                + (f" (did you mean {similar[0]}?)" if similar else ""),
                f"the type {slot.name}",
            )
