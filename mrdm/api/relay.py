"""Carry warnings from the workers that read sites to the process that the user sees."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from threading import Lock
from typing import Any

from mrdm.errors import MrdmWarning, flagged, warn
from mrdm.runtime.workers.interface import Task, Workers

_heard: ContextVar[list[str]] = ContextVar("heard")
_listener = Lock()  # a process has one set of warning filters for all its threads


@contextmanager
def relayed_warnings() -> Iterator[None]:
    """Within a task of a `Relay`, hold back warnings for whoever reads its result."""
    with _listener, warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", MrdmWarning)
        yield
    _heard.get().extend(flagged(warning.message) for warning in caught)


class Relay(Workers):
    """Reading a result gives the warnings of its task and of those before it, each only once."""

    def __init__(self, workers: Workers) -> None:
        self.count = workers.count
        self._workers = workers
        self._told: set[str] = set()

    def submit[T](self, function: Callable[..., T], /, *args: Any) -> Task[T]:
        inputs = [arg.task if isinstance(arg, _Relayed) else arg for arg in args]
        return _Relayed(self._workers.submit(_run, function, *inputs), self._told)


@dataclass(frozen=True)
class _Noted[T]:
    value: T
    messages: list[str]


@dataclass(frozen=True)
class _Relayed[T]:
    task: Task[_Noted[T]]
    told: set[str]

    def result(self) -> T:
        noted = self.task.result()
        for message in noted.messages:
            if message not in self.told:
                self.told.add(message)
                warn(message)
        return noted.value


def _run[T](function: Callable[..., T], *args: Any) -> _Noted[T]:
    messages = [message for arg in args if isinstance(arg, _Noted) for message in arg.messages]
    _heard.set(messages)
    value = function(*(arg.value if isinstance(arg, _Noted) else arg for arg in args))
    return _Noted(value, messages)
