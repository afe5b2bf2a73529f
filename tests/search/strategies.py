"""Force each way in which the search can treat a stem, and a product."""

from unittest.mock import patch

_ALLOWANCES = {"rows": (10**12, 10**12), "both": (100, 3), "witnesses": (0, 0)}


def each_strategy():
    """Use the rows of every stem, of just the smallest stems, and of the root alone."""
    for name, (of_stems, of_products) in _ALLOWANCES.items():
        with (
            patch.multiple("mrdm.search.stems.rows", _ALLOWANCE=of_stems, _PER_KEY=0),
            patch("mrdm.search.stems.rows._PER_KEY_EDGE", 0),
            patch.multiple("mrdm.search.pieces.product", _ALLOWANCE=of_products, _PER_KEY=0),
        ):
            yield name
