import operator
import os
import signal
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
from distributed import Client, LocalCluster

from mrdm.errors import MrdmError
from mrdm.runtime.workers import open_workers


def loopback_cluster(workers):
    return LocalCluster(
        n_workers=workers,
        threads_per_worker=1,
        processes=False,
        protocol="tcp",
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
    )


@pytest.fixture(scope="module")
def dask_cluster():
    with loopback_cluster(2) as cluster:
        yield cluster


@pytest.fixture(params=["processes", "executor", "address", "client"])
def cluster(request):
    if request.param == "processes":
        yield None
    elif request.param == "executor":
        with ThreadPoolExecutor(1) as executor:
            yield executor
            assert executor.submit(abs, -1).result() == 1
    elif request.param == "address":
        yield request.getfixturevalue("dask_cluster").scheduler_address
    else:
        with Client(request.getfixturevalue("dask_cluster")) as client:
            yield client
            assert client.submit(abs, -1).result() == 1


def test_tasks_chain_as_a_tree_and_errors_travel_up_it(cluster):
    with open_workers(2, cluster) as workers:
        tasks = [workers.submit(str, number) for number in range(8)]
        while len(tasks) > 1:
            pairs = zip(tasks[::2], tasks[1::2], strict=True)
            tasks = [workers.submit(operator.add, *pair) for pair in pairs]
        assert tasks[0].result() == "01234567"
        with pytest.raises(ZeroDivisionError):
            workers.submit(abs, workers.submit(operator.truediv, 1, 0)).result()
        assert [one.submit(abs, -2).result() for one in workers.pinned(9)] == [2, 2]


def test_pinned_workers_keep_their_process_until_the_block_ends():
    with open_workers(2) as workers:
        seen = [{one.submit(os.getpid).result() for _ in range(5)} for one in workers.pinned(9)]
    (first,), (second,) = seen
    assert first != second
    assert not psutil.pid_exists(first) and not psutil.pid_exists(second)


def test_a_killed_worker_is_one_error():
    with pytest.raises(MrdmError, match="worker process died"), open_workers(1) as workers:
        workers.submit(abs, workers.submit(signal.raise_signal, signal.SIGKILL)).result()


def test_an_unreachable_scheduler_is_one_error(monkeypatch):
    monkeypatch.setattr("mrdm.runtime.workers.cluster.CONNECT_SECONDS", 0.2)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{ours.getsockname()[1]}"
        with pytest.raises(MrdmError, match="cannot reach"), open_workers(cluster=address):
            pass


def test_a_cluster_without_workers_is_one_error(monkeypatch):
    monkeypatch.setattr("mrdm.runtime.workers.cluster.NO_WORKER_SECONDS", 0.2)
    with (
        loopback_cluster(0) as empty,
        pytest.raises(MrdmError, match="dask worker tcp://"),
        open_workers(cluster=empty.scheduler_address),
    ):
        pass


SLEEPER = """
import os, sys, time
from mrdm.runtime.workers import open_workers
try:
    with open_workers(2) as workers:
        workers.submit(os.getpid).result()
        tasks = [workers.submit(time.sleep, 600) for _ in range(9)]
        print(flush=True)
        workers.submit(max, *tasks).result()
except KeyboardInterrupt:
    sys.exit(130)
"""


@pytest.mark.parametrize("interrupt", [True, False], ids=["ctrl-c", "parent killed"])
def test_no_worker_outlives_its_parent(interrupt):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", SLEEPER], process_group=0, **pipes) as parent:
        parent.stdout.readline()
        children = psutil.Process(parent.pid).children()
        assert len(children) >= 2
        if interrupt:
            os.killpg(parent.pid, signal.SIGINT)
        else:
            parent.kill()
        # The pipes close only when every process that inherited them has ended.
        _, errors = parent.communicate(timeout=30)
    if interrupt:
        assert (parent.returncode, errors) == (130, b"")


def test_leaving_the_block_cancels_what_waits_on_the_callers_executor():
    ran = []
    with ThreadPoolExecutor(1) as executor, open_workers(1, executor) as workers:
        first = workers.submit(time.sleep, 0.2)
        workers.submit(ran.append, "queued")
        workers.submit(ran.append, first)
    assert ran == []


DIES_WHILE_SENDING = """[
    __import__("threading").Timer(0.1, __import__("os")._exit, [1]).start(),
    bytes(2**28),
]"""


def test_a_worker_that_dies_while_it_sends_a_result_is_one_error():
    with pytest.raises(MrdmError, match="worker process died"), open_workers(2) as workers:
        workers.submit(eval, DIES_WHILE_SENDING, {})
        workers.submit(time.sleep, 600).result()


IN_A_POOL = """
import multiprocessing
from mrdm.runtime.workers import open_workers

def work(number):
    with open_workers(2) as workers:
        return workers.pinned(2)[1].submit(abs, workers.submit(int, number)).result()

with multiprocessing.get_context("fork").Pool(1) as pool:
    print(pool.apply(work, ["-1"]), work("-2"))
"""


def test_workers_in_a_pool_and_in_a_script_without_a_main_guard(tmp_path):
    (tmp_path / "script.py").write_text(IN_A_POOL)
    done = subprocess.run([sys.executable, tmp_path / "script.py"], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("1 2\n", "")
