"""The limits on Prolog text, and the fault that all its parsers raise."""

from mrdm.errors import Place, SourceError

MAX_NESTING = 100
MAX_ARITY = 1000
MAX_TOKEN_LENGTH = 100_000
MAX_NUMBER_LENGTH = 1000
MAX_CLAUSE_LENGTH = 1_000_000


class Fault(Exception):
    """A mistake at an offset in some text. Whoever knows the file turns it into a SourceError."""

    def __init__(self, message: str, offset: int) -> None:
        super().__init__(message, offset)
        self.message = message
        self.offset = offset

    def error(self, file: str, text: str, start: int = 0) -> SourceError:
        """`text` is the whole file, of which the part from `start` was parsed."""
        offset = start + self.offset
        line_start = text.rfind("\n", 0, offset) + 1
        line = text[line_start:].partition("\n")[0]
        line = "".join(char if char.isprintable() else " " for char in line)
        place = Place(file, text.count("\n", 0, offset) + 1, offset - line_start + 1, line)
        return SourceError(self.message, place)
