"""What the kernels know of the labels.

Under `parent(+p,-p)` and `parent(-p,+p)`, the one label has two variable slots and two modes. The
inputs of `parent(B,C)` are then {B} or {C}.
"""

from collections.abc import Sequence
from hashlib import blake2b

import cython
import numpy as np
from cython import p_int, ulonglong
from cython.cimports.mrdm.runtime.bits import ONE, lowest_bit

from mrdm.logic.labels import Label, input_masks, variable_types
from mrdm.logic.language import Bias

if not cython.compiled:
    from mrdm.runtime.buffers import Buffer


def stride_of(bias: Bias) -> int:
    return 1 + max([len(variable_types(mode)) for mode in (bias.key, *bias.modes)])


class Alphabet:
    """For each label: its number of variable slots, the `+` slots of each of its modes, and a hash.

    The hash is of the label's text, and `labels` come in the order of `sort_labels`. So the
    canonical form of a query is the same whichever other labels the data has.
    """

    def __init__(self, bias: Bias, labels: Sequence[Label]) -> None:
        self.key_arity = len(bias.key.slots)
        self.stride = stride_of(bias)
        self.arities = Buffer.of([len(variable_types(label)) for label in labels])
        digests = [blake2b(str(label).encode(), digest_size=8).digest() for label in labels]
        self.hashes = Buffer.of(np.frombuffer(b"".join(digests), "<u8"), np.uint64)
        masks = input_masks(bias, labels)
        self.mode_starts = Buffer.of(np.cumsum([0, *map(len, masks)]))
        self.mode_inputs = Buffer.of([mask for modes in masks for mask in modes], np.uint64)

    def variables(self, literal: p_int) -> ulonglong:
        mask: ulonglong = 0
        for slot in range(self.arities.ints[literal[0]]):
            mask |= ONE << literal[1 + slot]
        return mask

    def mode_count(self, label: cython.int) -> cython.int:
        return self.mode_starts.ints[label + 1] - self.mode_starts.ints[label]

    def inputs(self, literal: p_int, mode: cython.int) -> ulonglong:
        """The variables that must be linked first, under one of the literal's modes."""
        slots: ulonglong = self.mode_inputs.words[self.mode_starts.ints[literal[0]] + mode]
        mask: ulonglong = 0
        while slots:
            mask |= ONE << literal[1 + lowest_bit(slots)]
            slots &= slots - 1
        return mask
