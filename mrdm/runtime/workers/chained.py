"""Workers on an `Executor`."""

from collections.abc import Callable
from concurrent.futures import Executor, Future
from contextlib import ExitStack
from functools import partial
from typing import Any
from weakref import WeakSet

from mrdm.errors import MrdmError
from mrdm.runtime.workers.interface import Task, Workers


class Chained(Workers):
    """An `Executor` whose tasks may wait for each other without occupying a worker."""

    def __init__(self, executor: Executor, count: int, stack: ExitStack) -> None:
        self.count = count
        self._executor = executor
        self._started: WeakSet[Future[Any]] = WeakSet()
        self._closed = False
        stack.callback(self._close)

    def submit[T](self, function: Callable[..., T], /, *args: Any) -> Task[T]:
        task: Future[T] = Future()
        self._start_when_ready(task, function, list(args))
        return task

    def _start_when_ready[T](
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
        for started in list(self._started):
            started.cancel()


def _copy_outcome[T](task: Future[T], finished: Future[T]) -> None:
    try:
        result = finished.result()
    except BaseException as error:
        task.set_exception(error)
    else:
        task.set_result(result)
