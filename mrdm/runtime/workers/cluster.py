"""Workers on Dask."""

import logging
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager
from typing import Any
from weakref import WeakSet

from mrdm.errors import MrdmError
from mrdm.runtime.extras import needs_extra
from mrdm.runtime.workers.interface import Task, Workers

CONNECT_SECONDS = 10
NO_WORKER_SECONDS = 30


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


class Dask(Workers):
    def __init__(self, client: Any, stack: ExitStack, address: str | None = None) -> None:
        self._client = client
        self._stack = stack
        self._placement = {"workers": [address], "allow_other_workers": True} if address else {}
        self._tasks: WeakSet[_DaskTask] = WeakSet()
        _await_worker(client)
        self.count = 1 if address else sum(client.nthreads().values())
        stack.callback(self._close)

    def submit[T](self, function: Callable[..., T], /, *args: Any) -> Task[T]:
        inputs = [arg.future if isinstance(arg, _DaskTask) else arg for arg in args]
        task = _DaskTask(self._client.submit(function, *inputs, pure=False, **self._placement))
        self._tasks.add(task)
        return task

    def pinned(self, most: int) -> Sequence[Workers]:
        addresses = list(self._client.nthreads())[:most]
        return [Dask(self._client, self._stack, address) for address in addresses]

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
def connect(address: str) -> Iterator[Any]:
    with needs_extra("dask"):
        import distributed
    client_of: Any = distributed.Client
    try:
        client = client_of(address, timeout=CONNECT_SECONDS, set_as_default=False)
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
def dask_errors() -> Iterator[None]:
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
