"""The keywords that every search takes."""

import math
from collections.abc import Callable
from functools import wraps
from typing import TypedDict, Unpack, cast

from mrdm.errors import MrdmError
from mrdm.runtime.budget import DISCOVERY_SECONDS, MAX_QUERIES, Budget
from mrdm.runtime.memory import MemoryLimit, limited
from mrdm.runtime.threads import Progress
from mrdm.search.run import Effort

MAX_JOBS = 1024


class EffortOptions(TypedDict, total=False):
    jobs: int | None
    """Threads; by default one for each core. The result does not depend on it."""
    max_queries: int
    """Raise `LimitError` past this many queries."""
    max_memory: float | None
    """Raise `LimitError` past this many GiB; by default, three quarters of what is free."""
    time_limit: float | None
    """In seconds. Past it, `discover` gives what it has, and others raise `LimitError`."""
    progress: Progress | None


def within_memory[**P, T](function: Callable[P, T]) -> Callable[P, T]:
    """Hold all that a function does to its keyword `max_memory`, and not only its search."""

    @wraps(function)
    def held(*args: P.args, **keywords: P.kwargs) -> T:
        with limited(cast(float | None, keywords.get("max_memory"))):
            return function(*args, **keywords)

    return held


def effort_of(**options: Unpack[EffortOptions]) -> Effort:
    if unknown := options.keys() - EffortOptions.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    jobs = options.get("jobs")
    if jobs is not None and not 1 <= jobs <= MAX_JOBS:
        raise MrdmError(f"--jobs must be from 1 to {MAX_JOBS}, not {jobs}")
    memory = MemoryLimit(options.get("max_memory")).gigabytes
    seconds = options.get("time_limit")
    if seconds is not None and not seconds > 0:
        raise MrdmError(f"--time-limit must be above 0, not {seconds}")
    budget = Budget(options.get("max_queries", MAX_QUERIES), memory, seconds=seconds or math.inf)
    return Effort(jobs, budget, options.get("progress"))


def discovery_effort(options: EffortOptions) -> Effort:
    """For searches that deepen until their time is up, and so have a default for it."""
    if options.get("time_limit") is None:
        options = options | EffortOptions(time_limit=DISCOVERY_SECONDS)
    return effort_of(**options)
