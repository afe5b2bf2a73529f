"""Terms, constants, literals and modes from their text."""

import re
from string import ascii_uppercase

from mrdm.errors import MrdmError
from mrdm.logic.constants import COMPARISONS, PLAIN, atom, is_atom, number
from mrdm.logic.literals import Argument, Literal
from mrdm.logic.modes import Mode, Role, Slot
from mrdm.logic.terms import Compound, Term, Variable, arguments, is_ground, spell
from mrdm.syntax.limits import MAX_ARITY, MAX_TOKEN_LENGTH, Fault
from mrdm.syntax.operators import Operators
from mrdm.syntax.priorities import build_term
from mrdm.syntax.tokens import token_term
lazy from mrdm.syntax.grammar import parse_row

_STANDARD = Operators()
_ROLES = {atom(role.value): role for role in (Role.INPUT, Role.OUTPUT, Role.CONSTANT)}
_VARIABLE = re.compile(r"([A-Z])([1-9][0-9]{0,5})?")

# The usual constants of large files, which are spelt without the grammar.
_SIMPLE = re.compile(
    r"""(?P<float>-?[0-9]{1,99}\.[0-9]{1,99}(?:[eE][-+]?[0-9]{1,2})?)
      | (?P<NUMBER>-?[0-9]{1,99})
      | (?P<NAME>[0-9]+_\w+|[a-z]\w*)
      | (?P<QUOTED>'(?:[^'\\]++|''|\\['\\n])*+')
      | (?P<STRING>"(?:[^"\\]++|""|\\["\\n])*+")""",
    re.VERBOSE,
)
_DASHED = re.compile(r"([0-9]{1,4})-([0-9]{1,2})-([0-9]{1,4})")
_ANY_VARIABLE = re.compile(r"[A-Z_]\w*")
_FLAT = re.compile(r"(\[|[a-z][a-zA-Z0-9_]*\()([^\[\]()]+)([\])])")


class NestedMode(MrdmError):
    """A mode that other tools accept, which marks variables inside a term or a goal."""


def parse_term(text: str, source: str = "<text>") -> Term:
    try:
        return build_term(parse_row(text), text, _STANDARD)
    except Fault as fault:
        raise fault.error(source, text) from None


def parse_constant(text: str, operators: Operators = _STANDARD) -> str | None:
    """The canonical spelling of a ground term, or None if the text is anything else.

    >>> print(parse_constant("[ 'a', 1.50, 1_11 ]"), parse_constant("f(X)"))
    [a,1.5,'1_11'] None
    """
    if quick := _simple_constant(text):
        return quick
    if _ANY_VARIABLE.fullmatch(text):
        return None
    if dashed := _DASHED.fullmatch(text):
        return "-".join(str(int(part)) for part in dashed.groups())
    if flat := _split_flat(text):
        opening, parts, closing = flat
        constants = [constant for part in parts if (constant := _simple_constant(part))]
        if len(constants) == len(parts):
            return f"{opening}{','.join(constants)}{closing}"
    try:
        row = parse_row(text)
        term = build_term(row, text, operators)
    except Fault:
        return None
    return spell(term) if is_ground(term) and "." not in text[row[-1].end :] else None


def parse_fact(constant: str) -> Term:
    """The term that a constant's canonical spelling stands for."""
    flat = _split_flat(constant)
    if flat and flat[2] == ")" and all(map(_simple_constant, flat[1])):
        return Compound(flat[0][:-1], tuple(flat[1]))
    return parse_term(constant)


def parse_literal(text: str) -> Literal:
    """The inverse of `str(literal)`: A is variable 0, B is 1, and so on."""
    flat = _split_flat(text)
    if flat and flat[2] == ")":
        opening, parts, _ = flat
        if all(part == "_" or PLAIN.fullmatch(part) or _VARIABLE.fullmatch(part) for part in parts):
            terms = (part if PLAIN.fullmatch(part) else Variable(part) for part in parts)
            return Literal(opening[:-1], tuple(map(_argument, terms)))
    term = parse_term(text, "<literal>")
    if not isinstance(term, Compound):
        raise MrdmError(f"{text} is not a literal")
    return Literal(term.name, tuple(map(_argument, term.args)))


def parse_mode(text: str) -> Mode:
    """The inverse of `str(mode)`."""
    return mode_of(parse_term(text, "<mode>"))


def mode_of(term: Term) -> Mode:
    if not isinstance(term, Compound):
        raise MrdmError(f"{spell(term)} is not a mode; one looks like parent(+person, -child)")
    return Mode(term.name, tuple(map(_slot, term.args)))


def _slot(term: Term) -> Slot:
    if term == Variable("_"):
        return Slot(Role.IGNORED)
    if isinstance(term, Compound) and term.name in _ROLES and len(term.args) == 1:
        (kind,) = term.args
        if not isinstance(kind, str) or not is_atom(kind) or kind in COMPARISONS:
            raise MrdmError(f"{spell(kind)} cannot be a type; use a name in lower case")
        return Slot(_ROLES[term.name], kind)
    if not isinstance(term, str) and any(map(_holds_role, arguments(term))):
        raise NestedMode("it has a +, - or # inside a term, and only whole arguments may have one")
    if not is_ground(term) or _holds_role(term):
        raise MrdmError(
            f"{spell(term)} cannot be an argument of a mode; "
            "use +type, -type, #type, _ or a constant"
        )
    return Slot(Role.FIXED, spell(term))


def _holds_role(term: Term) -> bool:
    marked = isinstance(term, Compound) and term.name in (*_ROLES, "'+-'") and len(term.args) == 1
    return marked or any(map(_holds_role, arguments(term)))


def _argument(term: Term) -> Argument:
    if term == Variable("_"):
        return None
    if isinstance(term, Variable) and (name := _VARIABLE.fullmatch(term.name)):
        return ascii_uppercase.index(name[1]) + len(ascii_uppercase) * int(name[2] or 0)
    if not is_ground(term):
        raise MrdmError(f"{spell(term)} is not a constant, nor a variable such as A or B1")
    return spell(term)


def _simple_constant(text: str) -> str | None:
    match = _SIMPLE.fullmatch(text) if len(text) <= MAX_TOKEN_LENGTH else None
    if match is None or match.lastgroup is None:
        return None
    if match.lastgroup == "float":
        return number(float(text))
    return spell(token_term(match.lastgroup, text))


def _split_flat(text: str) -> tuple[str, list[str], str] | None:
    """`f(a, b)` or `[a, b]`, cut at each comma, even at one inside quotes."""
    match = _FLAT.fullmatch(text) if len(text) < 2 * MAX_ARITY else None
    if match is None or (match[1] == "[") != (match[3] == "]"):
        return None
    return match[1], [part.strip() for part in match[2].split(",")], match[3]
