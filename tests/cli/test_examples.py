import re

import pytest

from mrdm.cli import main


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_the_copy_can_be_mined(cli, tmp_path):
    assert "family, formats, mutagenesis" in cli("examples").stderr
    assert "customer(A)" in cli("mine", "examples/family").stdout
    assert not list(tmp_path.rglob("__*"))


def test_nothing_is_overwritten(cli, tmp_path, examples):
    (tmp_path / "examples").mkdir()
    run = cli("examples")
    assert run.exit_code == 2 and "exists already" in run.stderr
    assert not list((tmp_path / "examples").iterdir())
    assert cli("examples", examples).exit_code == 0


@pytest.mark.parametrize("name", main.list_commands(None))
def test_help_says_how_to_get_the_examples_that_it_uses(cli, examples, name):
    text = cli(name, "--help").stdout
    for path in re.findall(r"examples/(\S+)", text):
        assert (examples / path).exists()
        assert "mrdm examples\n" in text.partition(f"examples/{path}")[0]
