"""Only as much of the full language as some queries use."""

from collections.abc import Collection, Iterable
from dataclasses import replace
lazy from difflib import get_close_matches

from mrdm.errors import MrdmError
from mrdm.grounding.derived.candidates import decimals_for, names_taken
from mrdm.grounding.derived.joins import Joins
from mrdm.grounding.derived.language import Builder
from mrdm.grounding.derived.proposals import proposals
from mrdm.grounding.thresholds import read_definition
from mrdm.logic.constants import atom, to_python
from mrdm.logic.derivations import Function
from mrdm.logic.language import Bias
from mrdm.logic.modes import Mode, Role
from mrdm.logic.program import Program
from mrdm.logic.terms import Compound, Term, is_ground, spell


def with_asked(bias: Bias, goals: Iterable[Term], program: Program) -> Bias:
    """With modes for the derived predicates that the goals name, for any category."""
    known = {mode.name for mode in bias.modes} | {bias.key.name}
    asked = [goal for goal in goals if isinstance(goal, Compound) and goal.name not in known]
    if not asked:
        return bias
    builder, joins, names = Builder(bias, program), Joins(program), {goal.name for goal in asked}
    for mode, rule, _ in builder.column_thresholds():
        builder.add_opposite(mode, rule, only=names)
    offered = []
    for one in proposals(joins.schema, names_taken(program)):
        least, below = (atom(f"{to_python(one.name)}_{end}") for end in ("at_least", "below"))
        offered += (
            [one.name] if one.function is Function.NONE else [least, below] * (not one.is_cell)
        )
        for goal in (goal for goal in asked if goal.name in (one.name, least, below)):
            if one.is_cell:
                continue
            constants = [spell(arg) for arg in goal.args if is_ground(arg)] or ["0"]
            own = one._replace(where=one.where and (one.where[0], constants[0]))
            if own.column is not None and own.function in (Function.SUM, Function.MEAN):
                own = own._replace(decimals=decimals_for(joins.numbers(own.end, own.column)))
            if goal.name == one.name:
                builder.add_plain(own)
            elif one.function is not Function.NONE:
                points = constants[-1:]
                builder.add_thresholds(own, *(points * (goal.name == n) for n in (least, below)))
    found = builder.finish()
    for name in sorted(names - {mode.name for mode in found.modes} - names_taken(program)):
        for similar in get_close_matches(name, [*known, *offered], 1, 0.75):
            if similar != name:
                raise MrdmError(f"there is no predicate {name} (did you mean {similar}?)")
    return found


def with_only(bias: Bias, used: Collection[Mode]) -> Bias:
    """Without the modes on derived predicates that are not `used`, which are dear to compute."""
    made = {one.predicate: one.predicate for one in bias.derivations}
    rules = {text: read_definition(text)[0] for text in bias.definitions}
    made |= {rule.predicate: rule.source for rule in rules.values() if rule.source in made}
    modes = tuple(mode for mode in bias.modes if mode in used or mode.predicate not in made)
    kept = {mode.predicate for mode in modes}
    wanted = {
        (made[mode.predicate], tuple(mode.slots[at].name for at in mode.positions(Role.FIXED)))
        for mode in modes
        if mode.predicate in made
    }
    return replace(
        bias,
        modes=modes,
        cut_points={mode: bias.cut_points[mode] for mode in modes if mode in bias.cut_points},
        definitions=tuple(text for text, rule in rules.items() if rule.predicate in kept),
        derivations=tuple(
            one for one in bias.derivations if (one.predicate, one.constants) in wanted
        ),
    )
