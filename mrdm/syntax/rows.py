"""Rows of tokens and bracketed groups: what the grammar gives, and terms are built from."""

from typing import NamedTuple


class Item(NamedTuple):
    """A token, or a group, whose `kind` is its opening bracket and whose `row` is its content."""

    kind: str
    text: str
    start: int
    end: int
    row: Row


type Row = list[Item]
