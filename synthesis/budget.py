"""The limits of one search. The command line shows them, so this imports nothing heavy."""

from typing import NamedTuple


class Budget(NamedTuple):
    """Past any of these, a search raises `BudgetError` and returns nothing."""

    itemsets: int = 10_000_000
    candidates: int = 200_000_000  # prefixes searched, which bounds the time
    gigabytes: float | None = None  # of the whole process, as in `mrdm.runtime.budget`
