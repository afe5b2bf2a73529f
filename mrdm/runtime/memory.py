"""Hold each stage of a job to the limit on memory, and say which one ran out.

A search is watched by the thread that started it. The stages before and after it have no such
thread, so a timer interrupts them, just as Ctrl-C would.
"""

import resource
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cached_property
from pathlib import Path
from typing import NamedTuple
lazy import ctypes

lazy import psutil

from mrdm.errors import LimitError, MrdmError

_CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")
_ALWAYS_FREE = 2**28  # by default a process this small is not measured, which saves an import
_PEAK_UNIT = 1 if sys.platform == "darwin" else 1024
_TICK_SECONDS = 0.02
_LARGE = 2**25  # glibc maps a block of this size anew, whatever it has free


class Stage(NamedTuple):
    """What is being done, and how to make that smaller."""

    name: str
    advice: str
    has_option: bool = True


LOADING = Stage("loading the data", "Give fewer files, rows or columns")
RULES = Stage(
    "evaluating the rules in Prolog",
    "Look for a rule that does not end, give modes more + arguments, or lower --max-vars",
)
GROUNDING = Stage(
    "finding the facts of each mode", "Use fewer modes, or lower --max-vars or --bins"
)
INDEXING = Stage("indexing the facts", "Use fewer modes, or mine the parts from `mrdm split`")
GATHERING = Stage("sorting the queries", "Raise the threshold or lower --max-vars")
MATCHING = Stage("matching the queries", "Use a result with fewer queries", has_option=False)


class MemoryLimit:
    """Of the whole process, in GiB. By default it may take 3/4 of what is free."""

    def __init__(self, gigabytes: float | None) -> None:
        if gigabytes is not None and not gigabytes > 0:
            raise MrdmError(f"--max-memory must be above 0, not {gigabytes}")
        self.gigabytes = gigabytes

    def is_passed(self, more: int = 0) -> bool:
        """Whether it is, or would be with so many bytes more."""
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * _PEAK_UNIT
        if peak + more <= (_ALWAYS_FREE if self.gigabytes is None else self._bytes):
            return False
        return _resident() + more > self._bytes

    def error(self, stage: Stage) -> LimitError:
        return LimitError(
            f"stopped: {stage.name} needs more than {self._bytes / 2**30:.2g} GiB of memory. "
            + stage.advice
            + "; or raise --max-memory" * stage.has_option
        )

    @cached_property
    def _bytes(self) -> float:
        if self.gigabytes is not None:
            return self.gigabytes * 2**30
        texts = [Path(path).read_text() for path in _CONTAINER_LIMITS if Path(path).exists()]
        limits = [int(text) for text in texts if text.strip().isdigit()]
        return 0.75 * min([psutil.virtual_memory().available + _resident(), *limits])


class _Passed(BaseException):
    """Not an `Exception`, so that no reader takes it for a fault in its input."""


_limit: ContextVar[MemoryLimit | None] = ContextVar("limit", default=None)


@contextmanager
def limited(gigabytes: float | None) -> Iterator[None]:
    """Stages are watched only inside this. With None, a limit that is in force stays."""
    outer = _limit.get()
    limit = outer if outer and gigabytes is None else MemoryLimit(gigabytes)
    token = _limit.set(limit)
    try:
        yield
    except _Passed:  # just as a stage began or ended
        raise limit.error(Stage("the job", "Give less data")) from None
    finally:
        _limit.reset(token)


def is_limit_given() -> bool:
    limit = _limit.get()
    return limit is not None and limit.gigabytes is not None


@contextmanager
def watched(stage: Stage) -> Iterator[None]:
    """Serves as a decorator too. Of nested stages, the innermost is named."""
    limit = _limit.get()
    try:
        with _ticking(limit):
            yield
        expect(0)
    except _Passed:
        assert limit
        raise limit.error(stage) from None
    except MemoryError:
        raise LimitError(f"stopped: out of memory while {stage.name}. {stage.advice}") from None


def expect(more: int) -> None:
    """Inside a stage, stop before taking so many bytes would pass the limit."""
    if more > _LARGE:
        _give_back()
    if (limit := _limit.get()) and limit.is_passed(more):
        raise _Passed


@contextmanager
def _ticking(limit: MemoryLimit | None) -> Iterator[None]:
    """Only the main thread gets signals. Few programs have a use for this timer of CPU time."""
    is_main = threading.current_thread() is threading.main_thread()
    if not limit or not is_main or signal.getsignal(signal.SIGVTALRM) != signal.SIG_DFL:
        yield
        return
    is_running = True

    def tick(*_: object) -> None:
        if is_running:
            expect(0)
            signal.setitimer(signal.ITIMER_VIRTUAL, _TICK_SECONDS)

    signal.signal(signal.SIGVTALRM, tick)
    try:
        signal.setitimer(signal.ITIMER_VIRTUAL, _TICK_SECONDS)
        yield
    finally:
        is_running = False
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, signal.SIG_IGN)  # drops one that is on its way
        signal.signal(signal.SIGVTALRM, signal.SIG_DFL)


def _give_back() -> None:
    """Return freed memory to the system, where the C library keeps it."""
    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        trim(0)


def _resident() -> int:
    return psutil.Process().memory_info().rss
