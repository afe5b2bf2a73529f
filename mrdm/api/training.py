"""A language that is learnt from some of the keys, so that nothing of the others leaks into it."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from mrdm.api.database import Database
from mrdm.errors import LimitError
from mrdm.grounding.definitions import Definitions
from mrdm.grounding.derived.joins import Joins
from mrdm.grounding.derived.proposals import paths_of
from mrdm.grounding.quantiles import draw_cut_points, useful_cut_points
from mrdm.grounding.sheets import read_again
from mrdm.grounding.slots import open_mode
from mrdm.grounding.thresholds import read_definition
from mrdm.logic.constants import atom
from mrdm.logic.facts import unique_rows
from mrdm.logic.language import Bias
from mrdm.logic.modes import Role
from mrdm.logic.program import Program
from mrdm.logic.relations import Relations, Table
from mrdm.logic.schema import ColumnRole, Schema
from mrdm.readers.tables.schemas import sheets_of
from mrdm.tables.deciding import is_open

_Reached = dict[str, NDArray[np.bool_]]


def training_bias(database: Database, rows: NDArray[np.intp], max_vars: int) -> Bias:
    """The roles of columns, their modes and all cut points, from what the keys at `rows` reach.

    Ids and links stay those of the database, since the keys are named by them.
    """
    program, relations = database.program, database.relations(max_vars)
    if not (program.sheets or program.declared.spreads):
        return relations.bias
    reached = _reached(relations, relations.keys[rows])
    if program.sheets and program.schema and program.schema.key:
        if program.schema.as_of is not None:
            reached = _known(Joins(program), relations.keys[rows])
        training = _with_rows(database, program.schema, reached)
        return Database(training, rule_seconds=database.rule_seconds).relations(max_vars).bias
    keys = relations.keys[rows]
    if relations.classes:
        classes = program.facts.number(relations.classes)[relations.key_classes[rows]]
        keys = np.column_stack([keys, classes])
    own = replace(program, key=replace(program.key, examples=[keys], sources=[]))
    training_data = Database(own, rule_seconds=database.rule_seconds)
    return training_data.relations(max_vars, _redrawn(database, reached)).bias


def _reached(relations: Relations, keys: Table) -> _Reached:
    """For each type, a flag for each constant. No way leads through another key."""
    reached: _Reached = defaultdict(lambda: np.zeros(len(relations.constants), bool))
    slots = relations.bias.key.slots
    for slot, column in zip(slots, keys.T, strict=True):
        reached[slot.name][column] = True
    barred = np.zeros(len(relations.constants), bool)
    barred[relations.keys[:, 0]] = len(slots) == 1
    has_grown = True
    while has_grown:
        has_grown = False
        for mode, table in relations.tables.items():
            for end in mode.positions(Role.OUTPUT):
                starts = [
                    reached[mode.slots[at].name][table[:, at]] for at in mode.positions(Role.INPUT)
                ]
                kind = mode.slots[end].name
                new = table[np.all([*starts, ~reached[kind][table[:, end]]], axis=0), end]
                new = new[~barred[new]] if kind == slots[0].name else new
                reached[kind][new] = True
                has_grown |= bool(len(new))
    return dict(reached)


def _known(joins: Joins, keys: Table) -> _Reached:
    """As `_reached`, whose relations would have copies in place of the rows of dated keys."""
    reached: _Reached = defaultdict(lambda: np.zeros(len(joins.program.facts.constants()), bool))
    schema, key = joins.schema, joins.schema.key or ""
    for path in paths_of(schema):
        if (table := path[-1].end if path else key) != key or not path:
            with suppress(LimitError):
                owners, rows = joins.joined(key, path)
                rows = rows[np.isin(owners, joins.places(key, keys[:, 0]))]
                reached[atom(schema.tables[table].predicate)][joins.objects(table)[rows]] = True
    return dict(reached)


def _with_rows(database: Database, schema: Schema, reached: _Reached) -> Program:
    program = database.program
    sheets = []
    for name, sheet in sheets_of(program).items():
        flags = reached.get(atom(schema.tables[name].predicate))
        sheets.append(sheet if flags is None else sheet.only(flags[program.rows[name]]))
    kept = {(name, title) for name, title, _ in program.options.schema.columns()}
    fixed = (ColumnRole.ID, ColumnRole.LINK, ColumnRole.IGNORED)
    kept |= {
        (name, title)
        for name, title, column in schema.columns()
        if column.role in fixed
        or title in (schema.tables[name].named_by, schema.tables[name].dated_by)
    }
    while True:
        tables = {
            name: replace(
                table, columns={t: one for t, one in table.columns.items() if (name, t) in kept}
            )
            for name, table in schema.tables.items()
        }
        given = replace(schema, tables=tables, is_stored=True)
        training = read_again(program, given, database.rule_seconds, sheets)
        # Only the other rows may tell how the file writes its dates.
        learnt = training.schema or Schema()
        unsettled = {(name, title) for name, title, one in learnt.columns() if is_open(one)} - kept
        if not unsettled:
            return training
        kept |= unsettled


def _redrawn(database: Database, reached: _Reached) -> Bias:
    program, bias = database.program, database.bias
    rules = {rule.predicate: rule for rule, _ in map(read_definition, bias.definitions)}
    definitions, scratch = (
        Definitions(program, bias, database.rule_seconds),
        Program(facts=program.facts),
    )
    cut_points = dict(bias.cut_points)
    for mode, spread in list(program.declared.spreads.items()):
        if mode in cut_points and (rule := rules.get(mode.predicate)):
            source = unique_rows(definitions.tuples(open_mode(rule.source)))
            for at in mode.positions(Role.INPUT):
                flags = reached.get(mode.slots[at].name, np.zeros(0, bool))
                source = source[np.isin(source[:, rule.kept[at]], np.flatnonzero(flags))]
            points = draw_cut_points(
                mode, source[:, rule.column], scratch, spread.bins, dates=spread.dates
            )
            is_inferred = mode in program.declared.inferred_rules
            cut_points[mode] = (
                useful_cut_points(points, [scratch.declared.spreads[mode]])
                if is_inferred
                else points
            )
    return replace(bias, cut_points=cut_points)
