"""mrdm's errors, under the names that this package exports."""

from mrdm.errors import LimitError, MrdmError, MrdmWarning, Place, SourceError

SynthesisError = MrdmError
BudgetError = LimitError
SynthesisWarning = MrdmWarning


class InputError(SourceError):
    def __init__(self, message: str, file: str, line: int, column: int = 0, text: str = "") -> None:
        super().__init__(message, Place(file, line, column, text))
        self.args = (message, file, line, column, text)
