import json
import random
from pathlib import Path

import pytest

import mrdm
from tests.definition import random_case

pytestmark = pytest.mark.filterwarnings("ignore::mrdm.MrdmWarning")

STORED = Path(__file__).parent / "version-1"


@pytest.fixture
def saved(tmp_path):
    path = tmp_path / "family.jsonl"
    mrdm.mine(mrdm.load(mrdm.example("family")), min_count=1, max_vars=2).save(path)
    return path


def test_the_lines_hold_queries_and_counts_only(saved):
    header, *queries = map(json.loads, saved.read_text().splitlines())
    assert (header["format"], header["version"], header["keys"]) == ("mrdm-result", 1, 4)
    assert queries[3] == {"literals": ["customer(A)", "parent(A,B)"], "count": 4}
    assert "allen" not in saved.read_text()


@pytest.mark.parametrize("seed", range(40))
def test_round_trip(seed, tmp_path):
    case = random_case(seed)
    result = mrdm.mine(mrdm.load(text=case.text), min_support="30%", **case.options)
    result.save(tmp_path / "one")
    again = mrdm.read_result(tmp_path / "one")
    again.save(tmp_path / "two")
    assert list(again) == list(result)
    assert (tmp_path / "one").read_bytes() == (tmp_path / "two").read_bytes()


@pytest.mark.parametrize("seed", range(10))
def test_any_constant_and_class_survives(seed, tmp_path):
    rng = random.Random(seed)
    pieces = [*"'\"\\\n\r\t[](),.%_=A é\u2028", "</script>", "%d", "1"]
    words = list({"".join(rng.choices(pieces, k=rng.randint(1, 4))) for _ in range(8)})
    database = mrdm.load(
        text=":- modeh(1, k(+k, #class)). :- modeb(*, p(+k, #word)).",
        facts={"k": list(enumerate(words)), "p": list(enumerate(words))},
    )
    result = mrdm.mine(database, min_count=1)
    result.save(tmp_path / "out")
    again = mrdm.read_result(tmp_path / "out")
    assert len(again) == len(words) + 1
    assert list(again) == list(result)
    assert mrdm.verify(database, again)


def test_types_are_stored_where_the_literals_do_not_tell_them(tmp_path):
    text = ":- modeh(1, k(+k)). :- modeb(*, p(+k, -s)). :- modeb(*, p(+k, -t)). k(1). p(1, 2)."
    mrdm.mine(mrdm.load(text=text), max_vars=2).save(tmp_path / "out")
    types = [query.types for query in mrdm.read_result(tmp_path / "out")]
    assert sorted(types) == [("k",), ("k", "s"), ("k", "t")]


def test_a_file_cut_at_any_byte_is_refused(saved):
    whole = saved.read_bytes()
    for length in range(len(whole) - 1):
        saved.write_bytes(whole[:length])
        with pytest.raises(mrdm.MrdmError, match="cut off"):
            mrdm.read_result(saved)


def test_line_ends_a_byte_order_mark_and_blank_lines_change_nothing(saved):
    expected = list(mrdm.read_result(saved))
    saved.write_bytes(b"\xef\xbb\xbf" + saved.read_bytes().replace(b"\n", b"\r\n\r\n"))
    assert list(mrdm.read_result(saved)) == expected


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"version": 1', '"version": 2', "format version 2.*upgrade"),
        ('"max_vars": 2', '"max_vars": 200', "header is damaged.*limit is 64"),
        ('"keys": 4', '"keys": "4"', "header is damaged"),
        ('"count": 4', '"count": 5', ":2: .*not a number of keys"),
        ('"parent(A,B)"]', '"parent(A,Z9)"]', r"parent\(A,Z9\) is not in the language"),
        ('"parent(A,B)"]', '"shell(A,B)"]', "not in the language"),
        ('"parent(A,B)"]', '"male(B)"]', ":5: this query is not in the language"),
        ('["customer(A)"]', "[]", ":2: this query is damaged"),
        ('"count": 4', '"count": 0', ":2: this query has a count below 1"),
        ('"parent(A,B)"]', '"parent(A,B)", "parent(A,B)"]', ":5: this query has a literal twice"),
        (', "parent(A,B)"]', "]", ":5: this query is in the file twice"),
        ('"parent(A,B)"]', '"parent(A,B)", "buys(B,x)"]', ":5: .*a variable of two types"),
        ('"parent(A,B)"]', '"male(A)"]', ":5: .*a variable of two types"),
        ('"min_support": null', '"min_support": "7/2"', "7/2 is not a share"),
        ('"classes": {}', '"classes": {"": 4}', "a class is not a constant"),
        ('"classes": {}', r'"classes": {"\u001b[2J": 4}', "a class is not a constant"),
        ('"classes": {}', '"classes": {"a": 3}', "classes do not add up"),
        ('"sites": ["', r'"sites": ["\ud800', "not a file that mrdm wrote"),
    ],
)
def test_damage_is_named(saved, old, new, message):
    saved.write_text(saved.read_text().replace(old, new))
    with pytest.raises(mrdm.MrdmError, match=message):
        mrdm.read_result(saved)


def test_the_order_of_fields_changes_nothing(tmp_path):
    lines = (STORED / "result.jsonl").read_text("utf-8").splitlines()
    turned = (json.loads(line, object_pairs_hook=lambda pairs: dict(pairs[::-1])) for line in lines)
    (tmp_path / "turned").write_text("\n".join(map(json.dumps, turned)))
    mrdm.read_result(tmp_path / "turned").save(tmp_path / "again")
    assert (tmp_path / "again").read_text("utf-8").splitlines() == lines


def test_version_1_files_still_work():
    result = mrdm.read_result(STORED / "result.jsonl")
    assert (result.keys, result.classes, result.min_count) == (6, {"neg": 3, "pos": 3}, 3)
    site = mrdm.load(STORED / "site-a.pl")
    answers = [mrdm.answer(site, STORED / "request.jsonl"), STORED / "answer-b.jsonl"]
    assert list(mrdm.merge(answers)) == list(result)
    assert list(mrdm.merge([STORED / "answer-a.jsonl", answers[1]])) == list(result)
