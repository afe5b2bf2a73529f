import re

import pytest

DATA = """:- modeh(1, k(+k, #class)). :- modeb(*, tag(+k, #tag)).
k(N, ill) :- between(1, 10, N). k(N, well) :- between(11, 30, N). k(N, gone) :- between(31, 42, N).
tag(N, smokes) :- between(1, 11, N). tag(N, odd) :- between(1, 42, N), N mod 2 =:= 1.
tag(N, old) :- between(30, 42, N).
"""


@pytest.fixture
def data(tmp_path):
    (tmp_path / "data.pl").write_text(DATA)
    return tmp_path / "data.pl"


def test_the_table_and_the_summary(cli, data):
    done = cli("discover", data, "--top", 1)
    # Of C(42, 11) ways to choose the keys, 32 have all ten that are ill.
    assert done.stdout.splitlines()[:2] == [
        "keys  target   rate   base        p  adjusted_p  verdict  query",
        "  11      10  90.9%  23.8%  7.5e-09       0.001     real  k(A), tag(A,smokes)",
    ]
    assert "Target: ill, with 10 of the 42 keys of k/1" in done.stderr


def test_the_printed_options_repeat_the_answer(cli, examples, tmp_path):
    first = cli("discover", examples / "mutagenesis", "--time-limit", 0.5, "-o", tmp_path / "a")
    options = re.search(r"exactly, add ([^;\n]*)", first.stderr)[1].split()
    second = cli("discover", examples / "mutagenesis", *options, "-j", 3, "-o", tmp_path / "b")
    assert first.stdout == second.stdout == cli("show", tmp_path / "b").stdout
    assert (tmp_path / "a").read_text() == (tmp_path / "b").read_text()


def test_findings_in_other_commands(cli, data, tmp_path):
    path = tmp_path / "f.jsonl"
    assert cli("discover", data, "--target", "ill,gone", "-o", path).exit_code == 0
    assert cli("verify", data, "--result", path).stdout.endswith("queries: all counts agree\n")
    assert cli("features", data, "--result", path, "-o", tmp_path / "f.csv").exit_code == 0
    assert '"adjusted_p",verdict' in cli("show", path, "--format", "csv").stdout
    for command in ("rules", path), ("merge", path, path):
        refused = cli(*command)
        assert (refused.exit_code, "only findings" in refused.stderr) == (2, True)


def test_show_and_rules_for_a_target(cli, data, tmp_path):
    path = tmp_path / "r.jsonl"
    assert "mrdm discover" in cli("mine", data, "-o", path).stderr
    shown = cli("show", path, "--target", "gone", "--top", 0).stdout.splitlines()[1:]
    assert [line.split("k(A), ")[1] for line in shown] == ["tag(A,old)", "tag(A,odd), tag(A,old)"]
    rules = cli("rules", path, "--target", "gone,well", "--top", 0).stdout.splitlines()[1:]
    assert [line.split("=> ")[1] for line in rules] == ["gone or well"] * 2
    assert "there is no class dead" in cli("show", path, "--target", "dead").stderr


def test_mine_stops_at_its_time_limit(cli, examples):
    done = cli("mine", examples / "mutagenesis", "--max-vars", 12, "--time-limit", 0.01)
    assert done.exit_code == 2
    assert re.search("more than 0.01 s.*`mrdm discover`.*raise --time-limit", done.stderr)
