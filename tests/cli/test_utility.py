import os
import signal
import subprocess
import sys
import time

import psutil
import pytest
from distributed import LocalCluster

MRDM = [sys.executable, "-m", "mrdm"]
POOLED = "1 2 #UTIL: 17\n1 #UTIL: 9\n2 #UTIL: 8\n"


@pytest.fixture(autouse=True)
def sources(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.txt").write_text("@ITEM=1=tea, green\n@ITEM=2=\x1b[2J\n1 2:8:5 3\n3:1:1\n")
    (tmp_path / "b.csv").write_text("transaction,item,utility\nx,2,5\nx,1,4\n")


def test_mine_shows_names_and_writes_numbers(cli, tmp_path):
    result = cli("utility", "mine", "a.txt", "--top-k", 2, "-o", "out.txt")
    assert result.stdout.splitlines() == [
        "utility  count  itemset",
        "      8      1  'tea, green', '\\x1b[2J'",
        "      5      1  'tea, green'",
    ]
    assert (tmp_path / "out.txt").read_text() == "1 2 #UTIL: 8\n1 #UTIL: 5\n"


def test_constraints(cli, tmp_path):
    options = [
        "--closed",
        "--min-count",
        "2",
        "--min-size",
        "2",
        "--exclude",
        "3",
        "--top-k",
        "9",
        "-j",
        "1",
        "-o",
        "out.csv",
    ]
    result = cli("utility", "mine", "a.txt", "b.csv", "--containing", "tea, green", *options)
    assert result.stdout.splitlines()[1].split()[:2] == ["17", "2"]
    header, row = (tmp_path / "out.csv").read_text().splitlines()
    assert (header, row[:7], row[-2:]) == ("itemset,utility,names,count", "1 2,17,", ",2")


def test_tables_in_local_processes(cli, tmp_path):
    (tmp_path / "a.csv").write_text("transaction,item,utility\nx,1,5\nx,2,3\n")
    cli("utility", "mine", "a.csv", "b.csv", "--min-utility", 8, "-o", "out.txt")
    assert (tmp_path / "out.txt").read_text() == POOLED


def test_options_for_tables_are_not_ignored_in_silence(cli):
    assert "do nothing" in cli("utility", "mine", "a.txt", "--top-k", 1, "--item", "x").stderr


def test_sources_on_threads(cli, tmp_path):
    cli("utility", "mine", "a.txt", "b.csv", "--min-utility", 8, "-o", "out.txt")
    assert (tmp_path / "out.txt").read_text() == POOLED


def test_sources_on_dask(cli, tmp_path):
    with LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
    ) as cluster:
        options = ["--top-k", 3, "--cluster", cluster.scheduler_address]
        cli("utility", "mine", "a.txt", "b.csv", *options, "-o", "out.txt")
        missing = cli("utility", "mine", "a.txt", "none.txt", *options)
    assert (tmp_path / "out.txt").read_text() == POOLED
    assert missing.exit_code == 2
    assert "none.txt: No such file" in missing.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("mine a.txt", "either --min-utility or --top-k"),
        ("mine bad.txt --top-k 1 -o old.txt", "bad.txt:2:8: there are fewer utilities"),
        ("mine a.txt bad.txt --top-k 1", "bad.txt:2:8: there are fewer utilities"),
        ("mine a.txt --min-utility 1 --max-itemsets 2 -o old.txt", "budget of 2 itemsets"),
        ("mine bad.txt --top-k 1 -o none/out.txt", "there is no folder"),
        ("mine bad.txt --top-k 1 -o out.xlsx", "name it .csv"),
        ("mine b.csv --top-k 1 --profits old.txt -o old.txt", "one of the inputs"),
        ("synthesize old.txt --min-vote 1 --min-utility 1 -o old.txt", "one of the inputs"),
        ("compare a.txt --min-vote 1 --min-utility 1 --split 3", "cannot split 2 transactions"),
        ("compare bad.txt --min-vote 1 --min-utility 1 --plot a.gif", "name it .png"),
    ],
)
def test_an_error_is_one_message_and_loses_nothing(cli, tmp_path, arguments, message):
    (tmp_path / "bad.txt").write_text("1:1:1\n1 2:3:1\n")
    (tmp_path / "old.txt").write_text("old")
    result = cli("utility", *arguments.split())
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr
    assert (tmp_path / "old.txt").read_text() == "old"


