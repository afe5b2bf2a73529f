"""A query as a user types it, checked against a language."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import count, islice, product
from typing import NamedTuple

from mrdm.errors import LimitError, MrdmError
from mrdm.logic.language import MAX_VARS, Bias
from mrdm.logic.literals import Argument, Literal, variable_name
from mrdm.logic.modes import Mode, Role, Slot
from mrdm.logic.terms import Compound, Term, Variable, is_ground, members, spell, variables
from mrdm.queries.linking import link_order
from mrdm.syntax.parser import parse_term

_MOST_TYPINGS = 10_000


class TypedQuery(NamedTuple):
    """The key atom comes first, and its variables are 0, 1, and so on.

    `types` and `names` have an entry for each variable. One that was typed as `_` is in
    `anonymous`, and has a name that the query does not use.
    """

    literals: tuple[Literal, ...]
    types: tuple[str, ...]
    names: tuple[str, ...]
    anonymous: frozenset[int] = frozenset()

    def spell(self, literal: Literal) -> str:
        """A literal with the variables named as the user named them."""
        args = (self.names[arg] if isinstance(arg, int) else arg for arg in literal.args)
        return str(Literal(literal.name, tuple(args)))


def parse_query(
    text: str, bias: Bias, *, types: Sequence[str] | None = None, distinct: bool = False
) -> TypedQuery:
    """Refuses a literal that fits no mode, or is not linked to the key, by name.

    `types` are those of the variables, if known. Under `distinct` they say which must differ.
    """
    term = parse_term(text.strip().removeprefix("?-"), "<query>")
    goals = members(term)
    key = _key_atom(goals, bias.key)
    body = [goal for goal in goals if goal != key]
    reader = _LiteralReader(bias, Counter(variables(term)))
    key_literal = Literal(key.name, tuple(map(reader.number, key.args)))
    read = [reader.read(goal) for goal in body]
    if len(reader.names) > MAX_VARS:
        raise LimitError(f"the query has {len(reader.names)} variables; the limit is {MAX_VARS}")

    loose: list[str] = []
    found: list[TypedQuery] = []
    domains = _domains(bias.key, read, reader.names)
    for typing in [(*types,)] if types else islice(product(*domains), _MOST_TYPINGS):
        modes = [[mode for mode in fit.modes if _agrees(fit.literal, mode, typing)] for fit in read]
        if all(modes):
            masks = [_masks(fit.literal, own) for fit, own in zip(read, modes, strict=True)]
            order = link_order(len(key.args), masks)
            loose = [read[index].text for index in sorted(set(range(len(read))) - set(order))]
            if not loose:
                literals = dict.fromkeys([key_literal, *(read[index].literal for index in order)])
                names, anonymous = (*reader.names,), frozenset(reader.anonymous)
                found.append(TypedQuery((*literals,), typing, names, anonymous))
                if not distinct:
                    break
    if len({tuple(map(one.types.index, one.types)) for one in found}) > 1:
        raise MrdmError(
            "the modes allow several types for the query's variables, so under distinct it is "
            "not clear which of them must differ; add a literal that settles their types"
        )
    if found:
        return found[0]
    if not loose:
        raise MrdmError("the modes allow no one type for each variable of the query")
    raise MrdmError(
        f"{loose[0]} is not linked to the key: it needs a variable that the key or a linked "
        "literal has, and such a variable in each + argument"
    )


class _Fit(NamedTuple):
    text: str
    literal: Literal
    modes: list[Mode]


class _LiteralReader:
    def __init__(self, bias: Bias, uses: Counter[str]) -> None:
        self.bias = bias
        self.uses = uses
        self.names: dict[str, int] = {}
        self.anonymous: set[int] = set()
        self.unused = (name for name in map(variable_name, count()) if name not in uses)

    def number(self, variable: Term) -> int:
        name = spell(variable)
        if name == "_":
            self.anonymous.add(len(self.names))
            name = next(self.unused)
        return self.names.setdefault(name, len(self.names))

    def read(self, goal: Term) -> _Fit:
        text = spell(goal)
        if not isinstance(goal, Compound):
            raise MrdmError(f"{text} is not a literal; a query is literals with commas between")
        named = [mode for mode in self.bias.modes if mode.name == goal.name]
        modes = [mode for mode in named if self.fits(goal, mode)]
        if not modes:
            known = ", ".join(map(str, named)) or "none, so declare one with modeb"
            raise MrdmError(f"{text} fits no mode. The modes of {goal.name} are: {known}")
        # A variable that could stand for a projected column or for an object is taken as typed.
        best = max(
            modes, key=lambda mode: sum(map(_is_as_typed, goal.args, mode.slots, strict=False))
        )
        literal = Literal(goal.name, tuple(map(self.argument, goal.args, best.slots, strict=False)))
        return _Fit(text, literal, [mode for mode in modes if _shape(mode) == _shape(best)])

    def fits(self, goal: Compound, mode: Mode) -> bool:
        return (
            len(goal.args) == len(mode.slots)
            and any(slot.is_variable for slot in mode.slots)
            and all(map(self.fills, goal.args, mode.slots, strict=False))
        )

    def fills(self, arg: Term, slot: Slot) -> bool:
        if isinstance(arg, Variable):
            is_lone = arg.name == "_" or self.uses[arg.name] == 1
            return slot.is_variable or (slot.role is Role.IGNORED and is_lone)
        return is_ground(arg) and (slot.role is Role.CONSTANT or slot == (Role.FIXED, spell(arg)))

    def argument(self, arg: Term, slot: Slot) -> Argument:
        if slot.is_variable:
            return self.number(arg)
        return None if slot.role is Role.IGNORED else spell(arg)


def _key_atom(goals: Iterable[Term], key: Mode) -> Compound:
    for goal in goals:
        if isinstance(goal, Compound) and (goal.name, len(goal.args)) == key.predicate:
            names = [arg.name for arg in goal.args if isinstance(arg, Variable)]
            if len(set(names) - {"_"}) + names.count("_") == len(goal.args):
                return goal
    example = Literal(key.name, tuple(range(len(key.slots))))
    raise MrdmError(f"a query needs the key atom, with different variables, as in {example}")


def _is_as_typed(arg: Term, slot: Slot) -> bool:
    return (arg == Variable("_")) == (slot.role is Role.IGNORED)


def _shape(mode: Mode) -> list[bool]:
    return [slot.is_variable for slot in mode.slots]


def _typed(literal: Literal, mode: Mode) -> list[tuple[int, Slot]]:
    pairs = zip(literal.args, mode.slots, strict=True)
    return [(arg, slot) for arg, slot in pairs if isinstance(arg, int)]


def _agrees(literal: Literal, mode: Mode, types: Sequence[str]) -> bool:
    return all(types[variable] == slot.name for variable, slot in _typed(literal, mode))


def _masks(literal: Literal, modes: Iterable[Mode]) -> tuple[int, list[int]]:
    inputs = [
        sum({1 << variable for variable, slot in _typed(literal, mode) if slot.role is Role.INPUT})
        for mode in modes
    ]
    return sum(1 << variable for variable in literal.variables), inputs


def _domains(key: Mode, fits: Sequence[_Fit], names: Iterable[str]) -> list[list[str]]:
    """The types that each variable may have, narrowed until no literal rules out any more."""
    domains = {variable: {slot.name} for variable, slot in enumerate(key.slots)}
    before = None
    while before != domains:
        before = dict(domains)
        for fit in fits:
            typings = [
                {variable: slot.name for variable, slot in typed}
                for typed in (_typed(fit.literal, mode) for mode in fit.modes)
                if all(slot.name in domains.get(variable, [slot.name]) for variable, slot in typed)
            ]
            if not typings:
                raise MrdmError(_describe_clash(fit, domains, list(names)))
            for variable in fit.literal.variables:
                domains[variable] = {typing[variable] for typing in typings}
    return [sorted(domains[variable]) for variable in range(len(domains))]


def _describe_clash(fit: _Fit, domains: dict[int, set[str]], names: Sequence[str]) -> str:
    known = [variable for variable in fit.literal.variables if variable in domains]
    types = ", ".join(
        f"{names[one]} is of type {' or '.join(sorted(domains[one]))}" for one in known
    )
    return f"{fit.text} fits no mode, since {types}. It could be: {', '.join(map(str, fit.modes))}"
