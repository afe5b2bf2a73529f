"""Share a range of work among threads."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import pairwise
from typing import Any, Protocol

from mrdm.runtime.budget import Budget, cores
from mrdm.runtime.memory import MATCHING
from mrdm.runtime.threads import run_threads

_LARGEST_CHUNK = 512
_BETWEEN_INTERRUPTS = 10_000


class Worker(Protocol):
    """`run` releases the GIL, and ends soon once its `matchers` are stopped."""

    @property
    def matchers(self) -> Sequence[Any]: ...
    def run(self, first: int, end: int) -> Any: ...


def hire(make: Callable[[], Worker], jobs: int | None = None) -> list[Worker]:
    return [make() for _ in range(jobs or cores())]


def in_chunks(workers: Sequence[Worker], first: int, end: int) -> list[Any]:
    """What `run` returns for each chunk of the range, in order. There is always one chunk."""
    size = min(_LARGEST_CHUNK, 1 + (end - first) // (8 * len(workers)))
    starts = range(first, max(end, first + 1), size)
    waiting = iter(starts)
    results: dict[int, Any] = {}

    def work(worker: Worker) -> None:
        for start in waiting:
            results[start] = worker.run(start, min(start + size, end))

    def stop() -> None:
        if len(results) < len(starts):
            list(waiting)
            halt([matcher for worker in workers for matcher in worker.matchers])

    tasks = [partial(work, worker) for worker in workers]
    run_threads(
        tasks, stop=stop, found=lambda: 0, budget=Budget(advice=MATCHING.advice, stage=MATCHING)
    )
    return [results[start] for start in starts]


def halt(matchers: Sequence[Any]) -> None:
    for matcher in matchers:
        matcher.stopped = True


def parts(first: int, end: int) -> Iterator[tuple[int, int]]:
    """A range in parts, for work on the calling thread, which sees Ctrl-C between them."""
    return pairwise([*range(first, end, _BETWEEN_INTERRUPTS), end])
