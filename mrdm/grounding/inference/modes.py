"""Modes for data that declares none."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping

import numpy as np

from mrdm.grounding.inference.kinds import object_types, pool
from mrdm.grounding.inference.routes import Routes
from mrdm.grounding.inference.sharing import new_name
from mrdm.grounding.inference.survey import FEW, Column, Position, Survey
from mrdm.grounding.quantiles import draw_cut_points, useful_cut_points
from mrdm.grounding.thresholds import ThresholdRule
from mrdm.logic.constants import atom, to_python
from mrdm.logic.language import DEFAULT_MAX_VARS
from mrdm.logic.literals import Predicate
from mrdm.logic.modes import NUMBER_SLOT, Mode, Role, Slot
from mrdm.logic.program import UNKNOWN_TYPE, Program
from mrdm.logic.relations import Table
from mrdm.logic.schema import ColumnRole

_IGNORED = Slot(Role.IGNORED)
_VALUE = Slot(Role.CONSTANT, "value")
_DATE = Slot(Role.CONSTANT, "date")
_UNMINED = (ColumnRole.ID, ColumnRole.TEXT)
_WIDE = 6
_NAME_OF_CODES = re.compile(r".*(type|kind|code|zip|phone|_id|_key|_no|_nr|_number)'?")


def infer_modes(
    program: Program, head: Mode, key_rows: Table, tables: Mapping[Predicate, Table]
) -> None:
    """Give the program its head's types, modes for `tables`, and their thresholds.

    `key_rows` has a column for each argument of the head.
    """
    survey = Survey({**tables, head.predicate: key_rows}, program.facts)
    slots = {Position(head.predicate, at): slot for at, slot in enumerate(head.slots)}
    counted = {one: slot.name for one, slot in slots.items() if slot.is_variable}
    declared = {one: None if kind == UNKNOWN_TYPE else kind for one, kind in counted.items()}
    types = object_types(survey, declared, program)
    counted = {one: types.get(one) or declared[one] or head.name for one in counted}
    typed = (slot._replace(name=counted.get(one, slot.name)) for one, slot in slots.items())
    program.key.head = Mode(head.name, tuple(typed))
    program.declared.is_inferred = True
    if not len(key_rows):
        return

    hidden = {one for one, slot in slots.items() if slot.role in (Role.CONSTANT, Role.FIXED)}
    types = {one: kind for one, kind in types.items() if one not in hidden}
    keys = {
        kind: pool([one for one in counted if counted[one] == kind], survey)
        for kind in counted.values()
    }
    routes = Routes(survey, types, keys)
    builder = _Builder(program, survey, types, routes)
    order = {predicate: rank for rank, predicate in enumerate(program.column_types)}
    for predicate in sorted(survey.tables, key=lambda one: order.get(one, len(order))):
        if predicate != head.predicate or _IGNORED in head.slots:
            builder.add_modes(predicate, hidden)
    _note_reach(program, routes, survey, len(counted))


class _Builder:
    def __init__(
        self, program: Program, survey: Survey, types: Mapping[Position, str], routes: Routes
    ) -> None:
        self._program, self._survey, self._types, self._routes = program, survey, types, routes
        self._taken = {one.name for one in (*program.facts.predicates, *program.rules.clauses)}
        self._named: set[str] = set()
        # Of a table's column, the schema says what it is. Of other facts, only their values do.
        self._roles = {
            Predicate(atom(column.predicate), 2): column.role
            for _, _, column in (program.schema.columns() if program.schema else ())
        }
        members = defaultdict(list)
        for position, kind in types.items():
            members[kind].append(position)
        self._sizes = {kind: len(pool(own, survey)) for kind, own in members.items()}
        self._widths = Counter(
            types[routes.objects[one.predicate][0]]
            for one, column in survey.columns.items()
            if one not in types and routes.objects[one.predicate] and column.has_many
            if self._is_measure(one)
        )

    def add_modes(self, predicate: Predicate, hidden: set[Position]) -> None:
        objects, entries = self._routes.objects[predicate], self._routes.entries(predicate)
        if not entries or self._is_identity(objects):
            return
        columns = self._survey.columns
        others = [Position(predicate, at) for at in range(predicate.arity)]
        others = [one for one in others if one not in objects and one not in hidden]
        numbers = [one for one in others if self._is_measure(one)]
        labels = [one for one in others if self._is_label(one, objects[0])]
        # Where each fact has one of a few labels, the relation without them would say no more.
        is_covered = any(len(columns[one].distinct) <= FEW // 2 for one in labels)
        is_bare = not is_covered and (len(objects) > 1 or self._is_property(objects[0]))
        for entry in objects:
            found = [self._mode(entry)] * is_bare + [self._mode(entry, one) for one in labels]
            if entry in entries:
                self._program.declared.modes.update(dict.fromkeys(found))
            else:
                self._program.declared.spare_modes += found
        for one in (one for one in others if one not in labels and one not in numbers):
            self._program.declared.spare_modes.append(mode := self._mode(entries[0], one))
            if len(columns[one].distinct) == 1 and self._roles.get(predicate) not in _UNMINED:
                self._program.declared.uniform[mode] = self._survey.facts.spell(
                    columns[one].distinct
                )[0]
        for one in numbers:
            self._add_threshold(one, entries)

    def _mode(self, entry: Position, label: Position | None = None) -> Mode:
        slots = [_IGNORED] * entry.predicate.arity
        for one in self._routes.objects[entry.predicate]:
            slots[one.at] = Slot(Role.INPUT if one == entry else Role.OUTPUT, self._types[one])
        if label:
            slots[label.at] = _VALUE
        return Mode(entry.predicate.name, tuple(slots))

    def _add_threshold(self, one: Position, entries: list[Position]) -> None:
        program, source = self._program, one.predicate
        objects = self._routes.objects[source]
        column = f"_{one.at + 1}" if source.arity > len(objects) + 1 else ""
        dates = self._roles.get(source) is ColumnRole.DATE
        ending, test, slot = ("since", "@>=", _DATE) if dates else ("at_least", ">=", NUMBER_SLOT)
        name = new_name(f"{to_python(source.name)}{column}_{ending}", self._taken)
        rule = ThresholdRule(name, source, tuple(own.at for own in objects), one.at, test)
        cells, bins = self._survey.columns[one].cells, self._bins(self._types[objects[0]])
        for entry in entries:
            slots = self._mode(entry).slots
            mode = Mode(name, (*(slots[at] for at in rule.kept), slot))
            points = draw_cut_points(mode, cells, program, bins, dates=dates)
            declared = program.declared
            declared.inferred_rules[mode] = str(rule)
            if useful := useful_cut_points(points, [declared.spreads[mode]]):
                declared.add_mode(mode)
                declared.cut_points[mode] = useful
                declared.definitions += [str(rule)] * (str(rule) not in declared.definitions)

    def _bins(self, kind: str) -> int | None:
        """The few rows of a wide, shared table differ in too many ways for fine cuts."""
        given, width = self._program.options.bins, self._widths[kind]
        if given or width <= _WIDE or not self._routes.is_shared(kind):
            return given
        self._program.log.note(
            f"The {width} numbers of {kind} are cut at the median only; see --bins"
        )
        return 2

    def _is_identity(self, objects: list[Position]) -> bool:
        """Such as sameperson(X,X)."""
        first, *rest = (self._survey.columns[one].cells for one in objects)
        is_one_type = len({self._types[one] for one in objects}) == 1
        is_bare = len(objects) == objects[0].predicate.arity > 1
        return is_one_type and is_bare and all(np.array_equal(first, cells) for cells in rest)

    def _is_property(self, subject: Position) -> bool:
        return subject.predicate.arity == 1 and not self._covers(subject)

    def _covers(self, subject: Position) -> bool:
        return len(self._survey.columns[subject].distinct) == self._sizes[self._types[subject]]

    def _is_measure(self, position: Position) -> bool:
        column = self._survey.columns[position]
        if role := self._roles.get(position.predicate):
            return role in (ColumnRole.NUMBER, ColumnRole.DATE)
        if len(column.numbers) <= FEW or _is_serial(column):
            return False
        return not (column.is_whole and _NAME_OF_CODES.fullmatch(position.predicate.name))

    def _is_label(self, position: Position, subject: Position) -> bool:
        """Not if all objects have the same value or each its own, unless that is their name."""
        column, kind = self._survey.columns[position], self._types[subject]
        role = self._roles.get(position.predicate)
        if role in _UNMINED:
            return False
        if len(column.distinct) == 1 and len(column.cells) > 1:
            return not self._covers(subject)
        if role:
            is_few = len(column.distinct) <= 2 or not (column.has_many or column.is_nearly_unique)
            return role is ColumnRole.CATEGORY or is_few
        if self._is_measure(position):
            return False
        if not column.is_nearly_unique or not self._routes.is_shared(kind):
            return not column.is_nearly_unique
        if len(column.numbers):
            return not column.has_many and not _is_serial(column)
        is_first = kind not in self._named
        self._named.add(kind)
        return is_first


def _is_serial(column: Column) -> bool:
    """Whether the numbers just count the rows."""
    is_dense = column.is_whole and np.ptp(column.numbers) < len(column.cells)
    return bool(column.is_unique and is_dense and column.numbers.min() in (0, 1))


def _note_reach(program: Program, routes: Routes, survey: Survey, key_vars: int) -> None:
    if unreached := list(_unreached(program, routes, survey)):
        advice = "; join tables with --link TABLE.COLUMN=TABLE.COLUMN" * bool(program.column_types)
        program.log.note(f"Not reached from the key: {', '.join(unreached)}{advice}")
    needs = {kind: key_vars + route.steps for kind, route in routes.reached.items()}
    if far := [f"{kind} ({count})" for kind, count in needs.items() if count > DEFAULT_MAX_VARS]:
        program.log.note(f"Reached only with a higher --max-vars: {', '.join(far)}")


def _unreached(program: Program, routes: Routes, survey: Survey) -> Iterator[str]:
    for predicate in survey.tables:
        kinds = program.column_types.get(predicate)
        if (kinds is None or predicate.arity == 1) and not routes.entries(predicate):
            yield predicate.name if kinds else str(predicate)
