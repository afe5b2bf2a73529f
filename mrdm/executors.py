"""Where tasks run: in local processes, on Dask, or on an executor that the caller owns."""

import logging
import multiprocessing
import os
import signal
import sys
import tempfile
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future, ProcessPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import partial
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess
from typing import TYPE_CHECKING, Any, Protocol, TypeAlias, TypeVar
from weakref import WeakSet

from mrdm.budget import cores
from mrdm.errors import MrdmError
from mrdm.extras import needs_extra

if TYPE_CHECKING:
    from distributed import Client

T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)

Cluster: TypeAlias = "str | Client | Executor | None"

CONNECT_SECONDS = 10
NO_WORKER_SECONDS = 30


class Task(Protocol[T_co]):
    def result(self) -> T_co: ...


class Workers(ABC):
    """Runs tasks, `count` of them at a time."""

    count: int

    @abstractmethod
    def submit(self, function: Callable[..., T], /, *args: Any) -> Task[T]:
        """Start `function(*args)`. An argument that is a task stands for its result."""

    def pinned(self, most: int) -> Sequence["Workers"]:
        """One `Workers` for each of up to `most` processes, for tasks that gain from its caches.

        An executor that cannot address its processes returns itself each time.
        """
        return [self] * min(self.count, most)


@contextmanager
def open_workers(jobs: int | None = None, cluster: Cluster = None) -> Iterator[Workers]:
    """Yield `jobs` local processes (one for each core by default), or the workers of `cluster`.

    `cluster` is the address of a Dask scheduler, a Dask client or an `Executor`; the last two are
    left open. Leaving the block cancels unfinished tasks and kills local processes.
    """
    if jobs is not None and jobs < 1:
        raise MrdmError(f"jobs must be at least 1, not {jobs}")
    try:
        with ExitStack() as stack:
            yield _open(jobs or cores(), cluster, stack)
    except BrokenExecutor as error:
        raise MrdmError(
            "a worker process died. If it ran out of memory, lower --jobs. A script that starts "
            'workers needs its code under `if __name__ == "__main__":`'
        ) from error


def _open(jobs: int, cluster: Cluster, stack: ExitStack) -> Workers:
    if cluster is None:
        return _Local(jobs, stack)
    if isinstance(cluster, Executor):
        return _Chained(cluster, jobs, stack)
    client = stack.enter_context(_connect(cluster)) if isinstance(cluster, str) else cluster
    stack.enter_context(_dask_errors())
    return _Dask(client, stack)


class _Chained(Workers):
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


class _Local(_Chained):
    def __init__(self, count: int, stack: ExitStack) -> None:
        pool = _Pool(count)
        stack.callback(pool.kill)
        super().__init__(pool, count, stack)
        self._stack = stack

    def pinned(self, most: int) -> Sequence[Workers]:
        return [_Local(1, self._stack) for _ in range(min(self.count, most))]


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


def stop_if_abandoned(_: object = None) -> None:
    """Dask cannot interrupt a task, so a long one calls this to end once its client has gone."""
    distributed: Any = sys.modules.get("distributed")
    if distributed is None:
        return
    try:
        worker = distributed.get_worker()
    except ValueError:  # another kind of executor
        return
    task = worker.state.tasks.get(worker.get_current_task())
    if task is None or task.state == "cancelled":
        raise CancelledError


class _Dask(Workers):
    def __init__(self, client: Any, stack: ExitStack, address: str | None = None) -> None:
        self._client = client
        self._stack = stack
        self._placement = {"workers": [address], "allow_other_workers": True} if address else {}
        self._tasks: WeakSet[_DaskTask] = WeakSet()
        _await_worker(client)
        self.count = 1 if address else sum(client.nthreads().values())
        stack.callback(self._close)

    def submit(self, function: Callable[..., T], /, *args: Any) -> Task[T]:
        inputs = [arg.future if isinstance(arg, _DaskTask) else arg for arg in args]
        task = _DaskTask(self._client.submit(function, *inputs, pure=False, **self._placement))
        self._tasks.add(task)
        return task

    def pinned(self, most: int) -> Sequence[Workers]:
        addresses = list(self._client.nthreads())[:most]
        return [_Dask(self._client, self._stack, address) for address in addresses]

    def _close(self) -> None:
        for task in list(self._tasks):
            task.future.release()


class _DaskTask:
    def __init__(self, future: Any) -> None:
        self.future = future

    def result(self) -> Any:
        while not self.future.done():
            try:
                self.future.exception(timeout=1)
            except TimeoutError:
                _await_worker(self.future.client)
        return self.future.result()


def _await_worker(client: Any) -> None:
    """Dask itself would wait forever on a cluster that has no worker."""
    try:
        client.wait_for_workers(1, timeout=NO_WORKER_SECONDS)
    except TimeoutError as error:
        raise MrdmError(
            f"the Dask cluster has had no worker for {NO_WORKER_SECONDS} seconds; "
            f"start one with: dask worker {client.scheduler.address}"
        ) from error


@contextmanager
def _connect(address: str) -> Iterator[Any]:
    with needs_extra("dask"):
        import distributed
    connect: Any = distributed.Client
    try:
        client = connect(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise MrdmError(f"cannot reach a Dask scheduler at {address}: {error}") from error
    # The client logs tracebacks of faults that it recovers from, or that we report ourselves.
    log = logging.getLogger("distributed.client")
    disabled, log.disabled = log.disabled, True
    try:
        yield client
    finally:
        client.close()
        log.disabled = disabled


@contextmanager
def _dask_errors() -> Iterator[None]:
    from distributed import KilledWorker
    from distributed.client import ClosedClientError
    from distributed.comm.core import CommClosedError

    try:
        yield
    except KilledWorker as error:
        raise MrdmError(
            "a task killed every Dask worker that tried it; they may need more memory"
        ) from error
    except (CancelledError, ClosedClientError, CommClosedError) as error:
        raise MrdmError("lost the connection to the Dask scheduler") from error
