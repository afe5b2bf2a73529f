"""Any constant or class survives the files that mrdm writes."""

import csv
import io
import random
from xml.etree import ElementTree

import pytest

import mrdm
from tests.constants import random_constant

ODD = ["'=1+1'", "=", "-1", r"'\e[2J'", "'</script><b>'", "count", "query", "''"]


@pytest.fixture(params=range(15))
def database(request):
    rng = random.Random(request.param)
    words = sorted({*(random_constant(rng) for _ in range(5)), *rng.sample(ODD, 2)})
    rng.shuffle(words)
    text = f":- modeh(1, k(+k, #class)). :- modeb(*, p(+k, #w)). :- modeb(*, q(+k, {words[0]})).\n"
    for key, word in enumerate(words):
        text += f"k({word}, {words[key - 1]}). p({word}, {rng.choice(words)}).\n"
    return mrdm.load(text=f"{text}q({words[1]}, {words[0]}).")


def test_part_files(database, tmp_path):
    parts = map(mrdm.load, mrdm.split(database, 3).save(tmp_path))
    merged = mrdm.merge(mrdm.mine(part, min_count=1) for part in parts)
    assert list(merged) == list(mrdm.mine(database, min_count=1))


def test_mode_files(database):
    assert mrdm.load(text=database.mode_file()).bias == database.bias


def test_views(cli, database, tmp_path):
    result, path = mrdm.mine(database, min_count=1), tmp_path / "result"
    result.save(path)
    table = cli("show", path, "--keep", "all", "--top", 0).stdout
    assert "\x1b" not in table
    assert len(table.splitlines()) == len(result) + 1
    assert all(str(query) in table for query in result)

    sheet = cli("show", path, "--keep", "all", "--format", "csv").stdout
    titles, *rows = csv.reader(io.StringIO(sheet))
    assert {row[titles.index("query")] for row in rows} == set(map(str, result))
    assert len(set(titles)) == len(titles)
    rules = cli("rules", path, "--min-confidence", "1%", "--format", "csv").stdout
    cells = (cell for row in csv.reader(io.StringIO(sheet + rules)) for cell in row)
    assert not any(cell.startswith(("=", "@", "+")) for cell in cells)

    for suffix in ("svg", "graphml"):
        result.write_lattice(tmp_path / f"lattice.{suffix}")
        ElementTree.parse(tmp_path / f"lattice.{suffix}")
    result.write_lattice(tmp_path / "lattice.html")
    assert "</script><b>" not in (tmp_path / "lattice.html").read_text("utf-8")


def test_a_lone_surrogate_is_refused():
    with pytest.raises(mrdm.MrdmError, match="not a character"):
        mrdm.load(facts={"k": ["\ud800"]})
    with pytest.raises(mrdm.MrdmError, match="not a character"):
        mrdm.load(text="k('\ud800').")
    with pytest.raises(mrdm.MrdmError, match="not a character"):
        mrdm.load(mrdm.example("family")).count("customer(A), buys(A, '\ud800')")
