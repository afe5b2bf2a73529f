"""Text to rows of tokens and bracketed groups, by the lark grammar.

Callers import this late, since lark is slow to import and tables never need it.
"""

from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from typing import cast

from lark import Lark, Token, Transformer, UnexpectedCharacters, UnexpectedToken
from lark.lark import PostLex

from mrdm.syntax.limits import MAX_CLAUSE_LENGTH, MAX_NESTING, MAX_TOKEN_LENGTH, Fault
from mrdm.syntax.rows import Item, Row

_CLOSERS = {"(": ")", "[": "]", "{": "}"}


def parse_clauses(text: str) -> list[Row]:
    return _parse(text, "clauses")


def parse_row(text: str) -> Row:
    """One term, with or without a full stop."""
    return _parse(text, "term")[0]


def _parse(text: str, start: str) -> list[Row]:
    if len(text) > MAX_CLAUSE_LENGTH:
        raise Fault(
            f"this clause is longer than the limit of {MAX_CLAUSE_LENGTH:,} characters; "
            "is a full stop or a closing quote missing?",
            0,
        )
    try:
        return cast(list[Row], _parser().parse(text, start))
    except UnexpectedCharacters as error:
        offset = error.pos_in_stream or 0
        raise Fault(_describe_character(text, offset), offset) from None
    except UnexpectedToken as error:
        if error.token.type == "END":
            raise Fault("there is nothing before this full stop", error.token.start_pos) from None
        if error.token.type != "$END":
            raise Fault("nothing may follow the full stop", error.token.start_pos) from None
        problem = "a full stop is missing" if start == "clauses" else "there is nothing to read"
        raise Fault(problem, error.token.end_pos or 0) from None


def _describe_character(text: str, offset: int) -> str:
    char = text[offset]
    if char in "'\"`":
        return f"this quote is never closed; inside quotes, write it as \\{char}"
    if char == "/":
        return "this comment is never closed"
    if char in "\u2018\u2019\u201c\u201d":
        return f"{char} is a typographic quote; use a straight one"
    return f"{char!r} may stand only inside quotes"


class _Checks(PostLex):
    """Pairs the brackets and enforces the limits as the tokens arrive."""

    always_accept = ()

    def process(self, stream: Iterator[Token]) -> Iterator[Token]:
        unclosed: list[Token] = []
        for token in stream:
            offset = token.start_pos or 0
            if len(token) > MAX_TOKEN_LENGTH:
                raise Fault(f"a name may have at most {MAX_TOKEN_LENGTH:,} characters", offset)
            if token.type == "OPEN":
                unclosed.append(token)
                if len(unclosed) > MAX_NESTING:
                    raise Fault(f"terms may nest at most {MAX_NESTING} deep", offset)
            elif token.type == "CLOSE":
                if not unclosed or _CLOSERS[unclosed.pop()] != token:
                    raise Fault(f"this {token} has no opening bracket to match", offset)
            elif token.type == "END" and unclosed:
                break
            yield token
        if unclosed:
            problem = f"this {unclosed[-1]} is not closed before the end of the clause"
            raise Fault(problem, unclosed[-1].start_pos or 0)


class _Rows(Transformer[Token, list[Row]]):
    def clauses(self, children: list[Row | Token]) -> list[Row]:
        return [child for child in children if isinstance(child, list)]

    term = clauses

    def row(self, children: list[Token | Item]) -> Row:
        return [
            Item(child.type, child.value, child.start_pos or 0, child.end_pos or 0, [])
            if isinstance(child, Token)
            else child
            for child in children
        ]

    def group(self, children: list[Row | Token]) -> Item:
        opener, closer = cast(Token, children[0]), cast(Token, children[-1])
        row = children[1] if isinstance(children[1], list) else []
        return Item(opener.value, opener.value, opener.start_pos or 0, closer.end_pos or 0, row)


@cache
def _parser() -> Lark:
    return Lark(
        files("mrdm.grammars").joinpath("prolog.lark").read_text("utf-8"),
        parser="lalr",
        lexer="basic",
        start=["clauses", "term"],
        postlex=_Checks(),
        transformer=_Rows(),
    )
