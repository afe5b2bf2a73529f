"""Sites that exchange only files."""

import pytest

import mrdm


@pytest.fixture
def run(cli, examples, tmp_path, monkeypatch):
    """In a folder with two parts of mutagenesis, and their results a and b at 10%."""
    monkeypatch.chdir(tmp_path)
    cli("split", examples / "mutagenesis", "--parts", 2, "-o", "parts")

    def run(line):
        return cli(*line.split())

    run("mine parts/part-1.pl -o a")
    run("mine parts/part-2.pl --language a -o b")
    return run


@pytest.fixture
def answered(run):
    run("merge a b --request ask")
    run("answer parts/part-1.pl --request ask -o a2")
    run("answer parts/part-2.pl --request ask -o b2")
    return run


def test_no_result_is_written_that_may_be_incomplete(run, tmp_path):
    done = run("merge a b -o all")
    assert done.exit_code == 3
    assert "--request FILE" in done.stderr
    assert not (tmp_path / "all").exists()


def test_the_answers_merge_at_the_shared_percentage(answered, examples):
    done = answered("merge a2 b2 -o all --stats")
    assert done.exit_code == 0
    assert "left by diff-sets" in done.stderr
    assert list(mrdm.read_result("all")) == list(mrdm.mine(mrdm.load(examples / "mutagenesis")))


def test_results_at_count_1_merge_at_once_at_any_threshold(run, examples):
    run("mine parts/part-1.pl --min-count 1 -o a")
    run("mine parts/part-2.pl --min-count 1 -o b")
    assert run("merge a b --min-support 30% -o all").exit_code == 0
    whole = mrdm.mine(mrdm.load(examples / "mutagenesis"), min_support=0.3)
    assert list(mrdm.read_result("all")) == list(whole)


def test_no_key_or_atom_is_named_in_what_leaves_a_site(answered, tmp_path):
    names = {
        name for row in mrdm.load("parts/part-1.pl").answers("drug(D)") for name in row.values()
    }
    for file in "a", "ask", "a2":
        text = (tmp_path / file).read_text().split("\n", 1)[1]
        assert not any(name in text for name in names)


@pytest.mark.parametrize(
    ("steps", "cause"),
    [
        (["mine parts/part-2.pl --max-vars 3 -o c", "merge a c"], "--max-vars is 4 in one and 3"),
        (["mine parts/part-2.pl --distinct -o c", "merge a c"], "--distinct is False in one"),
        (["mine parts/part-1.pl --min-count 4 -o c", "merge a c"], "one site is given twice"),
        (["merge a2"], "1 of the 2 sites' answers are missing"),
        (["merge a2 b"], "a result and an answer"),
        (["merge ask"], "is a request"),
        (["merge a2 b2 --min-count 3"], "lower than these 2 inputs can serve"),
        (["merge a b --min-support 2% --request c"], "lower than these 2 inputs can serve"),
        (
            [
                "merge a b --min-support 50% --request c",
                "answer parts/part-2.pl --request c -o d",
                "merge a2 d",
            ],
            "answer different requests",
        ),
        (["answer parts --request ask -o c"], "not made from a result of this data"),
        (["answer parts/part-1.pl --request a -o c"], "this is a result"),
        (["mine parts/part-1.pl --language a --max-vars 3"], "--language brings its own"),
        (["split parts/part-1.pl --parts 2 -o parts"], "one of the inputs"),
    ],
)
def test_refusals(answered, steps, cause):
    done = [answered(step) for step in steps][-1]
    assert done.exit_code == 2
    assert cause in done.stderr
