"""Completes a program once all its files are read."""

import numpy as np

from mrdm.errors import MrdmError
from mrdm.grounding.definitions import Definitions
from mrdm.grounding.directions import direct_modes
from mrdm.grounding.inference.key import add_class, choose_head
from mrdm.grounding.inference.modes import infer_modes
from mrdm.grounding.inference.survey import listed_tables
from mrdm.grounding.inference.unknown import fill_types, has_unknown_types
from mrdm.grounding.keys import find_keys, gives_class_away, key_of
from mrdm.grounding.quantiles import draw_cut_points
from mrdm.grounding.slots import open_mode
from mrdm.grounding.thresholds import as_threshold
from mrdm.logic.facts import unique_rows
from mrdm.logic.language import Bias
from mrdm.logic.modes import Mode, Role
from mrdm.logic.program import Program
from mrdm.logic.relations import Table


def complete(program: Program, rule_seconds: float) -> None:
    """Act on `--key` and `--class`, and infer the modes or the types that are missing."""
    _report_unread_rules(program)
    key, label = program.options.key, program.options.class_column
    head = program.key.head
    if key is not None:
        head = program.key.head = choose_head(key, _definitions(program, rule_seconds))
    if head is None:
        if label is not None:
            raise MrdmError("--class needs --key, which names what has the classes")
        return
    if label is not None:
        program.key.class_source = add_class(label, head, _definitions(program, rule_seconds))
    definitions = _definitions(program, rule_seconds)
    if program.declared.modes:
        for mode in [
            mode for mode in program.declared.modes if gives_class_away(mode, definitions)
        ]:
            _drop(mode, program)
        if has_unknown_types(head, *program.declared.modes):
            fill_types(definitions, head, _key_rows(head, definitions))
        if program.declared.undirected:
            direct_modes(program.key.head or head, definitions)
        if program.options.bins and program.declared.cut_points:
            program.log.warn_once("--bins does not change the cut points that the files state")
        _adopt_thresholds(definitions)
    elif key is not None or has_unknown_types(head):
        secret = {*program.key.sources, *filter(None, [program.key.class_source])}
        secret |= {one for one, kinds in program.column_types.items() if not any(kinds)}
        if program.key.examples or head.positions(Role.CONSTANT):
            secret.add(head.predicate)
        tables = listed_tables(definitions, head.predicate, secret)
        infer_modes(program, head, _key_rows(head, definitions), tables)
    definitions.engine.report_failures()


def _report_unread_rules(program: Program) -> None:
    """Without modes, any rule may be needed."""
    for rules in program.rules.clauses.values():
        for fault in filter(None, (rule.fault for rule in rules)):
            if not program.declared.modes:
                raise fault
            program.log.warn_once(f"{fault.place}: this rule cannot be used: {fault.message}")


def _definitions(program: Program, seconds: float) -> Definitions:
    return Definitions(program, Bias(Mode("", ()), tuple(program.declared.modes)), seconds)


def _key_rows(head: Mode, definitions: Definitions) -> Table:
    """The keys, with a column for each argument of the head."""
    program = definitions.program
    if not (program.key.examples or program.key.sources) or head.positions(Role.IGNORED):
        return definitions.tuples(open_mode(head.predicate))
    keys = find_keys(key_of(head), definitions).table
    rows = np.zeros((len(keys), len(head.slots)), np.int32)
    rows[:, head.positions(Role.INPUT, Role.OUTPUT)] = keys
    return rows


def _adopt_thresholds(definitions: Definitions) -> None:
    """A rule like those that `mrdm modes` prints is part of the language, as if inferred."""
    program = definitions.program
    for mode in program.declared.modes:
        rules = program.rules.clauses.get(mode.predicate, [])
        threshold = as_threshold(rules[0]) if len(rules) == 1 else None
        if not threshold or mode.positions(Role.CONSTANT) != [len(threshold.kept)]:
            continue
        if mode not in program.declared.cut_points and definitions.can_list(threshold.source):
            source = unique_rows(definitions.tuples(open_mode(threshold.source)))
            cells, bins = source[:, threshold.column], program.options.bins
            program.declared.cut_points[mode] = draw_cut_points(
                mode, cells, program, bins, dates=threshold.is_of_dates
            )
        if (
            mode in program.declared.cut_points
            and str(threshold) not in program.declared.definitions
        ):
            program.declared.definitions.append(str(threshold))


def _drop(mode: Mode, program: Program) -> None:
    program.log.warn_once(f"skipped the mode {mode}, since it would give the class away")
    del program.declared.modes[mode]
    program.declared.cut_points.pop(mode, None)
