"""What mrdm raises and warns of. Each message names the cause and, where there is one, the fix."""

import warnings
from typing import NamedTuple


class MrdmError(Exception):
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

    def __str__(self) -> str:
        headline = f"{self.place}: {self.message}"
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


class MrdmWarning(UserWarning):
    """Something was skipped, or read in a way that the user may not expect."""


def warn(message: str) -> None:
    warnings.warn(message, MrdmWarning, stacklevel=2)
