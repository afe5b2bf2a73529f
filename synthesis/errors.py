"""mrdm's errors, under the names that this package exports."""

from mrdm.errors import LimitError, MrdmError, MrdmWarning, SourceError

SynthesisError = MrdmError
InputError = SourceError
BudgetError = LimitError
SynthesisWarning = MrdmWarning
