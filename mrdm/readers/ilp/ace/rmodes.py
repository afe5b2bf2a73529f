"""ACE's `rmode` and `type` declarations, as modes."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence, Set
from itertools import product

from mrdm.errors import MrdmError, Place
from mrdm.logic.constants import atom, is_atom
from mrdm.logic.literals import Predicate
from mrdm.logic.modes import Mode, Role, Slot
from mrdm.logic.program import UNKNOWN_TYPE
from mrdm.logic.rules import split_clause
from mrdm.logic.terms import (
    CONS,
    Chain,
    Compound,
    Term,
    Variable,
    arguments,
    is_ground,
    members,
    predicate_of,
    spell,
    variables,
)
from mrdm.syntax.parser import NestedMode

MAX_MODES = 10_000
"""The most modes that one rmode may stand for."""

_MARKS = {
    atom(mark): role
    for mark, role in {
        "+": Role.INPUT,
        "-": Role.OUTPUT,
        "+-": Role.OUTPUT,
        "\\": Role.OUTPUT,
        "#": Role.CONSTANT,
    }.items()
}
_NEGATIONS = ("not", atom("\\+"))


def split_mark(arg: Term) -> tuple[Role | None, Term]:
    """The role that an argument is marked with, if any, and what follows the mark."""
    if isinstance(arg, str) and arg in _MARKS:
        return _MARKS[arg], Variable("_")
    if isinstance(arg, Compound) and arg.name in _MARKS and len(arg.args) == 1:
        return _MARKS[arg.name], arg.args[0]
    return None, arg


class Types:
    """The `type` declarations. A variable in one, as in `type(X = X)`, stands for any type."""

    def __init__(self) -> None:
        self._declared: dict[Predicate | None, list[tuple[Term, ...]]] = defaultdict(list)
        self._names: dict[str, None] = {}

    def declare(self, literal: Term, place: Place) -> None:
        self._declared[split_clause(literal, place)[0]].append(arguments(literal))
        self._names |= dict.fromkeys(
            _type_name(arg) for arg in arguments(literal) if is_ground(arg)
        )

    def of(self, literal: Term) -> list[Sequence[str]]:
        """Each way to type its arguments. Without a declaration, a name after a mark is a type."""
        typings: list[Sequence[str]] = []
        for args in self._declared.get(predicate_of(literal), []):
            open_types = list(dict.fromkeys(arg for arg in args if not is_ground(arg)))
            _limit(len(self._names) ** len(open_types))
            for names in product(self._names, repeat=len(open_types)):
                chosen = dict(zip(open_types, names, strict=True))
                typings.append([chosen.get(arg) or _type_name(arg) for arg in args])
        named = (split_mark(arg)[1] for arg in arguments(literal))
        return typings or [
            [name if isinstance(name, str) and is_atom(name) else UNKNOWN_TYPE for name in named]
        ]


def modes_of(rmode: Term, types: Types, place: Place) -> Iterator[tuple[Mode, set[int]]]:
    """Each literal of a conjunction is a mode of its own, whose earlier variables are inputs.

    The constants of a generator, as in `#(C: p(_,C), p(+X,C))`, are those that the data has.
    With each mode come its positions that are marked `+-`.
    """
    generated: set[str] = set()
    if isinstance(rmode, Compound) and rmode.name == "':'" and len(rmode.args) == 2:
        rmode = rmode.args[1]
    match rmode:
        case Compound("'#'", (Compound("':'", (wanted, _)), rmode)):
            generated = set(variables(wanted))
    earlier: set[str] = set()
    literals = members(rmode)
    for literal in literals:
        predicate = None if isinstance(literal, Chain) else split_clause(literal, place)[0]
        if predicate is None or predicate.name in _NEGATIONS:
            raise NestedMode("a query holds plain literals only; give this goal a rule of its own")
        args = arguments(literal)
        either = {at for at, arg in enumerate(args) if spell(arg).startswith(atom("+-"))}
        for typing in types.of(literal):
            choices = [
                _slots(arg, _type_in(literals, arg, name, types), generated, earlier)
                for arg, name in zip(args, typing, strict=True)
            ]
            _limit(math.prod(map(len, choices)))
            yield from ((Mode(predicate.name, slots), either) for slots in product(*choices))
        earlier.update(variables(literal))


def _type_in(literals: Sequence[Term], arg: Term, own: str, types: Types) -> str:
    """A variable without a type, as in `S < 5`, has the one that another literal gives it."""
    variable = split_mark(arg)[1]
    if own != UNKNOWN_TYPE or not isinstance(variable, Variable) or variable.name == "_":
        return own
    names = {
        name
        for literal in literals
        for typing in types.of(literal)
        for other, name in zip(arguments(literal), typing, strict=True)
        if split_mark(other)[1] == variable and name != UNKNOWN_TYPE
    }
    return names.pop() if len(names) == 1 else own


def _slots(arg: Term, type_name: str, generated: Set[str], earlier: Set[str]) -> list[Slot]:
    role, rest = split_mark(arg)
    if role is Role.CONSTANT and isinstance(rest, Chain) and rest.name == CONS:
        return [slot for item in members(rest, CONS) for slot in _fixed(item)]
    if role is Role.CONSTANT or (isinstance(rest, Variable) and rest.name in generated):
        return [Slot(Role.CONSTANT, "constant" if type_name == UNKNOWN_TYPE else type_name)]
    if role is not None and not arguments(rest):
        return [Slot(role, type_name)]
    if arg == Variable("_"):
        return [Slot(Role.IGNORED)]
    if isinstance(arg, Variable):
        return [Slot(Role.INPUT if arg.name in earlier else Role.OUTPUT, type_name)]
    return _fixed(arg)


def _fixed(arg: Term) -> list[Slot]:
    if not is_ground(arg) or _holds_mark(arg):
        raise NestedMode(f"{spell(arg)} is not a marked variable, such as +X, nor a constant")
    return [Slot(Role.FIXED, spell(arg))]


def _holds_mark(term: Term) -> bool:
    return split_mark(term)[0] is not None or any(map(_holds_mark, arguments(term)))


def _type_name(term: Term) -> str:
    return term if isinstance(term, str) and is_atom(term) else atom(spell(term))


def _limit(count: int) -> None:
    if count > MAX_MODES:
        raise MrdmError(
            f"this stands for {count:,} modes, and the limit is {MAX_MODES:,}; "
            "use a bare # for any constant, and name the types"
        )
