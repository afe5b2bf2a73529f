"""The ground data that the search works on, after all rules have been evaluated."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from mrdm.logic.language import Bias
from mrdm.logic.modes import Mode

type Table = NDArray[np.int32]
"""One row per fact and one column per argument. A cell is an index into the constants."""


@dataclass(frozen=True)
class Relations:
    """Keys, and the facts that each body mode can match.

    `keys` has no repeated row. `key_classes` indexes `classes`, which is sorted; without classes
    it is all zeros. `tables` has an entry for each mode with facts. A table may repeat rows.
    """

    bias: Bias
    constants: Sequence[str]
    keys: Table
    classes: tuple[str, ...]
    key_classes: NDArray[np.int32]
    tables: Mapping[Mode, Table]
    files: tuple[Path, ...] = ()
    """What was read, and so must not be overwritten."""

    def only(self, keys: NDArray[np.intp]) -> Relations:
        """With just the keys at these places."""
        return replace(self, keys=self.keys[keys], key_classes=self.key_classes[keys])

    @property
    def class_sizes(self) -> dict[str, int]:
        sizes = np.bincount(self.key_classes, minlength=len(self.classes)).tolist()
        return dict(zip(self.classes, sizes, strict=False))
