"""Outputs spare inputs and earlier files, and are refused before the work."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import mrdm

MRDM = f"{sys.executable} -m mrdm"


@pytest.fixture(autouse=True)
def folder(cli, examples, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("family", "aleph", "utility"):
        shutil.copytree(examples / name, name)
    Path("main.pl").write_text(":- include('family/family.pl').")
    Path("link.csv").symlink_to("family/family.pl")
    Path("link").symlink_to("family/family.pl")
    Path("loop.csv").symlink_to("loop.csv")
    Path("pos.pl").write_text("customer(allen).")
    Path("pos").symlink_to("pos.pl")
    Path("part-1.pl").symlink_to("family/family.pl")
    cli("mine", "family", "--min-count", 1, "-o", "result")
    Path("result.dot").hardlink_to("result")


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    "line",
    [
        "mine family -o link.csv",
        "mine main.pl -o family/family.pl",
        "mine family --pos pos.pl -o pos.pl",
        "mine family --language result -o result",
        "mine --sites main.pl -o link",
        "mine --sites aleph/flats.b -o aleph/flats.f",
        "mine --sites family --pos pos -o pos",
        "modes main.pl -o link.csv",
        "features main.pl --result result -o link.csv",
        "answer main.pl --request result -o link.csv",
        "answer main.pl --request result -o result",
        "lattice result -o result.dot",
        "merge result -o result.dot",
        "merge result --request result",
        "split main.pl --parts 2 -o .",
        "utility mine utility/sales.csv --profits utility/profits.csv --top-k 1"
        " -o utility/profits.csv",
    ],
)
def test_an_input_is_never_replaced(cli, line):
    before = contents()
    done = cli(*line.split())
    assert (done.exit_code, "one of the inputs" in done.stderr) == (2, True)
    assert contents() == before


@pytest.mark.parametrize(
    "line", ["mine family -o new.csv", "mine family -o pos.pl", "merge result -o page.HTML"]
)
def test_a_result_is_not_written_under_the_name_of_another_format(cli, line):
    before = contents()
    done = cli(*line.split())
    assert (done.exit_code, "name it .jsonl" in done.stderr) == (2, True)
    assert contents() == before


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("mine family -o loop.csv", "a link to itself"),
        ("mine family --output=", "the name is empty"),
        (f"mine family -o {'n' * 300}", "cannot write"),
        ("modes family -o nowhere/modes.pl", "no folder nowhere"),
        ("split family --parts 2 -o result/parts", "result is a file"),
        ("merge result -o same --request ./same", "both name same"),
    ],
)
def test_a_bad_output_is_refused_before_the_data_is_read(cli, line, message):
    done = cli(*line.split())
    assert (done.exit_code, message in done.stderr, "Read " in done.stderr) == (2, True, False)


@pytest.mark.parametrize("ending", [">> log", "| cat >> log"])
def test_standard_output_gets_the_result_alone_and_keeps_what_it_had(ending):
    Path("log").write_text("earlier\n")
    subprocess.run(
        f"{MRDM} mine family --min-count 1 -o /dev/stdout {ending}", shell=True, check=True
    )
    assert Path("log").read_bytes() == b"earlier\n" + Path("result").read_bytes()


@pytest.mark.parametrize("style", ["table", "csv"])
def test_a_closed_pipe_and_a_full_disk(style, monkeypatch):
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    reading, writing = os.pipe()
    os.close(reading)
    command = f"{MRDM} show result --format {style}"
    closed = subprocess.run(command, shell=True, stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    full = subprocess.run(f"ulimit -f 0; {command} > log", shell=True, stderr=subprocess.PIPE)
    assert (closed.returncode, full.returncode) == (1, 2)
    assert b"Exception" not in closed.stderr + full.stderr


def test_a_terminal_that_lacks_a_character(monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "latin-1")
    Path("east.pl").write_text("buys(allen, 東).", "utf-8")
    command = f"{MRDM} query family east.pl --closure -q 'customer(A), buys(A,東)'"
    assert rb"\u6771" in subprocess.check_output(command, shell=True)


def test_a_message_passes_on_no_control_code(cli):
    Path("bad.pl").write_text("p(\x1b[2J.")
    done = cli("mine", "bad.pl")
    assert (done.exit_code, "[2J" in done.stderr, "\x1b" in done.stderr) == (2, True, False)


def test_a_thread_that_cannot_start(cli, monkeypatch):
    def refuse(_):
        raise RuntimeError("can't start new thread")

    monkeypatch.setattr("threading.Thread.start", refuse)
    done = cli("mine", "family")
    assert (done.exit_code, "lower --jobs" in done.stderr) == (2, True)


def test_a_limit_must_be_a_number():
    with pytest.raises(mrdm.MrdmError, match="rule_seconds"):
        mrdm.load("family", rule_seconds=float("nan"))
    with pytest.raises(mrdm.MrdmError, match="max_memory"):
        mrdm.mine(mrdm.load("family"), max_memory=float("nan"))


def test_the_api_spares_its_inputs_too(examples):
    shutil.copytree(examples / "tables", "tables")
    Path("loan").symlink_to("tables/loan.csv")
    before, database = contents(), mrdm.load("tables", key="loan")
    result = mrdm.mine(database, max_vars=2)
    for save, path in (
        (result.save, "loan"),
        (mrdm.features(database, result).save, "tables/loan.csv"),
        (mrdm.split(mrdm.load("main.pl"), 2).save, "."),
        (mrdm.merge(["result"]).write_lattice, "result.dot"),
        (mrdm.request(["result"]).save, "result"),
    ):
        with pytest.raises(mrdm.MrdmError, match="one of the inputs"):
            save(path)
    assert contents() == before
