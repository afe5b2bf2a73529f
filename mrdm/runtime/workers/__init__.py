"""Where tasks run: in local processes, on Dask, or on an executor that the caller owns."""

from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, Executor
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING, TypeAlias

from mrdm.errors import MrdmError
from mrdm.runtime.budget import cores
from mrdm.runtime.workers.cluster import Dask, connect, dask_errors
from mrdm.runtime.workers.interface import Workers
from mrdm.runtime.workers.local import Chained, Local

if TYPE_CHECKING:
    from distributed import Client

Cluster: TypeAlias = "str | Client | Executor | None"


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
        return Local(jobs, stack)
    if isinstance(cluster, Executor):
        return Chained(cluster, jobs, stack)
    client = stack.enter_context(connect(cluster)) if isinstance(cluster, str) else cluster
    stack.enter_context(dask_errors())
    return Dask(client, stack)
