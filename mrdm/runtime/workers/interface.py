"""What the miners ask of any kind of workers."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, Protocol


class Task[T](Protocol):
    def result(self) -> T: ...


class Workers(ABC):
    """Runs tasks, `count` of them at a time."""

    count: int

    @abstractmethod
    def submit[T](self, function: Callable[..., T], /, *args: Any) -> Task[T]:
        """Start `function(*args)`. An argument that is a task stands for its result."""

    def pinned(self, most: int) -> Sequence[Workers]:
        """One `Workers` for each of up to `most` processes, for tasks that gain from its caches.

        An executor that cannot address its processes returns itself each time.
        """
        return [self] * min(self.count, most)
