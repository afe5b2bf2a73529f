"""Workers in local processes. They start afresh, since a forked SWI-Prolog hangs."""

import os
import pickle
import shutil
import signal
import tempfile
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Executor, Future
from contextlib import ExitStack
from multiprocessing import resource_tracker
from pathlib import Path
from typing import Any

import loky

from mrdm.runtime.workers.chained import Chained
from mrdm.runtime.workers.interface import Workers

# loky would take a worker's cache for a leak and restart it, and print a crash that we report.
_ENVIRONMENT = {"LOKY_MAX_MEMORY_LEAK_SIZE": "1e18", "PYTHONFAULTHANDLER": ""}


class Local(Chained):
    def __init__(self, count: int, stack: ExitStack) -> None:
        super().__init__(_Pool(count, stack), count, stack)
        self._stack = stack

    def pinned(self, most: int) -> Sequence[Workers]:
        return [Local(1, self._stack) for _ in range(min(self.count, most))]

    def _close(self) -> None:
        self._closed = True  # the processes are killed, so there is nothing to cancel


class _Pool(Executor):
    def __init__(self, count: int, stack: ExitStack) -> None:
        # A worker that is killed cannot remove its own temporary files.
        scratch = tempfile.TemporaryDirectory(prefix="mrdm-", ignore_cleanup_errors=True)
        arguments = (stack.enter_context(scratch), os.getpid())
        self._pool = loky.ProcessPoolExecutor(
            count, initializer=_start_worker, initargs=arguments, env=_ENVIRONMENT
        )
        stack.callback(self._pool.shutdown, kill_workers=True)
        resource_tracker.ensure_running()  # its start would undo the mask in `submit`

    def submit[T](self, fn: Callable[..., T], /, *args: Any, **_: Any) -> Future[T]:
        # A new process inherits the mask, so Ctrl-C reaches the parent alone, even at start-up.
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        try:
            future: Future[T] = self._pool.submit(_ResultFile, fn, *args)
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)
        return future


class _ResultFile:
    """Runs a task, and unpickles as its result.

    The pool would wait forever for the rest of a result, if a worker died while it sent one.
    """

    def __init__(self, function: Callable[..., object], *args: Any) -> None:
        result = function(*args)
        with tempfile.NamedTemporaryFile(delete=False) as file:
            pickle.dump(result, file, pickle.HIGHEST_PROTOCOL)
        self._path = Path(file.name)

    def __reduce__(self) -> tuple[Callable[[Path], Any], tuple[Path]]:
        return _take_result, (self._path,)


def _take_result(path: Path) -> Any:
    with path.open("rb") as file:
        path.unlink()
        return pickle.load(file)


def _start_worker(scratch: str, parent: int) -> None:
    """End this worker when its parent ends, even if that was killed."""
    tempfile.tempdir = scratch

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        shutil.rmtree(scratch, ignore_errors=True)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
