"""`discover`."""

from numbers import Integral
from typing import Unpack

from mrdm.api.database import Database
from mrdm.api.deriving import warn_of_the_future
from mrdm.api.effort import EffortOptions, discovery_effort, within_memory
from mrdm.api.findings import Findings
from mrdm.api.result import Result
from mrdm.api.shape import Shape, language_of
from mrdm.discovery.findings import find
from mrdm.discovery.lists import Sort
from mrdm.discovery.target import choose_target
from mrdm.errors import MrdmError
from mrdm.logic.targets import Classes
from mrdm.runtime.files import PathLike
from mrdm.views.ranking import check_choice

MAX_TOP = 10_000


@within_memory
def discover(
    data: Database,
    target: Classes | None = None,
    *,
    top: int = 10,
    plain: bool = False,
    sort: Sort | None = None,
    max_literals: int | None = None,
    max_vars: int | None = None,
    distinct: bool | None = None,
    connected: bool | None = None,
    language: Result | PathLike | None = None,
    **effort: Unpack[EffortOptions],
) -> Findings:
    """Up to `top` short queries that mark the target, each with what chance makes of it.

    `target` is a class, several, or for numbers `"high"` or `"low"`. By default it is `pos`, high
    numbers, or else the rarest class. Each finding explains what the earlier ones do not; with
    `plain`, they are simply the best sets of keys by `sort`, which is `"wracc"` by default.

    The search deepens up to `max_literals` and `max_vars`, for `time_limit` seconds: 10 by default.
    The answer is exact for the largest language that it finished.

    >>> import mrdm
    >>> found = discover(mrdm.load(mrdm.example("mutagenesis")), max_literals=3, max_vars=4)
    >>> found.target, found[0].count, found[0].is_real
    ('pos', ..., True)
    """
    if not isinstance(data, Database):
        raise TypeError(f"discover takes what mrdm.load returns, not a {type(data).__name__}")
    if not isinstance(top, Integral) or not 1 <= top <= MAX_TOP:
        raise MrdmError(f"--top is a whole number from 1 to {MAX_TOP:,}, not {top}")
    if sort is not None:
        check_choice("--sort", sort, Sort)
        if not plain:
            raise MrdmError("--sort orders the plain list; add --plain, or leave it out")
    how = discovery_effort(effort)
    shape = Shape(max_vars, distinct, connected, language_of(language))
    relations_for, largest = shape.for_deepening(data, max_literals, target)
    relations = relations_for(len(largest.bias.key.slots))
    chosen = choose_target(relations, target)
    order: Sort | None = (sort or "wracc") if plain else None
    found, stop = find(relations_for, largest, chosen, int(top), order, how)
    warn_of_the_future(data, found.queries)
    return Findings(found, stop, relations.files)
