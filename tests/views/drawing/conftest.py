import pytest

AWKWARD = [
    "'</script><b>'",
    "'<!--<script>'",
    r"'back\\N\\G\\'",
    r"'two\nlines'",
    "'&amp; \"&lt;\"'",
    "']]> $title {x|y}'",
    "'two  spaces'",
    "'日本 é'",
]


@pytest.fixture
def mined(cli, tmp_path):
    """Mine files, or Prolog text, and return the path of the result."""

    def mine(source, *options):
        if isinstance(source, str):
            (tmp_path / "data.pl").write_text(source, "utf-8")
            source = [tmp_path / "data.pl"]
        run = cli("mine", *source, *options, "-o", tmp_path / "result.jsonl")
        assert run.exit_code == 0, run.stderr
        return tmp_path / "result.jsonl"

    return mine


@pytest.fixture
def written(cli, tmp_path):
    """Run `mrdm lattice`, and return the path of its output."""

    def write(result, suffix, *options):
        output = tmp_path / f"lattice.{suffix}"
        run = cli("lattice", result, "-o", output, *options)
        assert (run.exit_code, run.stdout, run.stderr) == (0, "", "")
        return output

    return write


@pytest.fixture
def family(mined, examples):
    return lambda size: mined([examples / "family/family.pl"], "--max-vars", size, "--min-count", 1)


@pytest.fixture
def mutagenesis(mined, examples):
    return mined(sorted(examples.glob("mutagenesis/*.pl")), "--max-vars", 4, "--min-count", 10)


@pytest.fixture
def awkward(mined):
    """A result with one query for each constant that some format might take for its own syntax."""
    facts = "".join(f"k(k{n}). p(k{n}, {constant}).\n" for n, constant in enumerate(AWKWARD))
    result = mined(f":- modeh(1, k(+k)).\n:- modeb(*, p(+k, #c)).\n{facts}", "--min-count", 1)
    return result, [f"p(A,{constant})" for constant in AWKWARD]
