"""Where tasks run: in local processes, on Dask, or on an executor that the caller owns."""

from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, Executor, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING
lazy from multiprocessing import current_process

from mrdm.errors import MrdmError
from mrdm.runtime.budget import job_count
from mrdm.runtime.workers.chained import Chained
from mrdm.runtime.workers.cluster import Dask, connect, dask_errors
from mrdm.runtime.workers.interface import Workers
lazy from mrdm.runtime.workers.local import Local

if TYPE_CHECKING:
    from distributed import Client

type Cluster = str | Client | Executor | Workers | None


@contextmanager
def open_workers(jobs: int | None = None, cluster: Cluster = None) -> Iterator[Workers]:
    """Yield `jobs` local processes (one for each core by default), or the workers of `cluster`.

    `cluster` is the address of a Dask scheduler, a Dask client or an `Executor`; the last two are
    left open. Leaving the block cancels unfinished tasks and kills local processes.
    """
    try:
        with ExitStack() as stack:
            yield _open(job_count(jobs), cluster, stack)
    except BrokenExecutor as error:
        raise MrdmError("a worker process died. If it ran out of memory, lower --jobs") from error


def _open(jobs: int, cluster: Cluster, stack: ExitStack) -> Workers:
    if cluster is None:
        return _local(jobs, stack)
    if isinstance(cluster, Workers):
        return cluster
    if isinstance(cluster, Executor):
        return Chained(cluster, jobs, stack)
    client = stack.enter_context(connect(cluster)) if isinstance(cluster, str) else cluster
    stack.enter_context(dask_errors())
    return Dask(client, stack)


def _local(jobs: int, stack: ExitStack) -> Workers:
    if current_process().daemon:  # as in a `multiprocessing.Pool`: it may not start processes
        return Chained(stack.enter_context(ThreadPoolExecutor(jobs)), jobs, stack)
    return Local(jobs, stack)
