"""Prolog terms. An atom, a string or a number is its spelling, as `constants` gives it."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from mrdm.logic.constants import NIL, is_atom
from mrdm.logic.literals import Predicate

AND = "','"
OR = "';'"
CONS = "'[|]'"

# Dates, ratios and pairs keep the look that they were typed with.
_INFIX = {"'-'": "-", "'+'": "+", "'/'": "/", "':'": ":"}
_WORD_OPERATOR = re.compile(
    "as|div|divmod|discontiguous|dynamic|initialization|is|meta_predicate|mod|module_transparent"
    "|multifile|not|public|rdiv|rem|table|tdiv|thread_initialization|thread_local|tnot|volatile|xor"
)


class Variable(NamedTuple):
    name: str


class Compound(NamedTuple):
    name: str
    args: tuple[Term, ...]


class Chain(NamedTuple):
    """AND, OR or CONS nested to the right and held flat, so that length is not depth.

    The last of a list's `args` is its tail.
    """

    name: str
    args: tuple[Term, ...]


type Term = str | Variable | Compound | Chain


def compound(name: str, args: Sequence[Term]) -> Term:
    return (
        chain(name, args)
        if len(args) == 2 and name in (AND, OR, CONS)
        else Compound(name, (*args,))
    )


def chain(name: str, args: Sequence[Term]) -> Term:
    *first, last = args
    if not first:
        return last
    if isinstance(last, Chain) and last.name == name:
        return Chain(name, (*first, *last.args))
    return Chain(name, (*args,))


def members(term: Term, name: str = AND) -> list[Term]:
    """The goals of a conjunction or, with CONS, the items of a list. Any other term is just one."""
    if name == CONS and term == NIL:
        return []
    if not isinstance(term, Chain) or term.name != name:
        return [term]
    return [member for arg in term.args for member in members(arg, name)]


def arguments(term: Term) -> tuple[Term, ...]:
    return term.args if isinstance(term, Compound | Chain) else ()


def applied(name: str, args: Sequence[Term]) -> Term:
    return Compound(name, (*args,)) if args else name


def substituted(term: Term, value_of: Callable[[Variable], Term]) -> Term:
    if isinstance(term, Variable):
        return value_of(term)
    if isinstance(term, str):
        return term
    args = [substituted(arg, value_of) for arg in term.args]
    return chain(term.name, args) if isinstance(term, Chain) else Compound(term.name, (*args,))


def predicate_of(term: Term) -> Predicate | None:
    """What `term` calls when it is a goal. None for a variable, a number or a string."""
    if isinstance(term, Compound):
        return Predicate(term.name, len(term.args))
    if isinstance(term, Chain):
        return Predicate(term.name, 2)
    return Predicate(term, 0) if isinstance(term, str) and is_atom(term) else None


def variables(term: Term) -> Iterator[str]:
    """The name of the variable at each occurrence, `_` included."""
    if isinstance(term, Variable):
        yield term.name
    for arg in arguments(term):
        yield from variables(arg)


def is_ground(term: Term) -> bool:
    return next(variables(term), None) is None


def is_flat(term: Term) -> bool:
    """Whether it is a variable or a constant, as an argument in Datalog is."""
    return isinstance(term, Variable) or is_ground(term)


def spell(term: Term) -> str:
    """The canonical text of a term.

    >>> print(spell(Compound("f", (Chain(CONS, ("a", "1", NIL)), Compound("'-'", ("x", "-1"))))))
    f([a,1],x-(-1))
    """
    if isinstance(term, str):
        return term
    if isinstance(term, Variable):
        return term.name
    if _is_infix(term):
        left, right = term.args
        leans_left = term.name != "':'" and _is_infix(left) and left[0] == term.name
        return f"{spell(left) if leans_left else operand(left)}{_INFIX[term.name]}{operand(right)}"
    parts = list(map(spell, term.args))
    if isinstance(term, Compound):
        return f"{term.name}({','.join(parts)})"
    if term.name == CONS:
        return f"[{','.join(parts[:-1])}{'' if parts[-1] == NIL else '|' + parts[-1]}]"
    return f"({term.name[1].join(map(operand, term.args))})"


def _is_infix(term: Term) -> bool:
    return isinstance(term, Compound) and term.name in _INFIX and len(term.args) == 2


def operand(term: Term) -> str:
    """The spelling of a term that stands beside an operator."""
    text = spell(term)
    is_symbol = isinstance(term, str) and text[0] == "'" and not any(map(str.isalnum, text))
    if _is_infix(term) or is_symbol or text[0] in "-=\\<>@" or _WORD_OPERATOR.fullmatch(text):
        return f"({text})"
    return text
