"""Puts the keys and the table of each mode together."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from mrdm.errors import MrdmError
from mrdm.grounding.calls import Caller
from mrdm.grounding.definitions import Definitions
from mrdm.grounding.fit import check_fit, warn_of_other_arities
from mrdm.grounding.hiding import hide_later_rows
from mrdm.grounding.keys import find_keys, key_of
from mrdm.grounding.reach import Reach
from mrdm.grounding.slots import matching_all
from mrdm.grounding.thresholds import read_definition
from mrdm.logic.language import Bias
from mrdm.logic.literals import Predicate
from mrdm.logic.modes import VARIABLE, Mode, Role
from mrdm.logic.program import Program
from mrdm.logic.relations import Relations, Table
from mrdm.runtime.memory import GROUNDING, watched
from mrdm.syntax.parser import parse_constant


def declared_bias(head: Mode, program: Program) -> Bias:
    if stray := program.declared.cut_points.keys() - program.declared.modes.keys():
        raise MrdmError(f"{min(map(str, stray))} has cut points, but is not declared with modeb")
    allowed = program.declared.allowed
    modes = tuple(
        mode for mode in program.declared.modes if allowed is None or mode.predicate in allowed
    )
    cut_points = {
        mode: program.declared.cut_points[mode]
        for mode in modes
        if mode in program.declared.cut_points
    }
    thresholds = {read_definition(text)[0].predicate for text in program.declared.definitions}
    derived = sorted(
        map(str, {mode.predicate for mode in modes} & program.rules.clauses.keys() - thresholds)
    )
    definitions = tuple(program.declared.definitions)
    return Bias(key_of(head), modes, cut_points, definitions, tuple(derived), program.schema)


@watched(GROUNDING)
def evaluate(definitions: Definitions, bias: Bias, max_vars: int) -> tuple[Relations, bool]:
    """The relations, and whether they serve any number of variables."""
    facts = definitions.program.facts
    _check_cut_points(bias)
    check_fit(bias, definitions)
    keys = find_keys(bias.key, definitions)
    modes = [mode for mode in bias.modes if mode.positions(*VARIABLE)]
    tables = {
        mode: definitions.tuples(mode) for mode in modes if not definitions.needs_inputs(mode)
    }
    called = [mode for mode in modes if mode not in tables]
    cut_points = dict(bias.cut_points)
    caller = Caller(definitions, cut_points)
    if called:
        per_key = any(len(mode.positions(Role.INPUT)) > 1 for mode in called)
        reach = Reach(bias.key, keys.table, per_key=per_key)
        steps = max_vars - len(bias.key.slots)
        tables |= caller.evaluate(called, tables, reach, steps)
        tables = _pooled({mode: tables[mode] for mode in modes})
    for mode in tables.keys() & cut_points.keys():
        column = tables[mode][:, mode.positions(Role.CONSTANT)]
        tables[mode] = tables[mode][np.isin(column, facts.number(cut_points[mode])).all(axis=1)]
    tables = {mode: table for mode, table in matching_all(tables, facts).items() if len(table)}
    definitions.engine.report_failures()
    made = {one.predicate for one in bias.derivations}  # these may well hold for no row
    for mode in bias.modes:
        if mode in tables or caller.is_out_of_reach(mode) or definitions.is_check:
            continue
        if made.isdisjoint({mode.predicate, *definitions.needs(mode.predicate)}):
            _warn_skipped(mode, definitions)
    derived = (mode for mode in modes if str(mode.predicate) in bias.derived)
    unsteady = {
        str(mode.predicate)
        for mode in derived
        if not definitions.is_steady(mode, is_cut=mode in cut_points)
    }
    bias = replace(
        bias,
        cut_points=cut_points,
        unsteady=tuple(sorted(unsteady)),
        failing=tuple(sorted(map(str, definitions.engine.failures))),
    )
    if bias.schema and (own := definitions.program.schema):
        bias = replace(bias, schema=bias.schema.with_traits_of(own))
    warn_of_other_arities(bias, definitions)
    relations = Relations(
        bias, facts.constants(), *keys, tables, tuple(definitions.program.log.files)
    )
    program = definitions.program
    if not (program.sheets and program.schema and program.schema.as_of is not None):
        return relations, not called
    relations, is_whole = hide_later_rows(relations, program, max_vars - len(bias.key.slots))
    return relations, is_whole and not called


def _check_cut_points(bias: Bias) -> None:
    """A bias may come from a result file, and its cut points are written into Prolog text."""
    for mode, points in bias.cut_points.items():
        if len(mode.positions(Role.CONSTANT)) != 1 or any(
            parse_constant(one) != one for one in points
        ):
            raise MrdmError(f"the cut points of {mode} are not constants for its one # argument")


def _pooled(tables: Mapping[Mode, Table]) -> dict[Mode, Table]:
    """A literal is true or false whatever mode it is reached by, so modes share their facts."""
    parts: dict[Predicate, dict[int, Table]] = defaultdict(dict)
    for mode, table in tables.items():
        parts[mode.predicate][id(table)] = table
    pooled = {predicate: np.concatenate(list(own.values())) for predicate, own in parts.items()}
    return {mode: pooled[mode.predicate] for mode in tables}


def _is_above_all(mode: Mode, definitions: Definitions) -> bool:
    """One site, or a few new rows, may well reach none of the cut points of a table's column."""
    program = definitions.program
    columns = definitions.needs(mode.predicate) & program.column_types.keys()
    return program.options.schema.is_stored and any(map(program.facts.count, columns))


def _warn_skipped(mode: Mode, definitions: Definitions) -> None:
    if mode.predicate in definitions.program.rules.may_be_empty or _is_above_all(mode, definitions):
        return
    place = definitions.program.declared.modes.get(mode)
    cause = definitions.explain_empty(mode.predicate)
    if not mode.positions(*VARIABLE):
        cause = "it has no + or - argument"
    definitions.program.log.warn_once(
        f"{f'{place}: ' if place else ''}skipped the mode {mode}: {cause}"
    )
