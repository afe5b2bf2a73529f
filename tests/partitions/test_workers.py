import os
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from distributed import Client, LocalCluster

import mrdm


@pytest.fixture(scope="module")
def database():
    return mrdm.load(mrdm.example("mutagenesis"))


@pytest.fixture(scope="module")
def sites(database, tmp_path_factory):
    return mrdm.Sites(mrdm.split(database, 8).save(tmp_path_factory.mktemp("sites")))


@pytest.mark.parametrize("threshold", [{"min_support": "20%"}, {"min_count": 30}, {"min_count": 1}])
def test_sites_on_an_executor(database, sites, threshold):
    with ThreadPoolExecutor(2) as executor:
        merged = mrdm.mine(sites, executor=executor, **threshold)
    assert list(merged) == list(mrdm.mine(database, **threshold))


def test_sites_in_local_processes(cli, database, sites, tmp_path):
    paths = [path for (path,) in sites.paths]
    assert cli("mine", "--sites", *paths, "-o", tmp_path / "all.jsonl").exit_code == 0
    assert list(mrdm.read_result(tmp_path / "all.jsonl")) == list(mrdm.mine(database))


def test_a_dask_worker_is_killed_during_the_run(database, sites):
    with (
        LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        ) as cluster,
        Client(cluster) as client,
    ):
        victim, pid = min(client.run(os.getpid).items())
        finished, killed = threading.Event(), []

        def kill_once_it_holds_results():
            while not finished.is_set():
                if cluster.scheduler.workers[victim].has_what:
                    os.kill(pid, signal.SIGKILL)
                    killed.append(pid)
                    return
                time.sleep(0.001)

        killer = threading.Thread(target=kill_once_it_holds_results)
        killer.start()
        try:
            merged = mrdm.mine(sites, max_vars=5, executor=cluster.scheduler_address)
        finally:
            finished.set()
            killer.join()
        assert killed
        assert list(merged) == list(mrdm.mine(database, max_vars=5))
        parts = mrdm.mine(database, partitions=3, executor=client)
        assert list(parts) == list(mrdm.mine(database))
