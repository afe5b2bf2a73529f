"""Each kind of file that release 0.2.0 stores still opens, and means what it did then.

The files are never written anew. The `.csv` beside each is what that release made of it.
"""

from pathlib import Path

import pytest

import mrdm

STORED = Path(__file__).parent / "release-0.2.0"
DATA = STORED / "data"

pytestmark = pytest.mark.filterwarnings("ignore::mrdm.MrdmWarning")


def counts(result):
    return {frozenset(query.literals): dict(query.classes) for query in result}


@pytest.mark.parametrize(
    ("command", "option", "name"),
    [
        ("features", "--result", "result.jsonl"),
        ("features", "--result", "findings.jsonl"),
        ("predict", "--theory", "theory.pl"),
    ],
)
def test_it_is_applied_as_it_was(cli, tmp_path, command, option, name):
    assert cli(command, DATA, option, STORED / name, "-o", tmp_path / "out.csv").exit_code == 0
    assert (tmp_path / "out.csv").read_text() == (STORED / name).with_suffix(".csv").read_text()


@pytest.mark.parametrize("name", ["result.jsonl", "findings.jsonl"])
def test_its_counts_hold(cli, name):
    assert cli("verify", DATA, "--result", STORED / name).exit_code == 0


@pytest.mark.parametrize(
    ("paths", "schema"), [([DATA], STORED / "schema.toml"), ([DATA, STORED / "modes.pl"], None)]
)
def test_a_schema_or_modes_give_the_stored_result(paths, schema):
    result = mrdm.mine(mrdm.load(*paths, schema=schema), max_vars=2, min_support=0.5)
    assert counts(result) == counts(mrdm.read_result(STORED / "result.jsonl"))


def test_parts_a_request_and_answers():
    fresh = mrdm.answer(mrdm.load(STORED / "parts/part-1.pl"), STORED / "request.jsonl")
    merged = mrdm.merge([fresh, STORED / "answer-2.jsonl"])
    assert counts(merged) == counts(mrdm.read_result(STORED / "result.jsonl"))
