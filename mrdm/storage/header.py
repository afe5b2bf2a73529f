"""What a set of queries is about: its language, its threshold and its data."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from hashlib import sha256
from typing import Literal
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from mrdm.errors import LimitError
from mrdm.logic.facts import Spellings
from mrdm.logic.language import Language
from mrdm.logic.relations import Relations, Table
from mrdm.logic.threshold import Threshold

MAX_CLASSES = 10_000


@dataclass(frozen=True)
class Request:
    """Round two of a merge: its name, and the sites that must answer."""

    name: str
    sites: tuple[str, ...]


@dataclass(frozen=True)
class Header:
    """`classes` has the number of keys of each class, and `sites` a fingerprint for each database.

    `min_support` is the share that was asked for, if any. In a request and in its answers, both
    thresholds are the lowest that the final result can have.
    """

    language: Language
    keys: int
    classes: Mapping[str, int]
    min_count: int
    min_support: Fraction | None
    sites: tuple[str, ...]
    kind: Literal["result", "request", "answer", "findings"] = "result"
    request: Request | None = None

    @classmethod
    def of(cls, relations: Relations, language: Language, threshold: Threshold) -> Header:
        if len(relations.classes) > MAX_CLASSES:
            raise LimitError(
                f"there are {len(relations.classes):,} classes; the limit is {MAX_CLASSES:,}. "
                "Group them first or, if they are numbers, use `mrdm discover`"
            )
        keys = len(relations.keys)
        sizes = np.bincount(relations.key_classes, minlength=len(relations.classes)).tolist()
        classes = dict(zip(relations.classes, sizes, strict=False))
        sites = (fingerprint(relations),)
        return cls(language, keys, classes, threshold.count_for(keys), threshold.share, sites)


def fingerprint(relations: Relations) -> str:
    """Names the keys and facts, in whatever order they were read, and gives none of them away."""
    if isinstance(relations.constants, Spellings):
        constants = relations.constants.checksums()
    else:
        constants = np.fromiter(map(crc32, map(str.encode, relations.constants)), np.uint32)
    digest = sha256(_row_hashes(relations.keys, constants).data)
    for mode in sorted(relations.tables, key=str):
        digest.update(str(mode).encode())
        digest.update(_row_hashes(relations.tables[mode], constants).data)
    return digest.hexdigest()[:32]


def _row_hashes(table: Table, constants: NDArray[np.uint32]) -> NDArray[np.uint64]:
    """Sorted, without repeats and without zero."""
    hashes = np.zeros(len(table), np.dtype("<u8"))
    for column in table.T:
        hashes += constants.take(column)
        hashes *= np.uint64(0x9E3779B97F4A7C15)
    hashes.sort()
    is_new = np.append(hashes[:1] != 0, hashes[1:] != hashes[:-1])
    return hashes if is_new.all() else hashes.compress(is_new)
