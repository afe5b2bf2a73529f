"""Force each way in which the search can treat a stem."""

from unittest.mock import patch

ALLOWANCES = {"rows": 10**9, "both": 100, "witnesses": 0}


def each_strategy():
    """List the rows of every stem, of just the smallest stems, and of the root alone."""
    for name, allowance in ALLOWANCES.items():
        with patch.multiple("mrdm.search.stems.rows", _ALLOWANCE=allowance, _PER_KEY=0):
            yield name
