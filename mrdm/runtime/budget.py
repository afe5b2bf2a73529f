"""How far a search may go before it is stopped."""

import math
import os
import time
from dataclasses import astuple, dataclass, field, replace
from functools import cached_property

from mrdm.errors import LimitError, MrdmError, TimeLimitError
from mrdm.runtime.memory import MemoryLimit, Stage

MAX_QUERIES = 10_000_000
DISCOVERY_SECONDS = 10
ADVICE = "Raise the threshold, lower --max-vars, or use --connected or fewer modes"


@dataclass(frozen=True)
class Budget:
    """`gigabytes` is of the whole process. By default it may take 3/4 of what is free."""

    queries: int = MAX_QUERIES
    gigabytes: float | None = None
    advice: str = ADVICE  # how to make this kind of search smaller
    seconds: float = math.inf
    started: float = field(default_factory=time.time, compare=False)
    stage: Stage | None = None  # if it is not a search

    def seconds_left(self) -> float:
        return self.started + self.seconds - time.time()

    def within(self, seconds: float) -> Budget:
        """The same budget, with so many seconds from now."""
        return replace(self, seconds=seconds, started=time.time())

    def check_time(self) -> None:
        if self.seconds_left() < 0:
            raise TimeLimitError(
                f"stopped: the search takes more than {self.seconds:.3g} s. "
                f"{self.advice}; or raise --time-limit"
            )

    def check_queries(self, found: int) -> None:
        if found > self.queries:
            raise LimitError(
                f"stopped: there are more than {self.queries:,} queries. "
                f"{self.advice}; or raise --max-queries"
            )

    def check_memory(self) -> None:
        if self._memory.is_passed():
            raise self._memory.error(self.stage or Stage("the search", self.advice))

    @cached_property
    def _memory(self) -> MemoryLimit:
        return MemoryLimit(self.gigabytes)

    def __reduce__(self) -> tuple[type[Budget], tuple[object, ...]]:
        return Budget, astuple(self)  # another machine has other memory


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def job_count(jobs: int | None) -> int:
    """`jobs`, or by default one for each core."""
    if jobs is not None and jobs < 1:
        raise MrdmError(f"--jobs must be at least 1, not {jobs}")
    return jobs or cores()
