"""What the sets chosen so far leave unexplained, by least squares."""

import numpy as np
from numpy.typing import NDArray

from mrdm.discovery.target import standardised


class Fit:
    """Fits the columns of `targets` on a constant and up to `most` sets of keys.

    `ridge` shrinks the coefficients, so that something is left even with more sets than keys.
    """

    def __init__(self, targets: NDArray[np.float64], most: int, ridge: float = 1e-9) -> None:
        self._targets, self._ridge, self._size = targets - targets.mean(0), ridge, 0
        self._columns = np.empty((most, len(targets)))
        self._products = np.empty((most, most))
        self._moments = np.empty((most, targets.shape[1]))

    def add(self, mask: NDArray[np.bool_]) -> None:
        last, self._size = self._size, self._size + 1
        self._columns[last] = mask - mask.mean()
        products = self._columns[: last + 1] @ self._columns[last]
        self._products[last, : last + 1] = self._products[: last + 1, last] = products
        self._products[last, last] += self._ridge
        self._moments[last] = self._columns[last] @ self._targets

    def goal(self, target: int = 0) -> NDArray[np.float64] | None:
        """The standardised residuals of a target, or None if it is explained in full."""
        size, values = self._size, self._targets[:, target]
        slopes = np.linalg.solve(self._products[:size, :size], self._moments[:size, target])
        residuals = values - slopes @ self._columns[:size]
        return standardised(residuals) if residuals.std() > 1e-6 * values.std() else None
