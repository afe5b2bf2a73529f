"""What mrdm raises and warns of. Each message names the cause and, where there is one, the fix.

Messages are written with the command line's flags. A Python caller sees keywords in their place.
"""

import re
import warnings
from collections.abc import Mapping
from typing import NamedTuple

# What stands in quotes or backticks is the user's own text or a whole command, and stays as it is.
_FLAG = (
    r"""`[^`]*`|(?<!\w)'[^']*'|"[^"]*"|"""
    r"(?<![^\s(])--([a-z]+(?:-[a-z]+)*)(?![\w/]|\.\w)"
    r"(?: (?=\d|[A-Z]{2}|\w+\.\w))?"  # a value, such as 5, NAME or loan.date, joins its keyword
)
_KEYWORDS = {
    "class": "class_column=",
    "link": "links=",
    "no-header": "header=False",
    "sites": "mrdm.Sites",
}


def with_keywords(message: str, keywords: Mapping[str, str] = _KEYWORDS) -> str:
    """
    >>> with_keywords("give --class, or --max-vars 5 as in `mrdm mine --max-vars 5`, for '--x'")
    "give class_column=, or max_vars=5 as in `mrdm mine --max-vars 5`, for '--x'"
    """

    def keyword(match: re.Match[str]) -> str:
        return keywords.get(match[1], f"{match[1].replace('-', '_')}=") if match[1] else match[0]

    return re.sub(_FLAG, keyword, message)


class _Message(Exception):
    keywords: Mapping[str, str] = _KEYWORDS  # for the flags that Python names otherwise

    @property
    def with_flags(self) -> str:
        """As the command line prints it."""
        return super().__str__()

    def __str__(self) -> str:
        return with_keywords(self.with_flags, self.keywords)


class MrdmError(_Message):
    """Bad input, or a job that cannot be done as asked."""


class Place(NamedTuple):
    """A position in a file, counted from 1. With a column, `text` is that line."""

    file: str
    line: int
    column: int = 0
    text: str = ""

    def __str__(self) -> str:
        return f"{self.file}:{self.line}" + (f":{self.column}" if self.column else "")


class SourceError(MrdmError):
    """A fault at a known place, shown with a caret where the column is known."""

    def __init__(self, message: str, place: Place) -> None:
        super().__init__(message, place)
        self.message = message
        self.place = place

    @property
    def with_flags(self) -> str:
        return self._placed(self.message)

    def __str__(self) -> str:
        return self._placed(with_keywords(self.message, self.keywords))

    def _placed(self, message: str) -> str:
        headline = f"{self.place}: {message}"
        if not self.place.text:
            return headline
        start = max(0, self.place.column - 70)
        excerpt = self.place.text[start : start + 100].replace("\t", " ")
        return f"{headline}\n    {excerpt}\n    {' ' * (self.place.column - 1 - start)}^"


class LimitError(MrdmError):
    """The input or the search went past a stated limit."""


class TimeLimitError(LimitError):
    """A search did not end within its time."""


class NeedsAnswers(MrdmError):
    """Results that were mined above count 1 cannot be merged exactly without a second round."""


class MrdmWarning(_Message, UserWarning):
    """Something was skipped, or read in a way that the user may not expect."""


def flagged(message: object) -> str:
    """The text of any error or warning, with flags if it is one of ours."""
    return message.with_flags if isinstance(message, _Message) else str(message)


def warn(message: str) -> None:
    warnings.warn(message, MrdmWarning, stacklevel=2)
