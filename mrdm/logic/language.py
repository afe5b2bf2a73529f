"""The language of a search: which queries exist."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from mrdm.logic.modes import Mode


@dataclass(frozen=True)
class Bias:
    """The key and the body modes, with all that is needed to apply them to other data.

    Every slot of `key` is a variable. `modes` are all that were declared, with or without facts.
    `cut_points` holds, for a mode whose one `#` argument is a threshold, the constants it may take.
    `definitions` are the Prolog clauses of the threshold predicates that mrdm itself introduced.
    """

    key: Mode
    modes: tuple[Mode, ...]
    cut_points: Mapping[Mode, tuple[str, ...]] = field(default_factory=dict)
    definitions: tuple[str, ...] = ()


@dataclass(frozen=True)
class Language:
    bias: Bias
    max_vars: int
    distinct: bool = False
    connected: bool = False
