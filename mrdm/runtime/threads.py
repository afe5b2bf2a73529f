"""Run compiled work on threads, while the calling thread stays free for Ctrl-C and the budget."""

from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait

from mrdm.errors import LimitError
from mrdm.runtime.budget import Budget

type Progress = Callable[[int], None]
"""Called a few times a second with the number of queries found so far."""


def run_threads(
    tasks: Sequence[Callable[[], object]],
    *,
    stop: Callable[[], None],
    found: Callable[[], int],
    budget: Budget,
    progress: Progress | None = None,
) -> None:
    """Run each task on its own thread. `stop` must make them all end soon."""
    try:
        with ThreadPoolExecutor(len(tasks)) as pool:
            try:
                running = {pool.submit(task) for task in tasks}
                while running:
                    done, running = wait(running, 0.05, FIRST_EXCEPTION)
                    for future in done:
                        future.result()
                    budget.check_queries(found())
                    if running:
                        budget.check_memory()
                        budget.check_time()
                    if progress:
                        progress(found())
            finally:
                stop()
    except MemoryError:
        raise LimitError(f"stopped: out of memory. {budget.advice}") from None
