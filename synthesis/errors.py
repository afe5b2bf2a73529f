"""What this package raises. Each message names the cause and, where there is one, the fix."""


class SynthesisError(Exception):
    """Bad input, or a job that cannot be done as asked."""


class InputError(SynthesisError):
    """A fault on one line of a file. With a column, `text` is that line."""

    def __init__(self, message: str, file: str, line: int, column: int = 0, text: str = "") -> None:
        super().__init__(message, file, line, column, text)
        self.message = message
        self.file = file
        self.line = line
        self.column = column
        self.text = text

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.message}"


class BudgetError(SynthesisError):
    """The search went past its budget."""


class SynthesisWarning(UserWarning):
    """A source was read in a way that the user may not expect."""