def test_synthesize_reads_both_outputs_of_mine(cli, tmp_path):
    cli("utility", "mine", "a.txt", "--min-utility", 4, "-o", "a-patterns.csv")
    cli("utility", "mine", "b.csv", "--min-utility", 4, "-o", "b-patterns.txt")
    options = ["a-patterns.csv", "b-patterns.txt", "--min-vote", 1, "--min-utility", 1]
    result = cli("utility", "synthesize", *options, "-o", "out.csv")
    assert "estimates" in result.stdout
    assert "scaled to 1" in result.stdout
    assert (tmp_path / "out.csv").read_text().splitlines() == [
        "itemset,votes,utility,normalized_utility",
        "1 2,2,8.5,1",
        "1,2,4.5,0.529411764705882",
    ]
    result = cli("utility", "synthesize", *options, "--max-profit", 34, "-o", "out.txt")
    assert "scaled to 1" not in result.stdout
    assert "0.5000     8.50      2  1, 2" in result.stdout
    assert (tmp_path / "out.txt").read_text() == "1 2 #UTIL: 9\n1 #UTIL: 5\n"


@pytest.mark.parametrize(("threshold", "summary"), [(4, "missed 1 of 3"), (99, "missed 0 of 0")])
def test_compare_prints_saves_and_plots(cli, tmp_path, threshold, summary):
    options = ["--min-utility", threshold, "--min-vote", 1, "-o", "out.csv", "--plot", "out.svg"]
    result = cli("utility", "compare", "a.txt", "b.csv", *options)
    assert summary in result.stdout
    assert "pooled_normalized,deviation" in (tmp_path / "out.csv").read_text()
    assert "synthesized (estimate)" in (tmp_path / "out.svg").read_text()


def test_mining_spmf_imports_nothing_slow():
    argv = [sys.executable, "-X", "importtime", *MRDM[1:], "utility", "mine", "a.txt", "--top-k=1"]
    log = subprocess.run(argv, capture_output=True, text=True, check=True).stderr
    modules = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "numpy" in modules
    assert not modules & {"pandas", "rich", "lark", "multiprocessing", "mrdm.tables.csvfile"}


@pytest.mark.parametrize("files", [["long-1"], ["long-1", "long-2"]])
def test_ctrl_c_ends_a_search_that_finds_nothing_for_hours(tmp_path, files):
    rows = [[item for item in range(80) if (item * 7 + row) % 40] for row in range(40)]
    for name in files:
        lines = (f"{' '.join(map(str, row))}:0:{' 1' * len(row)}\n" for row in rows)
        (tmp_path / name).write_text("".join(lines))
    threshold = 801 * len(files)  # the best itemsets earn 800 in each file
    argv = [*MRDM, "utility", "mine", *files, f"--min-utility={threshold}", "-o", "out.txt"]
    with subprocess.Popen(argv, process_group=0, stderr=subprocess.PIPE, text=True) as process:
        leader = psutil.Process(process.pid)
        while sum(each.cpu_times().user for each in [leader, *leader.children()]) < 1.5:
            assert process.poll() is None
            time.sleep(0.05)
        os.killpg(process.pid, signal.SIGINT)
        _, errors = process.communicate(timeout=30)
    assert (process.returncode, errors.strip()) == (130, "interrupted")
    assert not (tmp_path / "out.txt").exists()


def test_the_example_runs(examples):
    argv = [sys.executable, examples / "utility/run.py"]
    output = subprocess.run(argv, capture_output=True, text=True, check=True).stdout
    assert "source weights: 17/43 13/43 13/43" in output
    assert "(beach towel, sun cream)" in output.partition("model misses")[2]


@pytest.mark.parametrize(
    "line",
    [
        "mine empty.txt --top-k 1",
        "mine a.txt empty.txt --top-k 1",
        "compare a.txt empty.txt --min-utility 1 --min-vote 0.5",
        "synthesize patterns.txt empty.txt --min-utility 1 --min-vote 0.5",
    ],
)
def test_an_empty_source_is_named(cli, tmp_path, line):
    (tmp_path / "empty.txt").write_text("\n")
    (tmp_path / "patterns.txt").write_text(POOLED)
    done = cli("utility", *line.split())
    assert (done.exit_code, done.stderr.count("empty.txt has no ")) == (0, 1)
