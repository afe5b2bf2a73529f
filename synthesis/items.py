"""Items: whole numbers or any text, and how each is spelled as one word of an itemset."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
lazy import json

import numpy as np

from mrdm.errors import MrdmError
from synthesis.amounts import Int32s

type Item = int | str

_WHOLE = re.compile(r"0|[1-9][0-9]{0,99}")
# No bare word starts with a character that makes a spreadsheet take the cell for a formula.
_BARE = re.compile(r"(?![0-9]+$)\w[\w.+/&'-]*")


def item_from_text(text: str) -> Item:
    """A plain whole number is that number in every format, so 12 is one item and 012 another."""
    if _WHOLE.fullmatch(text):
        return int(text)
    return unicodedata.normalize("NFC", text).replace("\N{NO-BREAK SPACE}", " ")


def word(item: Item) -> str:
    """A number or a simple word as it is, and other text as a JSON string."""
    if isinstance(item, int) or _BARE.fullmatch(item):
        return str(item)
    return json.dumps(item, ensure_ascii=not item.isprintable())


def item_from_word(text: str) -> Item:
    """The inverse of `word`. Raises ValueError for a malformed string, or a list with commas."""
    if text.startswith('"'):
        return item_from_text(json.loads(text))
    if "," in text:
        raise ValueError(text)
    return int(text) if text.isascii() and text.isdigit() else item_from_text(text)


def unite(vocabularies: Iterable[Iterable[Item]]) -> list[Item]:
    """All their items, sorted: numbers first, then text."""
    items: set[Item] = set().union(*vocabularies)
    texts = {item for item in items if isinstance(item, str)}
    return [*sorted(items - texts), *sorted(texts)]


def positions(vocabularies: Iterable[Sequence[Item]], within: Sequence[Item]) -> list[Int32s]:
    """For each vocabulary, where its items are in `within`, or -1."""
    place = {item: index for index, item in enumerate(within)}
    return [np.array([place.get(item, -1) for item in each], np.int32) for each in vocabularies]


def united_names(sources: Iterable[Mapping[Item, str]]) -> dict[Item, str]:
    names: dict[Item, str] = {}
    for source in sources:
        for item, name in source.items():
            if names.setdefault(item, name).casefold() != name.casefold():
                raise MrdmError(
                    f"item {word(item)} is {names[item]!r} in one source and {name!r} in another; "
                    "sources must number their items alike"
                )
    return names
