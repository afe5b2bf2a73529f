"""What all the threads of one search share."""

from concurrent.futures import CancelledError

import cython
import numpy as np
from cython import bint
from numpy.typing import NDArray

from mrdm.kernel.batch import FIRST_CLASS
from mrdm.logic.language import Language
from mrdm.relations import Relations

if not cython.compiled:
    from mrdm.kernel.buffers import Buffer
    from mrdm.miner.claims import Claims
    from mrdm.miner.network import Network


class Job:
    """With `collects_pieces`, the search leaves out the literals that have only key variables."""

    stopped: bint

    def __init__(
        self,
        network: Network,
        relations: Relations,
        key_numbers: NDArray[np.uint64],
        language: Language,
        min_count: cython.int,
        *,
        collects_pieces: bint = False,
    ) -> None:
        self.alphabet = network.alphabet
        self.network = network
        self.claims = Claims()
        self.key_classes = Buffer.of(relations.key_classes)
        self.key_numbers = Buffer.of(key_numbers, np.uint64)
        self.tally_width = FIRST_CLASS + len(relations.classes)
        self.max_vars = language.max_vars
        self.distinct = language.distinct
        self.min_count = min_count
        self.collects_pieces = collects_pieces

    def check(self) -> cython.int:
        if self.stopped:
            raise CancelledError
        return 0

    def tally(self, keys: Buffer, tally: Buffer) -> cython.int:
        """Sum over `keys`, in the columns that `batch` names."""
        tally.size = 0
        tally.pad(self.tally_width + 1, 0)
        key_sum: cython.ulonglong = 0
        for index in range(keys.size):
            key_sum += self.key_numbers.words[keys.ints[index]]
        tally.words[0], tally.words[1] = keys.size, key_sum
        if self.tally_width > 2:
            for index in range(keys.size):
                tally.words[2 + self.key_classes.ints[keys.ints[index]]] += 1
        return 0
