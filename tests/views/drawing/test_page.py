"""What the page holds. `test_browsing.py` has what it does."""

import json
import re

import pytest

import mrdm

TEXT = ":- modeh(1, k(+k, #class)). :- modeb(*, p(+k, #c)). " + "".join(
    f"k(secret{n}, {n}). p(secret{n}, c{n // 8}). p(secret{n}, d{n % 2}). " for n in range(16)
)


@pytest.fixture
def files(tmp_path, cli):
    (tmp_path / "data.pl").write_text(TEXT)
    for command in "mine", "discover":
        assert cli(command, tmp_path / "data.pl", "-o", tmp_path / command).exit_code == 0
    return tmp_path


def data_of(page):
    return json.loads(re.search('application/json">(.*?)</script>', page.read_text())[1])


@pytest.mark.parametrize("name", ["mine", "discover"])
def test_keys_are_named_only_on_request(cli, files, name):
    page = files / "page.html"
    assert cli("page", files / name, "-o", page).exit_code == 0
    assert "secret" not in page.read_text()

    assert (
        cli("page", files / name, "--data", files / "data.pl", "-o", page, "--show-keys").exit_code
        == 0
    )
    data, database = data_of(page), mrdm.load(text=TEXT)
    assert len(data["keyTexts"]) == len({key for keys in data["covered"] for key in keys})
    for query, shown in zip(mrdm.read_result(files / name), data["covered"], strict=True):
        covered = {f"{key} ({key[6:]})" for (key,) in database.covered(str(query))}
        assert len(shown) == min(5, query.count)
        assert {data["keyTexts"][key] for key in shown} <= covered


def test_findings_on_numbers_have_their_means(cli, files):
    cli("page", files / "discover", "-o", files / "page.html")
    assert data_of(files / "page.html")["tags"][0].startswith("mean 11.5, base 7.5 · ")


@pytest.mark.parametrize(
    ("command", "output", "options", "message"),
    [
        ("page", "page.svg", [], "must end in .html"),
        ("page", "page.html", ["--key", "k"], "need --data"),
        ("page", "page.html", ["--show-keys"], "give both --data and --show-keys"),
        ("lattice", "page.html", [], "these are only findings"),
    ],
)
def test_refusals(cli, files, command, output, options, message):
    run = cli(command, files / "discover", "-o", files / output, *options)
    assert run.exit_code == 2 and message in run.stderr and not (files / output).exists()


THEORY = r"""
k(K, low) :- p(K, c0), \+ p(K, d0), K \== other, !.
k(K, high) :- p(K, never).
k(K, Class) :- p(K, c1), !, Class = 8.
"""


def test_a_theory_is_counted_on_the_data_that_it_is_given(cli, files):
    theory, page = files / "theory.pl", files / "page.html"
    theory.write_text(THEORY)
    assert "counts its clauses on data" in cli("page", theory, "-o", page).stderr
    assert cli("page", theory, "--data", files / "data.pl", "-o", page).exit_code == 0
    data = data_of(page)
    assert (data["counts"], data["tags"][-1]) == ([4, 0, 8, 4], "no clause")
    assert [literal["text"] for literal in data["literals"]] == [
        *["k(A,low) :-", "p(A,c0)", r"\+ p(A,d0)", r"A \== other", "!"],
        *["k(A,high) :-", "p(A,never)", "k(A,8) :-", "p(A,c1)", "k(A)"],
    ]
    assert "secret" not in page.read_text()

    cli("page", theory, "--data", files / "data.pl", "-o", page, "--show-keys")
    data = data_of(page)
    first = [data["keyTexts"][key] for key in data["covered"][0]]
    assert first == [f"secret{n} ({n})" for n in (1, 3, 5, 7)]
