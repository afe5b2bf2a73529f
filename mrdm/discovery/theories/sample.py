"""The keys that are searched. Of many, a random few stand in, with those that they got wrong."""

import numpy as np
from numpy.typing import NDArray

from mrdm.discovery.theories.pool import Mask, Task
from mrdm.search.objective import key_numbers

_OF_EACH_KIND = 150
_ERRORS_AT_ONCE = 50
_LARGEST_SHARE = 0.4  # beyond this it takes all keys, which saves checking clauses on the others


class Sample:
    """`keys` are sorted. A theory costs no more on them than on all."""

    def __init__(self, task: Task) -> None:
        self._task = task
        self._order = np.argsort(key_numbers(len(task.positives)))
        self.has = np.zeros(len(self._order), bool)
        self._take_both(_OF_EACH_KIND)

    @property
    def keys(self) -> NDArray[np.intp]:
        return np.flatnonzero(self.has)

    def take_in(self, errors: Mask) -> bool:
        """Return whether any were new. Where they are many, other keys come in too, for balance."""
        if not (new := int((errors & ~self.has).sum())):
            return False
        share = int(self.has.sum()) // 8
        for kind in self._task.positives, self._task.negatives:
            self._take(errors & kind, _ERRORS_AT_ONCE)
        if new > 2 * _ERRORS_AT_ONCE:
            self._take_both(share)
        return True

    def _take_both(self, count: int) -> None:
        self._take(self._task.positives, count)
        self._take(self._task.negatives, count)

    def _take(self, among: Mask, count: int) -> None:
        self.has[self._order[(among & ~self.has)[self._order]][:count]] = True
        self.has |= self.has.mean() > _LARGEST_SHARE
