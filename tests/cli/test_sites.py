"""`mine --sites` and `--cluster` treat the user as plain `mine` does."""

import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from distributed import Client, LocalCluster

MINE = [sys.executable, "-m", "mrdm", "mine"]
MODES = ":- modeh(1, k(+k)). :- modeb(*, p(+k)). "


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def wait_until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_a_warning_comes_once_although_sites_are_read_twice():
    Path("a.pl").write_text(MODES + ":- modeb(*, q(+k)). k(1). k(2). p(1). p(2).")
    Path("b.pl").write_text(MODES + ":- modeb(*, q(+k)). k(1). k(2). p(1). q(2).")
    done = subprocess.run(
        [*MINE, "--sites", "a.pl", "b.pl", "--min-count", "3"], capture_output=True, text=True
    )
    (warning,) = (line for line in done.stderr.splitlines() if "warn" in line.lower())
    assert warning.startswith("warning: ")
    assert "a.pl:1: skipped the mode q(+k)" in warning


def test_the_threshold_of_the_files(cli, examples):
    for name in "ab":
        shutil.copytree(examples / "warmr", name)
    kb, settings = Path("b/flats.kb"), Path("b/flats.s")
    kb.write_text(kb.read_text().replace("kitchen", "bedroom"))
    assert "count ≥ 4," in cli("mine", "--sites", "a", "b").stderr
    settings.write_text(settings.read_text().replace("0.3", "0.5"))
    assert "ask for different thresholds" in cli("mine", "--sites", "a", "b").stderr
    assert "count ≥ 3," in cli("mine", "--sites", "a", "b", "--min-count", 3).stderr


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
@pytest.mark.parametrize("options", [[], ["--sites"]])
def test_a_signal_leaves_no_temporary_file(tmp_path, number, options):
    Path("loop.pl").write_text(MODES + "k(1). p(X) :- k(X), between(1, inf, N), N < 0.")
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    environment = os.environ | {"TMPDIR": str(scratch)}
    with subprocess.Popen([*MINE, "loop.pl", *options], env=environment) as process:
        wait_until(lambda: any(files for _, _, files in os.walk(scratch)))
        time.sleep(0.3)
        process.send_signal(number)
    assert (process.returncode, list(scratch.iterdir())) == (128 + number, [])


def test_a_cluster_stops_searching_once_its_client_has_gone(examples):
    endless = [examples / "mutagenesis", "--max-vars=14", "--min-count=1", f"--max-queries={10**9}"]
    local = {"host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(n_workers=1, threads_per_worker=1, **local) as cluster, Client(cluster) as to:

        def is_busy():
            return any(to.run(lambda dask_worker: len(dask_worker.active_keys)).values())

        with subprocess.Popen([*MINE, *endless, "--cluster", cluster.scheduler_address]) as process:
            wait_until(is_busy)
            process.send_signal(signal.SIGINT)
        wait_until(lambda: not is_busy())
