"""mrdm's errors, under the names that this package exports."""

from collections.abc import Iterator
from contextlib import contextmanager

from mrdm.errors import LimitError, MrdmError, MrdmWarning, SourceError

SynthesisError = MrdmError
InputError = SourceError
BudgetError = LimitError
SynthesisWarning = MrdmWarning


@contextmanager
def naming_the_budget() -> Iterator[None]:
    """Here the flags that set limits are fields of one value."""
    try:
        yield
    except MrdmError as error:
        error.keywords = {
            **error.keywords,
            "max-candidates": "Budget.candidates",
            "max-itemsets": "Budget.itemsets",
            "max-memory": "Budget.gigabytes",
        }
        raise
