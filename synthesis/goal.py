"""What to search for."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import ceil
lazy from difflib import get_close_matches

from mrdm.errors import MrdmError, warn
from synthesis.amounts import Number, as_text, positive
from synthesis.items import Item, item_from_text, word

type Items = Item | Iterable[Item]


@dataclass(frozen=True, kw_only=True)
class Goal:
    """The arguments of `mine`, checked before any file is read."""

    min_utility: Number | None
    top_k: int | None
    min_count: int
    min_size: int
    max_size: int | None
    closed: bool
    exclude: Items
    containing: Items
    names: Mapping[Item, str]

    def __post_init__(self) -> None:
        if (self.min_utility is None) == (self.top_k is None):
            raise MrdmError("give either --min-utility or --top-k")
        for name in ("top_k", "min_count", "min_size", "max_size"):
            count = getattr(self, name)
            if count is not None and (count < 1 or count != int(count)):
                flag = "--" + name.replace("_", "-")
                raise MrdmError(f"{flag} must be a whole number from 1, not {count}")
        if self.max_size and self.min_size > self.max_size:
            raise MrdmError("--min-size is above --max-size")
        self.threshold(0, 0)

    def threshold(self, scale: int, gain: int) -> int:
        """`min_utility` in units, where all positive utilities add up to `gain` units."""
        if self.min_utility is None:
            return 0
        if not (text := as_text(self.min_utility)).endswith("%"):
            return ceil(positive(self.min_utility, "--min-utility") * Fraction(10) ** scale)
        if (percent := positive(text[:-1], "a percentage")) > 100:
            raise MrdmError(f"a percentage must be at most 100, not {text}")
        return ceil(percent * gain / 100)

    def chosen(
        self, known: Sequence[Item], names: Mapping[Item, str]
    ) -> tuple[set[Item], set[Item]]:
        """The items to exclude, and those that every itemset must contain."""
        excluded = set().union(*_look_up(self.exclude, "--exclude", known, names))
        required: set[Item] = set()
        for items in _look_up(self.containing, "--containing", known, names):
            if len(items) > 1:
                raise MrdmError(
                    f"--containing: the items {', '.join(map(word, items))} are all called "
                    f"{names[items[0]]!r}; give one of these numbers"
                )
            required.update(items)
        for item in excluded & required:
            raise MrdmError(f"item {word(item)} is in both --exclude and --containing")
        if self.max_size and len(required) > self.max_size:
            raise MrdmError("--containing has more items than --max-size allows")
        return excluded, required


def _look_up(
    given: Items, flag: str, known: Sequence[Item], names: Mapping[Item, str]
) -> Iterable[list[Item]]:
    """For each of `given`: that item, or else all those of that name."""
    several = given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    for text in map(as_text, several):
        item = item_from_text(text)
        items = [item] if item in known else [one for one in known if names.get(one) == text]
        if not items:
            spellings = {str(one).casefold(): str(one) for one in (*known, *names.values())}
            near = get_close_matches(text.casefold(), spellings, 1)
            hint = f"; did you mean {spellings[near[0]]!r}?" if near and item == text else ""
            warn(f"{flag}: no transaction holds {text!r}{hint}")
        yield items or [item]
