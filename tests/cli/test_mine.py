import json
import resource
import signal
import subprocess
import sys

import pytest

import mrdm

KEY = ":- modeh(1, k(+k)). k(1). k(2). "
ENDLESS = ["--max-vars", "14", "--min-count", "1"]


def test_results_go_to_standard_output_and_the_rest_to_standard_error(cli, examples):
    done = cli("mine", examples / "family", "--max-vars", 2)
    assert done.exit_code == 0
    assert "buys(A,pizza)" in done.stdout
    assert "family.pl" in done.stderr
    assert "Found 6 closed queries" in done.stderr


@pytest.mark.parametrize(("share", "count"), [("10%", 23), ("0.1", 23), (0.1, 23), ("10.1 %", 24)])
def test_shares_are_exact(share, count):
    text = ":- modeh(1, k(+k)). :- modeb(1, p(+k))."
    database = mrdm.load(text=text, facts={"k": range(230), "p": range(30)})
    assert mrdm.mine(database, min_support=share).min_count == count


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--min-support 1", "--min-count 1, and for a share use a percentage such as 5% or 100%"),
        ("--min-support 5", "--min-count 5"),
        ("--min-support 0", "above 0%"),
        ("--min-support 120%", "at most 100%"),
        ("--min-support nan", "takes a share"),
        ("--min-support 0,1", "takes a share"),
        ("--min-support 5% --min-count 2", "not both"),
        ("--min-count 0", "from 1 up"),
        ("--max-vars 0", "counts the variables of the key too"),
        ("--max-vars 65", "the limit is 64"),
        ("--partitions 0", "at least 1"),
        ("--max-queries 3", "more than 3 queries"),
        ("-o no/such/folder.jsonl", "there is no folder"),
    ],
)
def test_bad_options(cli, examples, options, message):
    done = cli("mine", examples / "family", *options.split())
    assert done.exit_code == 2
    assert message in done.stderr


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        (":- modeb(1, p(+k)). p(1).", "--min-count 3", "there are only 2"),
        (":- modeb(1, p(+k)). p(1).", "--min-count 2", "Lower the threshold"),
        (":- modeb(1, p(+key)). p(1).", "", "no mode can follow k(+k)"),
        (":- modeb(1, p(+k)). p('1').", "", "no fact of p/1 names a key"),
        (":- modeb(1, p(+k, -t)). p(1, x).", "--max-vars 1", "Raise --max-vars"),
        (":- modeb(1, p(+k)).", "", "no modeb has facts"),
    ],
)
def test_an_empty_result_says_why(cli, tmp_path, text, options, cause):
    (tmp_path / "data.pl").write_text(KEY + text)
    done = cli("mine", tmp_path, *options.split())
    assert done.exit_code == 0
    assert cause in done.stderr


def test_an_input_in_a_folder_is_not_overwritten(cli, tmp_path):
    (tmp_path / "data.pl").write_text(KEY)
    assert cli("mine", tmp_path, "-o", tmp_path / "data.pl").exit_code == 2
    assert (tmp_path / "data.pl").read_text() == KEY


@pytest.mark.parametrize(
    ("change", "finding"),
    [
        ({"count": 3}, "the count is 3, and Prolog finds 2"),
        ({"literals": ["customer(A)", "parent(A,B)", "male(B)"]}, "also have buys(A,pizza)"),
    ],
)
def test_verify_finds_a_difference(cli, examples, tmp_path, change, finding):
    path = tmp_path / "result.jsonl"
    cli("mine", examples / "family", "--max-vars", 2, "-o", path)
    assert cli("verify", examples / "family", "--result", path).exit_code == 0
    assert (
        "Checked 2 of 6"
        in cli("verify", examples / "family", "--result", path, "--sample", 2).stdout
    )
    *lines, last = path.read_text().splitlines()
    path.write_text("\n".join([*lines, json.dumps(json.loads(last) | change)]))
    done = cli("verify", examples / "family", "--result", path)
    assert done.exit_code == 1
    assert finding in done.stdout


def start(examples, output, *options, limit=None):
    output.write_text("earlier")
    return subprocess.Popen(
        [sys.executable, "-m", "mrdm", "mine", examples / "mutagenesis", "-o", output, *options],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=limit and (lambda: resource.setrlimit(limit[0], (limit[1], limit[1]))),
    )


def assert_ends_cleanly(process, output, status, message):
    _, stderr = process.communicate(timeout=60)
    assert (process.returncode, message in stderr, "Traceback" in stderr) == (status, True, False)
    assert [path.read_text() for path in output.parent.iterdir()] == ["earlier"]


@pytest.mark.parametrize("options", [[], ["--partitions", "3"]])
def test_ctrl_c(examples, tmp_path, options):
    process = start(examples, tmp_path / "out", *ENDLESS, *options)
    process.stderr.readline()
    with pytest.raises(subprocess.TimeoutExpired):
        process.wait(0.5)
    process.send_signal(signal.SIGINT)
    assert_ends_cleanly(process, tmp_path / "out", 130, "interrupted")


@pytest.mark.parametrize(
    ("options", "limit", "message"),
    [
        ([*ENDLESS, "--max-queries", "50000"], None, "more than 50,000 queries"),
        ([*ENDLESS, "--max-memory", "0.15"], None, "more than 0.15 GiB"),
        ([*ENDLESS, "--jobs", "2"], (resource.RLIMIT_AS, 700 * 2**20), "lower --max-vars"),
        ([], (resource.RLIMIT_FSIZE, 2000), "cannot write"),
    ],
)
def test_limits_leave_an_earlier_result(examples, tmp_path, options, limit, message):
    process = start(examples, tmp_path / "out", *options, limit=limit)
    assert_ends_cleanly(process, tmp_path / "out", 2, message)


def test_many_classes_are_left_out_of_the_table(cli, tmp_path):
    keys = "".join(f"k({n}, c{n % 13}). p({n % 5})." for n in range(99))
    (tmp_path / "data.pl").write_text(":- modeh(1, k(+k, #c)). :- modeb(1, p(+k)). " + keys)
    done = cli("mine", tmp_path / "data.pl", "--min-count", 1)
    assert done.stdout.splitlines()[0].split() == ["count", "support", "wracc", "query"]
    assert "99 keys of k/1 (13 classes)" in done.stderr


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("p(1, a). p(2, a). p(2, b, c).", "no mode uses p/3, which has 1 fact; is p/2 meant?"),
        ("p(1, a). p(2, b).", "with --min-count 1"),
    ],
)
def test_facts_that_do_not_count_are_named(cli, tmp_path, text, message):
    (tmp_path / "data.pl").write_text(f"{KEY} :- modeb(*, p(+k, #c)). {text}")
    assert message in cli("mine", tmp_path / "data.pl", "--min-count", 2).stderr


def test_an_error_names_its_site(cli, examples, tmp_path):
    (tmp_path / "bare.pl").write_text("customer(zoe).")
    done = cli("mine", "--sites", examples / "family", tmp_path / "bare.pl")
    assert f"in the site {tmp_path / 'bare.pl'}, which is read alone" in done.stderr
