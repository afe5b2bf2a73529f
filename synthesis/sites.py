"""The sources' side of exact mining. These tasks run where the data is, and return only sums.

A process caches a site's transactions and projections between rounds. The cache is only that:
a process that lacks them rebuilds them from the site's description and the path of steps.
"""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from numpy.typing import NDArray

from synthesis.amounts import Int32s
from synthesis.kernels.levels import Level, level_sums
from synthesis.plan import Order, Summary
from synthesis.readers import Layout, Source, read_quietly
from synthesis.transactions import Transactions

type Sums = NDArray[Any]  # of dtype kernels.levels.SUMS

ABANDONED_SECONDS = 600


@dataclass(frozen=True)
class Site:
    """The sources that one worker serves during one search."""

    key: str
    sources: Sequence[Source]
    layout: Layout


class Step(NamedTuple):
    """Leads from one level to the next."""

    number: int
    roles: Int32s  # see `Level.below`


class _Reached(NamedTuple):
    step: int  # the number of the step that led here, or 0 at the root
    levels: list[Level]  # one for each source


@dataclass
class _State:
    sources: list[Transactions]
    path: list[_Reached] = field(default_factory=list)
    used: float = field(default_factory=time.monotonic)

    def take(self, step: Step, depth: int) -> None:
        del self.path[depth + 1 :]
        levels = [level.below(step.roles) for level in self.path[depth].levels]
        self.path.append(_Reached(step.number, levels))

    def reached(self, number: int, depth: int) -> bool:
        return depth < len(self.path) and self.path[depth].step == number

    def sums(self, depth: int) -> Sums:
        self.used = time.monotonic()
        total: Sums = level_sums(self.path[depth].levels)
        return total


_cache: dict[str, _State] = {}


def summarize(site: Site) -> list[Summary]:
    return [Summary.of(source) for source in _state(site).sources]


def report(site: Site, order: Order, steps: Sequence[Step]) -> Sums:
    """The sums of the level that `steps` lead to from the root."""
    state = _state(site)
    if not state.path:
        roots = [Level(len(order.items), order.closed, order.project(s)) for s in state.sources]
        state.path.append(_Reached(0, roots))
    for depth, step in enumerate(steps):
        if not state.reached(step.number, depth + 1):
            state.take(step, depth)
    return state.sums(len(steps))


def report_next(key: str, depth: int, previous: int, step: Step) -> Sums | None:
    """`report` for a process that has taken the step before this one; any other returns None."""
    state = _cache.get(key)
    if state is None or not state.reached(previous, depth):
        return None
    state.take(step, depth)
    return state.sums(depth + 1)


def forget(key: str) -> None:
    _cache.pop(key, None)


def _state(site: Site) -> _State:
    state = _cache.get(site.key)
    if state is None:
        # A search that was cut short could not tell this process to forget it.
        for key, other in list(_cache.items()):
            if time.monotonic() - other.used > ABANDONED_SECONDS:
                forget(key)
        state = _State([read_quietly(source, site.layout) for source in site.sources])
        _cache[site.key] = state
    return state
