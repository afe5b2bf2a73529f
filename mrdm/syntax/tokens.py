"""The constant that each kind of token stands for."""

import math
import re
lazy from fractions import Fraction

from mrdm.logic.constants import NIL, atom, number, string, unquote
from mrdm.logic.terms import CONS, Term, Variable, chain
from mrdm.syntax.limits import MAX_NUMBER_LENGTH


def token_term(kind: str, text: str, double_quotes: str = "string") -> Term:
    """`kind` is a terminal of the grammar. A token that means nothing is a ValueError."""
    if kind == "VARIABLE" or (kind == "NAME" and text[0].isupper()):
        return Variable(text)
    if kind == "NUMBER":
        return spell_number(text)
    if kind == "STRING" and double_quotes == "chars":
        return chain(CONS, [*map(atom, unquote(text)), NIL])
    if kind == "STRING" and double_quotes != "string":
        kind = "QUOTED" if double_quotes == "atom" else "CODES"
    if kind == "STRING":
        return string(unquote(text))
    if kind == "CODES":
        return chain(CONS, [*(str(ord(char)) for char in unquote(text)), NIL])
    return atom(unquote(text) if kind == "QUOTED" else text)


def spell_number(text: str) -> str:
    """
    >>> print(*map(spell_number, ["007", "-1.50", "1E3", "0xff", "0'a", "2'101", "4r6"]))
    7 -1.5 1000.0 255 97 5 2r3
    """
    if len(text) > MAX_NUMBER_LENGTH:
        raise ValueError(f"a number may have at most {MAX_NUMBER_LENGTH} digits")
    sign, digits = (-1, text[1:]) if text[0] == "-" else (1, text)
    try:
        value = _magnitude(digits) * sign
    except ValueError, ZeroDivisionError:
        raise ValueError(f"{text} is not a number that Prolog can hold") from None
    return str(value).replace("/", "r") if isinstance(value, Fraction) else number(value)


def _magnitude(text: str) -> float | Fraction:
    if text.isdigit():
        return int(text)
    if text.startswith("0'"):
        return ord(text[2:] if len(text) == 3 else unquote(f"'{text[2:]}'"))
    if "'" in text:
        base, digits = text.split("'")
        return int(digits, int(base))
    if re.match("0[xob]", text):
        return int(text, 0)
    if "r" in text:
        return Fraction(text.replace("r", "/"))
    if text.endswith(("Inf", "NaN")):
        return float(text[-3:])
    if math.isinf(value := float(text)):
        raise ValueError(text)
    return value
