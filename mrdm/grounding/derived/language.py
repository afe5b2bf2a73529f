"""The full language: the inferred modes, with thresholds both ways and with derived predicates."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import replace

import numpy as np

from mrdm.grounding.derived.candidates import Candidates, names_taken
from mrdm.grounding.derived.joins import Numbers
from mrdm.grounding.derived.proposals import is_to_many
from mrdm.grounding.derived.rounding import Cut, equal_shares, round_point, spell_point
from mrdm.grounding.inference.sharing import new_name
from mrdm.grounding.thresholds import ThresholdRule, read_definition
from mrdm.logic.constants import atom, to_python
from mrdm.logic.derivations import Derivation, Function
from mrdm.logic.language import Bias
from mrdm.logic.modes import NUMBER_SLOT, Mode, Role, Slot
from mrdm.logic.options import DEFAULT_BINS
from mrdm.logic.program import Program

type Cutter = Callable[[Numbers, int], list[Cut]]
"""The cuts that a target asks for, from each key's value and the number of such columns."""

_PAIRS = 4e8  # pairs of thresholds times keys, beyond which the first cuts are at the median only
_NEAR = 0.1  # of the keys


def has_full_language(program: Program) -> bool:
    """Declared modes are the user's own choice of language."""
    return bool(program.sheets and program.schema and program.schema.key) and (
        program.declared.is_inferred
    )


def full_bias(bias: Bias, candidates: Candidates, cutter: Cutter) -> Bias:
    program, numbers = candidates.joins.program, candidates.numbers
    builder = Builder(bias, program)
    asked = {one: cutter(candidates.values(one), len(numbers)) for one in numbers}
    width = 2 * sum(_bins(one, DEFAULT_BINS) - 1 for one in numbers)
    bins = program.options.bins or (
        DEFAULT_BINS if width**2 * len(candidates.keys) <= _PAIRS else 2
    )
    cells = {(one.end, one.column): cuts for one, cuts in reversed(asked.items()) if one.is_cell}
    for mode, rule, (table, title) in builder.column_thresholds():
        if table in candidates.reached:
            values = candidates.joins.numbers(table, title)[candidates.reached[table]]
            spread = program.declared.spreads.get(mode)
            own = min(bins, spread.bins if spread else bins)
            points = _points(values, own, cells.get((table, title), []), dates=rule.is_of_dates)
            builder.cut_points[mode] = points or builder.cut_points[mode]
        builder.add_opposite(mode, rule)
    for one in candidates.found:
        if one.function is Function.NONE:
            builder.add_plain(one)
        elif not one.is_cell:
            values = candidates.values(one)
            points = _points(values, _bins(one, bins), asked[one], dates=False)
            if one.function is not Function.COUNT:
                builder.add_thresholds(one, points, points)
            elif one.where and _bins(one, bins) > 1:
                builder.add_thresholds(one, points, [point for point in points if point != "1"])
            else:  # below 1 is `NONE`
                more = [point for point in points if point != "1"]
                builder.add_thresholds(one, ["1"] * bool(values.min() == 0) + more, more)
    return builder.finish()


def _bins(one: Derivation, bins: int) -> int:
    """Each cut costs time and significance, so the less likely numbers wait for the target."""
    if one.where or (one.part and one.path and not one.key_date):
        return 1
    is_first_choice = one.function in (Function.COUNT, Function.SUM) or not is_to_many(one.path)
    return bins if is_first_choice else 2


def _points(values: Numbers, bins: int, asked: list[Cut], *, dates: bool) -> tuple[str, ...]:
    ranked = np.sort(values[~np.isnan(values)])
    if not len(ranked):
        return ()
    places = ranked.searchsorted([cut.best for cut in asked])
    near = min(_NEAR, 0.4 / bins) * len(ranked)
    even = [
        cut
        for cut in equal_shares(ranked, bins)
        if (np.abs(places - ranked.searchsorted(cut.best)) > near).all()
    ]
    points = {round_point(cut, ranked, dates=dates) for cut in [*asked, *even]}
    return tuple(spell_point(point, dates=dates) for point in sorted(points))


class Builder:
    """Adds modes to a bias. A mode that is there already keeps its cut points."""

    def __init__(self, bias: Bias, program: Program) -> None:
        self._bias, self._schema = bias, program.schema
        self._taken = names_taken(program)
        self._names: dict[str, str] = {}
        self._modes = dict.fromkeys(bias.modes)
        self._rules = {read_definition(text)[0]: text for text in bias.definitions}
        self._derivations = dict.fromkeys(bias.derivations)
        self.cut_points = dict(bias.cut_points)

    def column_thresholds(self) -> list[tuple[Mode, ThresholdRule, tuple[str, str]]]:
        """Those of the bias itself, each with its table and column."""
        origins = self._schema.origins() if self._schema else {}
        rules = {rule.predicate: rule for rule in self._rules if rule.source in origins}
        return [
            (mode, rule, (origins[rule.source].table, origins[rule.source].column or ""))
            for mode in self._bias.modes
            if (rule := rules.get(mode.predicate)) and rule.test.endswith(">=")
        ]

    def add_opposite(self, mode: Mode, rule: ThresholdRule, only: Collection[str] = ()) -> None:
        ending, test = ("before", "@<") if rule.is_of_dates else ("below", "<")
        opposite = rule._replace(name=self._name(rule.source.name, ending), test=test)
        if not only or opposite.name in only:
            self._add(mode._replace(name=opposite.name), opposite, self.cut_points[mode])

    def add_plain(self, one: Derivation) -> None:
        """The predicate itself, with its value as a constant if it has one."""
        slots = (*self._slots(one), Slot(Role.CONSTANT, "value"))
        self._modes[Mode(one.name, slots[: one.predicate.arity])] = None
        self._derivations[one] = None

    def add_thresholds(self, one: Derivation, least: Iterable[str], below: Iterable[str]) -> None:
        slots = self._slots(one)
        for ending, test, points in (("at_least", ">=", (*least,)), ("below", "<", (*below,))):
            if points:
                name, kept = self._name(one.name, ending), tuple(range(len(slots)))
                rule = ThresholdRule(name, one.predicate, kept, len(slots), test)
                self._add(Mode(name, (*slots, NUMBER_SLOT)), rule, points)
                self._derivations[one] = None

    def finish(self) -> Bias:
        return replace(
            self._bias,
            modes=tuple(self._modes),
            cut_points=self.cut_points,
            definitions=tuple(self._rules.values()),
            derivations=tuple(self._derivations),
        )

    def _slots(self, one: Derivation) -> tuple[Slot, ...]:
        kind = atom(self._schema.tables[one.table].predicate if self._schema else "")
        return Slot(Role.INPUT, kind), *(Slot(Role.FIXED, constant) for constant in one.constants)

    def _name(self, source: str, ending: str) -> str:
        stem = f"{to_python(source)}_{ending}"
        if stem not in self._names:
            self._names[stem] = new_name(stem, self._taken)
        return self._names[stem]

    def _add(self, mode: Mode, rule: ThresholdRule, points: tuple[str, ...]) -> None:
        self._modes[mode] = None
        self._rules.setdefault(rule, str(rule))
        self.cut_points.setdefault(mode, points)
