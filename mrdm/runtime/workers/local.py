"""Workers on an `Executor`, and in local processes."""

import multiprocessing
import os
import signal
import tempfile
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Executor, Future, ProcessPoolExecutor
from contextlib import ExitStack
from functools import partial
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess
from typing import Any, TypeVar
from weakref import WeakSet

from mrdm.errors import MrdmError
from mrdm.runtime.workers.interface import Task, Workers

T = TypeVar("T")


class Chained(Workers):
    """An `Executor` whose tasks may wait for each other without occupying a worker."""

    def __init__(self, executor: Executor, count: int, stack: ExitStack) -> None:
        self.count = count
        self._executor = executor
        self._started: WeakSet[Future[Any]] = WeakSet()
        self._closed = False
        stack.callback(self._close)

    def submit(self, function: Callable[..., T], /, *args: Any) -> Task[T]:
        task: Future[T] = Future()
        self._start_when_ready(task, function, list(args))
        return task

    def _start_when_ready(
        self, task: Future[T], function: Callable[..., T], args: list[Any], _: object = None
    ) -> None:
        try:
            for position, arg in enumerate(args):
                if isinstance(arg, Future):
                    if not arg.done():
                        arg.add_done_callback(partial(self._start_when_ready, task, function, args))
                        return
                    args[position] = arg.result()
            if self._closed:
                raise MrdmError("the workers were closed before this task could start")
            started = self._executor.submit(function, *args)
        except Exception as error:
            task.set_exception(error)
            return
        args.clear()  # a future keeps its callbacks, and they would keep these results
        self._started.add(started)
        started.add_done_callback(partial(_copy_outcome, task))

    def _close(self) -> None:
        self._closed = True
        # Local pools are killed instead, and Python 3.11 fails on a broken pool's cancelled task.
        if not isinstance(self._executor, _Pool):
            for started in list(self._started):
                started.cancel()


def _copy_outcome(task: Future[T], finished: Future[T]) -> None:
    try:
        result = finished.result()
    except BaseException as error:
        task.set_exception(error)
    else:
        task.set_result(result)


class Local(Chained):
    def __init__(self, count: int, stack: ExitStack) -> None:
        pool = _Pool(count)
        stack.callback(pool.kill)
        super().__init__(pool, count, stack)
        self._stack = stack

    def pinned(self, most: int) -> Sequence[Workers]:
        return [Local(1, self._stack) for _ in range(min(self.count, most))]


class _Pool(ProcessPoolExecutor):
    """Processes that start on demand. They are spawned, since a forked SWI-Prolog hangs."""

    def __init__(self, count: int) -> None:
        # A worker that is killed cannot remove its own temporary files.
        self._scratch = tempfile.TemporaryDirectory(prefix="mrdm-", ignore_cleanup_errors=True)
        context = multiprocessing.get_context("spawn")
        super().__init__(count, context, _start_worker, (self._scratch.name,))
        self._children = self._processes  # shutdown() forgets these two
        self._results: Any = self._result_queue
        self._aborting = threading.Lock()

    def submit(self, fn: Callable[..., T], /, *args: Any, **kwargs: Any) -> Future[T]:
        # A new process inherits the mask, so Ctrl-C reaches the parent alone, even at start-up.
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        try:
            return super().submit(fn, *args, **kwargs)
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)

    def _spawn_process(self) -> None:
        known = set(self._children)
        super()._spawn_process()  # type: ignore[misc]
        for pid in self._children.keys() - known:
            threading.Thread(target=self._watch, args=[self._children[pid]], daemon=True).start()

    def _watch(self, process: BaseProcess) -> None:
        wait([process.sentinel])
        self._abort()

    def _abort(self) -> None:
        """Left alone, the pool would wait forever for the rest of a result that was half sent."""
        with self._aborting:
            for process in list(self._children.values()):
                process.kill()
            self._results._writer.close()

    def kill(self) -> None:
        manager: Any = self._executor_manager_thread
        self.shutdown(wait=False)  # from here on, no process starts
        self._abort()
        if manager is not None:
            manager.join()
        self._scratch.cleanup()


def _start_worker(scratch: str) -> None:
    """End this worker when its parent ends, even if that was killed."""
    tempfile.tempdir = scratch

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
