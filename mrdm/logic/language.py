"""The language of a search: which queries exist."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain

from mrdm.errors import LimitError, MrdmError
from mrdm.logic.derivations import Derivation
from mrdm.logic.modes import Mode, Role
from mrdm.logic.schema import Schema

DEFAULT_MAX_VARS = 4
MAX_VARS = 64
"""A set of variables, or of a mode's variable slots, is one machine word."""
MAX_LITERALS = 100

type _ByValues = dict[tuple[object, ...], list[int]]


@dataclass(frozen=True)
class Bias:
    """The key and the body modes, with all that is needed to apply them to other data.

    Every slot of `key` is a variable. `modes` are all that were declared, with or without facts.
    `cut_points` holds, for a mode whose one `#` argument is a threshold, the constants it may take.
    `definitions` are the Prolog clauses of the threshold predicates that mrdm itself introduced.
    `derived` names the predicates that the user's own rules define, which other data needs too.
    `schema` says how tables become the facts that the modes speak of, and `derivations` define
    the counts, sums and other predicates that mrdm computes from them.
    Of the derived, the `unsteady` may hold for other values when a call has a `-` or `#` argument
    bound, and the `failing` met an arithmetic error.
    """

    key: Mode
    modes: tuple[Mode, ...]
    cut_points: Mapping[Mode, tuple[str, ...]] = field(default_factory=dict)
    definitions: tuple[str, ...] = ()
    derived: tuple[str, ...] = field(default=(), compare=False)
    schema: Schema | None = field(default=None, compare=False)
    unsteady: tuple[str, ...] = field(default=(), compare=False)
    failing: tuple[str, ...] = field(default=(), compare=False)
    derivations: tuple[Derivation, ...] = ()

    def modes_with(self, name: str, args: Sequence[object]) -> list[int]:
        """The numbers of the modes of a predicate whose fixed constants are those of `args`."""
        own = self._by_constants.get((name, len(args)), {})
        found = (modes.get(tuple(args[at] for at in fixed), []) for fixed, modes in own.items())
        return sorted(chain(*found))

    @cached_property
    def _by_constants(self) -> dict[tuple[str, int], dict[tuple[int, ...], _ByValues]]:
        """A predicate may have a mode for each of thousands of constants."""
        index: dict[tuple[str, int], dict[tuple[int, ...], _ByValues]] = {}
        for number, mode in enumerate(self.modes):
            fixed = tuple(mode.positions(Role.FIXED))
            own = index.setdefault(mode.predicate, {}).setdefault(fixed, {})
            own.setdefault(tuple(mode.slots[at].name for at in fixed), []).append(number)
        return index


@dataclass(frozen=True)
class Language:
    """`max_literals`, for findings and theories, bounds the length of a query's short form."""

    bias: Bias
    max_vars: int
    distinct: bool = False
    connected: bool = False
    max_literals: int | None = None

    def __post_init__(self) -> None:
        key = self.bias.key
        if self.max_vars > MAX_VARS:
            raise LimitError(f"--max-vars is {self.max_vars}, and the limit is {MAX_VARS}")
        if not 0 < len(key.slots) <= self.max_vars:
            raise MrdmError(
                f"--max-vars is {self.max_vars}, but it counts the variables of the key too, "
                f"and {key.predicate} has {len(key.slots)}"
            )
        if self.max_literals is not None and not 1 <= self.max_literals <= MAX_LITERALS:
            raise MrdmError(f"--max-literals is from 1 to {MAX_LITERALS}, not {self.max_literals}")
        for mode in self.bias.modes:
            if sum(slot.is_variable for slot in mode.slots) >= MAX_VARS:
                raise LimitError(
                    f"a mode of {mode.predicate} has {MAX_VARS} or more + and - arguments"
                )
