"""The one spelling of each atom, string and number.

SWI-Prolog reads a spelling back as the same constant. It has no layout outside quotes and no
raw line break, so it can stand in a line of any file.
"""

import math
import re
import unicodedata
from numbers import Integral, Real

NIL = "[]"
_COMPARISONS = r"= \= == \== < > =< >= =:= =\= @< @> @=< @>="
COMPARISONS = frozenset(_COMPARISONS.split())

PLAIN = re.compile(r"[a-z][a-zA-Z0-9_]*|0|-?[1-9][0-9]*")
"""Text that is its own spelling."""

_WORD = re.compile(r"[a-z][a-zA-Z0-9_]*")
_NUMBER = re.compile(r"-?[0-9]+(\.[0-9]+(?:e-?[0-9]+|Inf|NaN)?)?")
_QUOTED = re.compile(r"'(?:[^'\\]|\\x[\da-f]+\\|\\.)*+'")
_ESCAPE = re.compile(r"\\(?:x([\da-fA-F]+)\\?|u([\da-fA-F]{4})|U([\da-fA-F]{8})|([0-7]+)\\?)")
_LETTER_ESCAPES = dict(zip("abfnrtves\\'\"`", "\a\b\f\n\r\t\v\x1b \\'\"`", strict=True))
_WRITTEN_ESCAPES = {"\n": r"\n", "\r": r"\r", "\t": r"\t"}
# What counts as a letter must not change with the version of Python or of SWI-Prolog.
_category = unicodedata.ucd_3_2_0.category


def atom(name: str) -> str:
    """
    >>> print(atom("café"), atom("New York"), atom("1"), atom("=<"))
    café 'New York' '1' =<
    """
    if _WORD.fullmatch(name) or name in COMPARISONS or _is_foreign_word(name):
        return name
    return _quoted(name, "'")


def string(text: str) -> str:
    return _quoted(text, '"')


def number(value: float) -> str:
    """
    >>> print(number(7), number(1.50), number(1e22))
    7 1.5 1.0e22
    """
    if isinstance(value, int):
        return str(value)
    if not math.isfinite(value):
        return {"inf": "1.0Inf", "-inf": "-1.0Inf", "nan": "1.5NaN"}[str(value)]
    digits, _, exponent = repr(value).partition("e")
    if not exponent:
        return digits
    return f"{digits}{'' if '.' in digits else '.0'}e{int(exponent)}"


def from_python(value: object) -> str:
    """A str or a bool is an atom, a number is a number, and a list or a tuple is a list."""
    if isinstance(value, str):
        return atom(str(value))
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, Integral):
        return number(int(value))
    if isinstance(value, Real):
        return number(float(value))
    if isinstance(value, list | tuple):
        return f"[{','.join(map(from_python, value))}]"
    raise TypeError(f"{value!r} is not text, a number or a list")


def to_python(constant: str) -> str | int | float:
    """A number's value or an atom's name. Any other constant stays as it is spelt."""
    if constant[0] == constant[-1] == "'" and constant.count("'") == 2 and "\\" not in constant:
        return constant[1:-1]
    value = numeric_value(constant)
    if value is not None:
        return value
    return unquote(constant) if constant[0] == "'" and is_atom(constant) else constant


def numeric_value(constant: str) -> int | float | None:
    match = _NUMBER.fullmatch(constant)
    if match is None:
        return None
    if not match[1]:
        return int(constant)
    return float(constant.replace("1.0Inf", "inf").replace("1.5NaN", "nan"))


def is_atom(constant: str) -> bool:
    if constant[0] == "'":
        return _QUOTED.fullmatch(constant) is not None
    return constant.isidentifier() or constant in COMPARISONS


def unquote(token: str) -> str:
    """The text of a quoted atom or string. A bad escape is a ValueError."""
    quote, body = token[0], token[1:-1]
    if "\\" not in body:
        return body.replace(quote * 2, quote)
    return re.sub(rf"{_ESCAPE.pattern}|\\[c\n]\s*|\\.|{quote * 2}", _unescape, body)


def _unescape(match: re.Match[str]) -> str:
    text = match[0]
    if match.lastindex:
        code = int(match[match.lastindex], 8 if match[4] else 16)
        if code > 0x10FFFF or 0xD800 <= code <= 0xDFFF:
            raise ValueError(f"{text} is not a character")
        return chr(code)
    if text[0] != "\\":
        return text[0]
    if text[1] in "c\n":
        return ""
    if text[1] not in _LETTER_ESCAPES:
        raise ValueError(f"{text} is not an escape; write a backslash as \\\\")
    return _LETTER_ESCAPES[text[1]]


def _is_foreign_word(name: str) -> bool:
    return (
        not name.isascii()
        and name.isidentifier()
        and _category(name[0]) in ("Ll", "Lo")
        and not name[0].isupper()
        and all(_category(char) in ("Ll", "Lo", "Lu") or char in "0123456789_" for char in name)
    )


def _quoted(text: str, quote: str) -> str:
    text = text.replace("\\", "\\\\").replace(quote, f"\\{quote}")
    if not text.isprintable():
        text = "".join(map(_visible, text))
    return f"{quote}{text}{quote}"


def _visible(char: str) -> str:
    if unicodedata.category(char) == "Cs":
        raise ValueError(f"\\u{ord(char):x} is not a character")
    if char != " " and unicodedata.category(char) in ("Cc", "Cf", "Zs", "Zl", "Zp"):
        return _WRITTEN_ESCAPES.get(char) or f"\\x{ord(char):x}\\"
    return char
