import csv

import pytest

import mrdm


@pytest.fixture(scope="module")
def family(tmp_path_factory):
    path = tmp_path_factory.mktemp("views") / "family.jsonl"
    mrdm.mine(mrdm.load(mrdm.example("family")), min_count=1, max_vars=3).save(path)
    return path


@pytest.mark.parametrize(("keep", "rows"), [("all", 9), ("reduced", 6), ("maximal", 2)])
def test_show_keeps(cli, family, keep, rows):
    assert len(cli("show", family, "--keep", keep).stdout.splitlines()) == 1 + rows


def test_mine_ends_with_the_table_of_show(cli, examples, tmp_path):
    mined = cli("mine", examples / "mutagenesis", "-o", tmp_path / "r.jsonl")
    assert mined.stdout == cli("show", tmp_path / "r.jsonl").stdout
    assert mined.stdout.split()[:6] == ["count", "support", "neg", "pos", "wracc", "query"]
    rows = cli("show", tmp_path / "r.jsonl", "--format", "csv", "--keep", "all").stdout
    assert len(list(csv.DictReader(rows.splitlines()))) == len(
        mrdm.read_result(tmp_path / "r.jsonl")
    )


def test_rules(cli, family):
    rows = csv.DictReader(cli("rules", family, "--format", "csv").stdout.splitlines())
    rules = {(row["premise"], row["conclusion"]): float(row["lift"]) for row in rows}
    assert rules["customer(A), buys(A,pizza)", "parent(A,B), male(B)"] == 2
    assert len(rules) == 3


@pytest.mark.parametrize("args", [("show", "--sort", "wracc"), ("rules", "--kind", "class")])
def test_what_needs_classes_says_so(cli, family, args):
    done = cli(*args, family)
    assert (done.exit_code, done.stdout) == (2, "")
    assert "two or more classes" in done.stderr


def test_features_of_unseen_data_without_modes(cli, family, tmp_path):
    (tmp_path / "new.pl").write_text("customer(gus). buys(gus, cake). parent(gus, ida).")
    cli("features", tmp_path / "new.pl", "--result", family, "-o", tmp_path / "f.csv")
    assert list(csv.DictReader((tmp_path / "f.csv").read_text().splitlines())) == [
        {
            "person": "gus",
            "customer(A)": "1",
            "customer(A), buys(A,cake)": "1",
            "customer(A), buys(A,pizza)": "0",
        }
    ]


@pytest.mark.parametrize("name", ["f.xlsx", "missing/f.csv"])
def test_features_checks_its_output_first(cli, tmp_path, name):
    done = cli("features", "absent.pl", "--result", "absent.jsonl", "-o", tmp_path / name)
    assert (done.exit_code, done.stderr[:19]) == (2, "error: cannot write")


def test_an_empty_result(cli, examples, tmp_path):
    result, table = tmp_path / "r.jsonl", tmp_path / "f.arff"
    cli("mine", examples / "family", "--min-count", 9, "-o", result)
    for args in ("show", "--keep", "maximal"), ("show",), ("rules",):
        assert len(cli(*args, result).stdout.splitlines()) == 1
    assert cli("features", examples / "family", "--result", result, "-o", table).exit_code == 0
    assert table.read_text().count("{}") == 4
